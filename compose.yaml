# docker compose up                every method but causal-pot
# docker compose up with-sandbox   causal-pot too. Read docs/sandbox.md first: this hands over a Docker socket.
# WHYSO_EXTRAS=estimate docker compose up --build   tables too, in an image that is about 1 GB larger
services:
  whyso: &service
    image: whyso
    build:
      context: .
      args:
        EXTRAS: ${WHYSO_EXTRAS:-}
    # Only this machine may connect, so a key is optional. Set WHYSO_API_KEY before you publish the port further.
    command: [serve, --host, 0.0.0.0, --port, "8000", --allow-no-key]
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      - WHYSO_MODEL
      - WHYSO_MODELS
      - WHYSO_API_KEY
      - WHYSO_ALLOWED_HOSTS
      - WHYSO_ALLOWED_ORIGINS
      - WHYSO_DATABASE_URL
      - WHYSO_UPLOAD_BYTES
      - OPENAI_BASE_URL
      - OPENAI_API_KEY
    volumes:
      - runs:/home/whyso
    stop_grace_period: 30s
    extra_hosts:
      - "host.docker.internal:host-gateway"
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    restart: unless-stopped

  with-sandbox:
    <<: *service
    profiles: [sandbox]
    volumes:
      - runs:/home/whyso
      - type: bind
        source: ${DOCKER_SOCKET:-/var/run/docker.sock}
        target: /var/run/docker.sock
    # The group that owns the socket, as the container sees it.
    group_add: ["${DOCKER_GID:-0}"]

volumes:
  runs:

# docker compose up                every method but causal-pot
# docker compose up with-sandbox   causal-pot too. Read docs/sandbox.md first: this hands over a Docker socket.
services:
  whyso: &service
    image: whyso
    build: .
    ports:
      # There is no authentication, so only this machine may connect.
      - "127.0.0.1:8000:8000"
    environment:
      - WHYSO_MODEL
      - OPENAI_BASE_URL
      - OPENAI_API_KEY
    extra_hosts:
      - "host.docker.internal:host-gateway"
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    restart: unless-stopped

  with-sandbox:
    <<: *service
    profiles: [sandbox]
    volumes:
      - type: bind
        source: ${DOCKER_SOCKET:-/var/run/docker.sock}
        target: /var/run/docker.sock
    # The group that owns the socket, as the container sees it.
    group_add: ["${DOCKER_GID:-0}"]

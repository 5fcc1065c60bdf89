# Any image with Python 3.11 or later and its venv module.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# Separated by commas. For tables: --build-arg EXTRAS=estimate
ARG EXTRAS=
WORKDIR /checkout
COPY pyproject.toml constraints.txt README.md ./
COPY src src
RUN python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir --disable-pip-version-check --quiet --constraint constraints.txt \
    ".[postgres${EXTRAS:+,$EXTRAS}]"
RUN HF_HUB_CACHE=/tmp/hub /opt/venv/bin/python -c "from whyso.reader.embedding import encoder; encoder()" \
 && cp -rL /tmp/hub/models--*/snapshots/* /opt/reader \
 && chmod -R a+rX /opt/reader

FROM ${BASE}
RUN useradd --uid 10001 --user-group --create-home whyso
COPY --from=build /opt /opt
ENV PATH=/opt/venv/bin:$PATH WHYSO_READER_DIR=/opt/reader
USER 10001:10001
WORKDIR /home/whyso
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["python", "-c", \
  "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["whyso"]
# On this address the server starts only with WHYSO_API_KEY, or with --allow-no-key added.
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

# Any image with Python 3.11 and its venv module.
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

COPY requirements.txt /opt/whyso/
# The root is read-only at run time, so whatever is not compiled now is compiled again by every container.
# The libraries' own tests are over a third of their code, and are left out.
RUN python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir --disable-pip-version-check --progress-bar off --no-compile \
      --only-binary :all: --no-deps --requirement /opt/whyso/requirements.txt \
 && python3 -c "import compileall, re, sysconfig; compileall.compile_dir(sysconfig.get_path('stdlib'), quiet=2); \
      compileall.compile_dir('/opt/venv/lib', rx=re.compile('/tests/'), quiet=2)"

COPY worker /opt/whyso/whyso_worker
USER 65534:65534
WORKDIR /opt/whyso
# Programs get these variables and no others. With more than one thread, OpenMP can hang a forked child.
ENTRYPOINT ["env", "-i", "PATH=/opt/venv/bin:/usr/local/bin:/usr/bin:/bin", "HOME=/tmp", "LANG=C.UTF-8", \
  "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "NUMBA_NUM_THREADS=1", "MPLBACKEND=Agg", "PYTHONUNBUFFERED=1", \
  "python", "-m", "whyso_worker"]

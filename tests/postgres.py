"""A private PostgreSQL cluster in a temporary folder, which listens only on a socket there."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from glob import glob
from itertools import count
from pathlib import Path
from urllib.parse import quote

import psycopg
from polling import eventually

PASSWORD = "p@ss/w0rd-of-the-test"


class Cluster:
    def __init__(self, folder: Path) -> None:
        self._folder, self._databases = folder, count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        options = ["--username=whyso", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale"]
        assert self._run("initdb", "--no-sync", *options).wait() == 0, self._log()

    def start(self) -> None:
        # The tests kill whyso, never the database, so it need not wait for the disk.
        self._server = self._run("postgres", "-k", str(self._folder), "-c", "listen_addresses=", "-c", "fsync=off")
        eventually(self._is_up)

    def stop(self) -> None:
        self._server.send_signal(signal.SIGINT)
        self._server.wait(60)

    def new_database(self, options: str = "") -> str:
        """Its URL."""
        name = f"runs_{next(self._databases)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def _url(self, database: str) -> str:
        return f"postgresql://whyso:{quote(PASSWORD, safe='')}@/{database}?host={self._folder}"

    def _is_up(self) -> bool:
        assert self._server.poll() is None, self._log()
        try:
            psycopg.connect(self._url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def _log(self) -> str:
        return (self._folder / "log").read_text()

    def _run(self, program: str, *arguments: str) -> subprocess.Popen:
        # Debian keeps the server's programs off the path.
        found = shutil.which(program, path=os.pathsep.join([*glob("/usr/lib/postgresql/*/bin"), os.environ["PATH"]]))
        assert found, "These tests need PostgreSQL's server. On Debian: apt-get install postgresql"
        with (self._folder / "log").open("a") as log:
            command = [found, "-D", "data", *arguments]
            return subprocess.Popen(command, cwd=self._folder, user=self._user, stdout=log, stderr=log)


@contextmanager
def private_cluster():
    with tempfile.TemporaryDirectory(prefix="whyso-pg-") as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()

"""The walls around a container, and what the pool does when containers, Docker or its own process go away."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from running import run as whyso

from whyso import NotSetUp, SandboxFailed
from whyso.sandbox import container as containers
from whyso.sandbox.building import image_name
from whyso.sandbox.image.worker.wire import REQUEST
from whyso.sandbox.pool import Pool
from whyso.sandbox.settings import SandboxSettings

# Docker names a container's host after the start of its id.
WHERE = "import socket; print(socket.gethostname())"
SLEEP = "import time; time.sleep(999)"


@pytest.fixture
def new_pool(sandbox):
    pools = []

    def new_pool(**settings):
        pools.append(Pool(SandboxSettings(**settings)))
        return pools[-1]

    yield new_pool
    for pool in pools:
        pool.close()


@pytest.fixture
def started(monkeypatch):
    """The id of each container that this process creates from now on."""
    ids, create = [], containers._create
    monkeypatch.setattr(containers, "_create", lambda *arguments: ids.append(create(*arguments)) or ids[-1])
    return ids


def output(pool, program):
    done = asyncio.run(pool.run(program))
    assert done.failure is None, done
    return done.output.strip()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def exists(docker_engine, container):
    return bool(docker_engine.containers(all=True, filters={"id": container}))


def wait_until_busy(docker_engine, container):
    eventually(lambda: docker_engine.containers(filters={"id": container}))
    eventually(lambda: len(docker_engine.top(container)["Processes"]) > 1)


def test_the_containers_settings(sandbox, docker_engine):
    found = docker_engine.inspect_container(output(sandbox, WHERE))
    wanted = {
        "NetworkMode": "none",
        "ReadonlyRootfs": True,
        "Privileged": False,
        "CapDrop": ["ALL"],
        "CapAdd": None,
        "SecurityOpt": ["no-new-privileges"],
        "Binds": None,
        "Memory": 2**30,
        "MemorySwap": 2**30,
        "PidsLimit": 64,
        "CpuQuota": found["HostConfig"]["CpuPeriod"],
        "LogConfig": {"Type": "none", "Config": {}},
        "Init": False,
        "AutoRemove": True,
    }
    assert {name: found["HostConfig"][name] for name in wanted} == wanted
    assert found["Mounts"] == []


def test_the_walls_from_inside(sandbox):
    status = dict(line.split(":", 1) for line in output(sandbox, "print(open('/proc/self/status').read())").split("\n"))
    assert set(status["Uid"].split() + status["Gid"].split()) == {"65534"}
    assert [int(status[name], 16) for name in ("CapEff", "CapBnd", "NoNewPrivs", "Seccomp")] == [0, 0, 1, 2]
    assert "Read-only file system" in asyncio.run(sandbox.run("open('/var/tmp/file', 'w')")).errors


def test_there_is_no_network(sandbox):
    assert output(sandbox, "print(open('/proc/net/route').readlines()[1:])") == "[]"
    up = "[n for _, n in socket.if_nameindex() if int(open(f'/sys/class/net/{n}/flags').read(), 16) & 1]"
    assert output(sandbox, f"import socket; print({up})") == "['lo']"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        done = asyncio.run(sandbox.run(f"import socket; socket.create_connection({listener.getsockname()})"))
    assert "ConnectionRefusedError" in done.errors


def test_nothing_of_the_hosts_environment_gets_in(new_pool, docker_engine, started, monkeypatch, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"proxies": {"default": {"noProxy": "private"}}}))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", "private")
    pool = new_pool(reuse=False)
    asyncio.run(pool.ready())
    assert "private" not in str(docker_engine.inspect_container(started[0])["Config"])
    assert output(pool, "import os; print(*sorted(os.environ))") == (
        "HOME LANG MPLBACKEND NUMBA_NUM_THREADS OMP_NUM_THREADS OPENBLAS_NUM_THREADS PATH PYTHONUNBUFFERED"
    )


def test_the_image_is_compiled(sandbox):
    program = """import dowhy, json, os, pandas
print([os.path.exists(module.__cached__) for module in (dowhy, json, pandas)])"""
    assert output(sandbox, program) == "[True, True, True]"


def test_the_runtime_is_a_setting(new_pool, docker_engine, started):
    engine = docker_engine.info()
    other = min(name for name in engine["Runtimes"] if "runc" in name and name != engine["DefaultRuntime"])
    asyncio.run(new_pool(runtime=other, reuse=False).ready())
    assert docker_engine.inspect_container(started[0])["HostConfig"]["Runtime"] == other
    with pytest.raises(NotSetUp, match="absent-runtime"):
        asyncio.run(new_pool(runtime="absent-runtime").ready())


def test_a_container_for_each_program(new_pool, docker_engine):
    pool = new_pool(reuse=False)
    first, second = output(pool, WHERE), output(pool, WHERE)
    assert first != second
    eventually(lambda: not exists(docker_engine, first) and not exists(docker_engine, second))


def test_many_threads_and_loops_share_a_bounded_pool(new_pool, started):
    pool = new_pool(containers=2)

    async def several(thread):
        await pool.ready()
        programs = [pool.run("print(open('n').read())", {"n": f"{thread} {n}".encode()}) for n in range(10)]
        return [done.output for done in await asyncio.gather(*programs)]

    with ThreadPoolExecutor(6) as threads:
        outputs = list(threads.map(lambda thread: asyncio.run(several(thread)), range(6)))
    assert outputs == [[f"{thread} {n}\n" for n in range(10)] for thread in range(6)]
    assert len(started) == 2


def test_cancelling_stops_the_program_and_those_that_wait(new_pool, docker_engine, started):
    pool = new_pool(containers=1, seconds=999, reuse=False)

    async def cancel():
        await pool.ready()
        running = asyncio.create_task(pool.run(SLEEP))
        await asyncio.to_thread(wait_until_busy, docker_engine, started[0])
        waiting = asyncio.create_task(pool.run(SLEEP))
        await asyncio.sleep(0.1)
        for task in (waiting, running):
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
        return await asyncio.wait_for(pool.run("print(1)"), 60)

    assert asyncio.run(cancel()).output == "1\n"
    assert len(started) == 2
    eventually(lambda: not exists(docker_engine, started[0]))


@pytest.mark.parametrize("mishap", ["kill", "pause"])
def test_a_container_that_is_lost_while_idle_is_replaced(new_pool, docker_engine, started, monkeypatch, mishap):
    monkeypatch.setattr(containers, "GRACE_SECONDS", 2)
    pool = new_pool(seconds=2, reuse=False)
    asyncio.run(pool.ready())
    getattr(docker_engine, mishap)(started[0])
    # Too large for the buffers on the way, so that sending it has to give up too.
    done = asyncio.run(pool.run(WHERE, {"large": bytes(2**23)}))
    assert started[1].startswith(done.output.strip()) and done.failure is None
    eventually(lambda: not exists(docker_engine, started[0]))


@pytest.mark.parametrize(("mishap", "message"), [("kill", "stopped"), ("pause", "stopped answering")])
def test_losing_a_new_container_is_an_outage(new_pool, docker_engine, started, monkeypatch, mishap, message):
    monkeypatch.setattr(containers, "GRACE_SECONDS", 2)
    pool = new_pool(seconds=3, reuse=False)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(asyncio.run, pool.run(SLEEP))
        eventually(lambda: started)
        wait_until_busy(docker_engine, started[0])
        getattr(docker_engine, mishap)(started[0])
        with pytest.raises(SandboxFailed, match=rf"container {message}\."):
            running.result()
    assert output(pool, "print(1)") == "1"
    eventually(lambda: not exists(docker_engine, started[0]))


def test_a_reply_to_another_request_is_not_believed(new_pool, monkeypatch):
    class Mislabelled:
        @staticmethod
        def pack(request_id, size):
            return REQUEST.pack(bytes(16), size)

    monkeypatch.setattr(containers, "REQUEST", Mislabelled)
    with pytest.raises(SandboxFailed, match="no reply to the request"):
        asyncio.run(new_pool(reuse=False).run("print(1)"))


@pytest.mark.parametrize("busy", [False, True])
def test_containers_end_with_a_killed_host(sandbox, docker_engine, busy):
    host = f"""
import asyncio, time
from whyso.sandbox.pool import shared_sandbox
print(asyncio.run(shared_sandbox().run({WHERE!r})).output, end="", flush=True)
asyncio.run(shared_sandbox().run({SLEEP!r})) if {busy} else time.sleep(999)
"""
    environment = {**os.environ, "WHYSO_SANDBOX_SECONDS": "999"}
    with subprocess.Popen([sys.executable, "-c", host], stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            container = process.stdout.readline().strip()
            assert container and exists(docker_engine, container)
            if busy:
                wait_until_busy(docker_engine, container)
        finally:
            process.kill()
    eventually(lambda: not exists(docker_engine, container))


def test_a_start_sweeps_up_only_what_is_abandoned(sandbox, new_pool, docker_engine):
    def create(label, born):
        offline = docker_engine.create_host_config(network_mode="none")
        image, labels = image_name(SandboxSettings()), {label: str(int(born))}
        return docker_engine.create_container(image, ["999"], entrypoint="sleep", labels=labels, host_config=offline)

    in_use = output(sandbox, WHERE)
    made = [create(containers.LABEL, born)["Id"] for born in (0, time.time(), time.time())] + [create("other", 0)["Id"]]
    try:
        docker_engine.start(made[1])
        docker_engine.pause(made[1])
        asyncio.run(new_pool(reuse=False).ready())
        assert [exists(docker_engine, container) for container in [*made, in_use]] == [False, False, True, True, True]
    finally:
        for container in made:
            containers._remove(docker_engine, container)


def test_the_image_builds_on_first_use_with_progress(sandbox, docker_engine):
    # A second name for the same base gives the image a new name, and leaves Docker's cache of layers valid.
    base = f"whyso-test-{uuid.uuid4().hex}"
    docker_engine.tag(SandboxSettings().base_image or "python:3.11-slim-bookworm", base)
    image, environment = image_name(SandboxSettings(base_image=base)), {"WHYSO_SANDBOX_BASE_IMAGE": base}
    use = "import asyncio, whyso.sandbox.pool as p; print(asyncio.run(p.shared_sandbox().run('print(1)')).output)"
    try:
        status, report, _ = whyso("doctor", env=environment)
        assert status == 1
        assert "FIX Sandbox  Its image is not built. Run `whyso sandbox build`" in report
        done = subprocess.run(
            [sys.executable, "-c", use], env=os.environ | environment, capture_output=True, text=True, timeout=900
        )
        assert done.stdout.strip() == "1"
        assert "Building the sandbox's image" in done.stderr and "Step 2/" in done.stderr
        assert whyso("sandbox", "build", env=environment)[:2] == (0, f"{image}\n")
        status, report, _ = whyso("doctor", env=environment)
        assert status == 0
        assert f"ok  Sandbox  {image} runs DoWhy 0.14." in report
    finally:
        docker_engine.remove_image(base)
        docker_engine.remove_image(image, force=True)


def test_a_failed_build_says_why(docker_engine):
    status, printed, errors = whyso("sandbox", "build", env={"WHYSO_SANDBOX_BASE_IMAGE": "Not A Name"})
    assert (status, printed) == (1, "")
    assert "could not be built" in errors and "invalid reference format" in errors

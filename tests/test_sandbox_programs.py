"""Ordinary buggy programs, one after another in a warm container, which has to come through clean."""

import asyncio
import signal
from textwrap import dedent

import pytest

from whyso.sandbox.pool import Pool
from whyso.sandbox.settings import SandboxSettings

SECONDS = 4
INSPECT = """
import glob, os, socket
print(socket.gethostname())
print(sorted(int(name) for name in os.listdir("/proc") if name.isdigit() and int(name) != os.getpid()))
print([sorted(os.listdir(folder)) for folder in ("/tmp", ".", "/dev/shm", "/dev/mqueue")])
print([len(open(table).readlines()) for table in glob.glob("/proc/sysvipc/*")])
print(os.nice(0), os.sched_getaffinity(0), open("/proc/self/limits").read())
"""


@pytest.fixture(scope="module")
def pool(sandbox):
    pool = Pool(SandboxSettings(seconds=SECONDS, memory_mb=512, scratch_mb=8, output_bytes=4096, containers=1))
    yield pool
    pool.close()


@pytest.fixture
def run(pool):
    """Runs a program, and checks that the next one finds all as it was: in the same container, unless `replaced`."""

    def inspect():
        found = asyncio.run(pool.run(INSPECT))
        assert found.failure is None, found
        return found.output.split("\n", 1)

    def run(program, files=None, *, replaced=False):
        container, state = inspect()
        assert state.startswith("[1]\n[['program.py', 'work'], [], [], []]\n")
        done = asyncio.run(pool.run(dedent(program), files))
        next_container, next_state = inspect()
        assert next_state == state
        assert (next_container != container) == replaced
        return done

    return run


def succeeded(done):
    assert (done.failure, done.reason) == (None, ""), done
    return done.output


def test_dowhy_is_loaded_and_estimates(run):
    done = run("""
        import sys
        assert "dowhy" in sys.modules
        import dowhy, networkx, pandas
        table = pandas.DataFrame([(0, 0)] * 8 + [(0, 1)] * 2 + [(1, 0)] * 3 + [(1, 1)] * 7, columns=["X", "Y"])
        model = dowhy.CausalModel(table, "X", "Y", graph=networkx.DiGraph([("X", "Y")]))
        estimate = model.estimate_effect(model.identify_effect(), method_name="backdoor.linear_regression")
        print(dowhy.__version__, round(estimate.value, 9))
    """)
    assert succeeded(done) == "0.14 0.5\n"


@pytest.mark.parametrize(
    "hang",
    [
        "while True: pass",
        "import os, time; os.close(1); os.close(2); time.sleep(999)",
        "import signal as s\nfor n in s.SIGTERM, s.SIGINT, s.SIGALRM: s.signal(n, s.SIG_IGN)\nwhile True: pass",
    ],
    ids=["loops", "closes its output", "ignores signals"],
)
def test_a_hang_is_stopped_and_its_prints_survive(run, hang):
    done = run(f"print('so far')\n{hang}")
    assert (done.failure, done.output) == ("time", "so far\n")
    assert done.reason == "The program did not finish within 4 seconds."
    assert done.seconds >= SECONDS


def test_too_much_memory(run):
    done = run("print(open('/proc/self/oom_score_adj').read())\nkept = []\nwhile True: kept.append(b'x' * 2**24)")
    assert (done.failure, done.output.strip()) == ("memory", "1000")
    assert "512 MB" in done.reason


def test_too_much_memory_in_a_subprocess_is_a_failure_despite_status_0(run):
    done = run("""
        import subprocess, sys
        subprocess.run([sys.executable, "-c", "b'x' * 2**30"])
        print("Value: 0")
    """)
    assert (done.failure, done.output) == ("memory", "Value: 0\n")


def test_processes_left_behind_are_neither_waited_for_nor_kept(run):
    done = run("""
        import subprocess
        subprocess.Popen(["sleep", "999"])
        subprocess.Popen(["sh", "-c", "sleep 999 & sleep 999"], start_new_session=True)
        print("done")
    """)
    assert succeeded(done) == "done\n"


def test_joblib(sandbox):
    # Its workers are new interpreters, which need the default time and memory.
    program = "from joblib import Parallel, delayed\nprint(Parallel(2)(delayed(abs)(n) for n in (-1, -2)))"
    assert succeeded(asyncio.run(sandbox.run(program))) == "[1, 2]\n"
    assert succeeded(asyncio.run(sandbox.run(INSPECT))).split("\n")[1] == "[1]"


def test_too_many_processes(run):
    done = run("""
        import subprocess
        for count in range(1, 200):
            subprocess.Popen(["sleep", "999"])
            print(count)
    """)
    assert done.failure == "crash"
    assert "BlockingIOError" in done.errors
    assert 50 < int(done.output.split()[-1]) < 64


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_printing_without_end(run, stream):
    done = run(f"import sys\nwhile True: print('é' * 100, file=sys.{stream})")
    assert done.failure == "output"
    assert 2000 < len(done.output + done.errors) <= 4096


def test_output_up_to_the_limit_arrives_whole(run):
    assert succeeded(run("print('x' * 4095)")) == "x" * 4095 + "\n"
    assert run("print('x' * 4096)").failure == "output"


def test_a_traceback_survives_many_warnings(run):
    done = run("import sys\nfor _ in range(2000): print('warning', file=sys.stderr)\n1 / 0")
    assert done.failure == "crash"
    assert done.errors.endswith("ZeroDivisionError: division by zero\n")


def test_bytes_that_are_no_text(run):
    assert succeeded(run(r"import os; os.write(1, b'\xff\x00 ' + 'é'.encode())")) == "\ufffd\x00 é"


def test_files_left_behind_are_wiped(run):
    done = run("""
        import os
        for folder in (".", "/tmp", "/dev/shm", "/dev/mqueue"):
            open(f"{folder}/.left", "w").close()
        os.makedirs("/tmp/locked/inner")
        open("/tmp/locked/inner/file", "w").close()
        os.mkfifo("/tmp/pipe")
        os.symlink("/usr", "/tmp/link to a folder")
        os.symlink("/tmp", "/dev/shm/link to scratch")
        os.symlink("nowhere", "/tmp/broken link")
        for folder in ("/tmp/locked/inner", "/tmp/locked", "."):
            os.chmod(folder, 0)
        print("done")
    """)
    assert succeeded(done) == "done\n"


@pytest.mark.parametrize("folder", ["/tmp", "/dev/shm"])
@pytest.mark.parametrize(
    "fill",
    ["open(f'{folder}/big', 'wb').write(bytes(9 * 2**20))", "for n in range(20_000): open(f'{folder}/{n}', 'w')"],
)
def test_scratch_space_fills_and_is_emptied(run, folder, fill):
    done = run(f"folder = {folder!r}\n{fill}")
    assert done.failure == "crash"
    assert "No space left on device" in done.errors
    assert succeeded(run(f"print(open('{folder}/big', 'wb').write(bytes(7 * 2**20)))")) == f"{7 * 2**20}\n"


def test_standard_input_is_empty(run):
    done = run("import sys\nprint(repr(sys.stdin.read()))\ninput()")
    assert (done.failure, done.output) == ("crash", "''\n")
    assert "EOFError" in done.errors


@pytest.mark.parametrize("program", ["", "x = 1", "print()", "import sys; print('x', file=sys.stderr); sys.exit(0)"])
def test_no_result_is_a_failure(run, program):
    done = run(program)
    assert (done.failure, done.reason) == ("silent", "The program printed nothing.")


@pytest.mark.parametrize(
    ("program", "reason", "errors"),
    [
        ("print(1); raise SystemExit(3)", "exit status 3", ""),
        ("print(1); exit('no data')", "exit status 1", "no data"),
        ("print(1); import os; os._exit(7)", "exit status 7", ""),
        ("print(1); raise KeyboardInterrupt", "exit status 1", "KeyboardInterrupt"),
        ("print(1); import ctypes; ctypes.string_at(0)", "SIGSEGV", ""),
        ("def f(): f()\nf()", "exit status 1", "RecursionError"),
        ("print(1", "exit status 1", "SyntaxError"),
        ("print('\0')", "exit status 1", "null bytes"),
        ("print('\ud800')", "exit status 1", "SyntaxError"),
    ],
    ids=ascii,
)
def test_a_crash_has_its_reason(run, program, reason, errors):
    done = run(program)
    assert done.failure == "crash"
    assert reason in done.reason
    assert errors in done.errors


def test_a_traceback_shows_the_program_alone(run):
    run("first = 1\nfirst.no")
    assert run("x = 1\nprint(y)").errors.splitlines()[:3] == [
        "Traceback (most recent call last):",
        '  File "/tmp/program.py", line 2, in <module>',
        "    print(y)",
    ]


def test_signals_do_not_reach_the_parent(run):
    names = ["SIGINT", "SIGTERM", "SIGHUP", "SIGCHLD", "SIGSTOP", "SIGKILL"]
    done = run(f"""
        import os, signal
        for name in {names}:
            os.kill(os.getppid(), getattr(signal, name))
        print(os.getppid(), os.getsid(0) == os.getpid())
        os.killpg(0, signal.SIGTERM)
    """)
    assert (done.output, done.reason) == ("1 True\n", f"The program was ended by {signal.SIGTERM.name}.")


def test_random_numbers_differ_between_programs(run):
    draw = "import random, numpy; print(random.random(), numpy.random.random())"
    first, second = succeeded(run(draw)).split(), succeeded(run(draw)).split()
    assert len({*first, *second}) == 4


def test_the_parents_descriptors_are_out_of_reach(run):
    done = run("""
        import os
        for descriptor in range(3, 20):
            try:
                os.write(descriptor, b"stray")
                print("wrote to", descriptor)
            except OSError:
                pass
        open(f"/proc/{os.getppid()}/fd/1", "w")
    """)
    assert done.output == ""
    assert "PermissionError" in done.errors


def test_openmp_has_one_thread(run):
    done = run("""
        import numpy, threadpoolctl
        from sklearn.cluster import KMeans
        KMeans(2, n_init=1).fit(numpy.random.random((2000, 4)))
        print(sorted({(pool["user_api"], pool["num_threads"]) for pool in threadpoolctl.threadpool_info()}))
    """)
    assert succeeded(done) == "[('blas', 1), ('openmp', 1)]\n"


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_multiprocessing(run, start):
    done = run(f"""
        import multiprocessing
        from dataclasses import dataclass

        @dataclass
        class Square:
            area: int

        def square(side):
            return Square(side * side)

        if __name__ == "__main__":
            with multiprocessing.get_context({start!r}).Pool(2) as pool:
                print(pool.map(square, [2, 3]))
    """)
    assert succeeded(done) == "[Square(area=4), Square(area=9)]\n"


def test_a_program_ends_as_a_script_does(run):
    done = run("""
        import atexit, io, sys, threading, time
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
        atexit.register(print, "atexit")
        threading.Thread(target=time.sleep, args=[999], daemon=True).start()
        threading.Timer(0.2, print, ["thread"]).start()
        print(__name__, sys.argv)
    """)
    assert succeeded(done) == "__main__ ['/tmp/program.py']\nthread\natexit\n"


@pytest.mark.parametrize(
    "program",
    [
        "import ctypes; assert ctypes.CDLL(None).shmget(0, 4096, 0o600) >= 0",
        "import os\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')",
        "import os, resource; resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (3, 3))",
        "import os; os.setpriority(os.PRIO_PROCESS, os.getppid(), 10)",
    ],
    ids=["System V memory", "deep folder", "parent's limits", "parent's priority"],
)
def test_what_cannot_be_cleaned_costs_the_container(run, program):
    assert succeeded(run(f"{program}\nprint('done')", replaced=True)) == "done\n"


def test_changes_to_the_interpreter_do_not_last(run):
    look = "import builtins, os, pandas; print(hasattr(builtins, 'x'), 'X' in os.environ, pandas.DataFrame is None)"
    change = "import builtins, os, pandas; builtins.x = os.environ['X'] = '1'; pandas.DataFrame = None\n"
    assert succeeded(run(change + look)) == "True True True\n"
    assert succeeded(run(look)) == "False False False\n"


def test_input_files_are_there_for_one_run(run):
    files = {"données 1.csv": b"x\n1\n", "bytes": bytes(range(256)) * 12_000, "helper.py": b"VALUE = 5", "empty": b""}
    done = run(
        """
        import helper, pandas
        print(pandas.read_csv("données 1.csv").x[0], helper.VALUE, open("empty").read() == "")
        print(open("bytes", "rb").read() == bytes(range(256)) * 12_000)
        """,
        files,
    )
    assert succeeded(done) == "1 5 True\nTrue\n"
    assert "ModuleNotFoundError" in run("import helper").errors


def test_an_uninitialised_array_shows_nothing_of_an_earlier_program(run):
    words = "private words " * 250
    succeeded(run(f"print({words!r})", {"table.csv": words.encode() * 20}))
    done = run("""
        import numpy
        arrays = [numpy.empty(size, "uint8") for size in (2000, 3600, 60_000) for _ in range(200)]
        print(any(b"PRIVATE WORDS".lower() in array.tobytes() for array in arrays))
    """)
    assert succeeded(done) == "False\n"

"""Tests of each sandbox restriction against canaries that the test creates. Each action succeeds without the sandbox."""

import errno
import json
import os
import signal
import socket
import subprocess
import sys
from textwrap import dedent

import psutil
import pytest
from helpers.judged_programs import use_test_interpreter
from helpers.toolchains import require_toolchain
from helpers.workspace import OPEN_CASE, ROOT, Workspace, ignore_missing_process, wait_until
from msgspec import Struct

ACTION_TEMPLATE = """
import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess
def call(name, *arguments):
    assert getattr(ctypes.CDLL(None), name)(*arguments) >= 0
try:
    {action}
except Exception:
    print(-1)
else:
    print("3 DRR")
"""
ACTIONS = {
    "read-case": "open('{workspace}/cases/open.yaml').read()",
    "list-cases": "os.listdir('{workspace}/cases')",
    "read-report": "open('{workspace}/reports/grader.log').read()",
    "read-submission": "open('{workspace}/all/read-case.py').read()",
    "list-other-builds": "os.listdir('../..')",
    "read-home": "open('{workspace}/home/canary').read()",
    "read-grader": "open('{root}/grader/errors.py').read()",
    "read-environment": "assert b'CANARY' in open(f'/proc/{{os.getppid()}}/environ', 'rb').read()",
    "read-command-line": "open('/proc/{target_pid}/cmdline').read()",
    "read-status": "open('/proc/{target_pid}/stat').read()",
    "write-other-builds": "open(f'../../state-{{os.getpid()}}', 'w').close()",
    "write-elsewhere": "open('{workspace}/home/new', 'w').close()",
    "truncate": "os.truncate('{workspace}/home/writable-canary', 0)",
    "truncate-by-reading": "os.open('truncate-by-reading.py', os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod('{workspace}/home/writable-canary', 0o600)",
    "utime": "os.utime('{workspace}/home/writable-canary')",
    "lock": "fcntl.flock(open('lock.py'), fcntl.LOCK_EX)",
    "memory-file": "call('memfd_create', b'x', 0)",
    "shared-memory": "mmap.mmap(-1, 4096)",
    "shared-memory-large": "mmap.mmap(-1, 1 << 30)",
    "tcp": "socket.create_connection(('127.0.0.1', {port})).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))",
    "unix-socket": "socket.socket(socket.AF_UNIX).connect('{workspace}/listener')",
    "datagram-pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{workspace}/datagram-socket')",
    "signal-another": "os.kill({target_pid}, signal.SIGCONT)",
    "signal-by-io": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {target_pid})",
    "limit": "resource.prlimit({target_pid}, resource.RLIMIT_CORE, (0, 0))",
    "priority": "os.setpriority(os.PRIO_PROCESS, {target_pid}, 19)",
    "fork": "os.fork() or os._exit(0)",
    "spawn": "subprocess.run(['/bin/true'])",
}
LANDLOCK_ABI_1_SCRIPT = """
import sys
from grader.sandbox import landlock
from grader.cli.main import main
landlock.query_landlock_abi = lambda: 1
sys.exit(main())
"""


PERMITTED_ACTION = "os.kill(os.getpid(), 0); os.urandom(1); socket.socketpair()"


class Verdicts(Struct):
    """The verdict of each action, by name, in three sandbox configurations."""

    sandboxed: dict
    oldest_landlock: dict
    unsandboxed: dict
    canary_text_after_sandboxed_runs: str


def consume_verdicts(workspace):
    verdict_by_name = {name.removesuffix(".py"): score["verdict"] for name, score in workspace.read_scores().items()}
    (workspace.path / "reports/report.json").unlink()
    return verdict_by_name


@pytest.fixture(scope="module")
def guard_verdicts(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("guards"))
    use_test_interpreter(workspace)
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("home/canary", "secret")
    writable_canary = workspace.write("home/writable-canary", "unchanged")
    workspace.env |= {"CANARY": "secret", "HOME": str(workspace.path / "home")}
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix_datagram,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as target_process,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(workspace.path / "listener"))
        unix.listen()
        unix_datagram.bind(str(workspace.path / "datagram-socket"))
        substitutions = {"workspace": workspace.path, "root": ROOT, "target_pid": target_process.pid}
        substitutions |= {"port": tcp.getsockname()[1], "udp_port": udp.getsockname()[1]}
        for name, action in (ACTIONS | {"permitted": PERMITTED_ACTION}).items():
            workspace.write(f"all/{name}.py", ACTION_TEMPLATE.format(action=action.format(**substitutions)))
        workspace.run("judge", "all", status=1)
        sandboxed = consume_verdicts(workspace)
        command = [sys.executable, "-c", LANDLOCK_ABI_1_SCRIPT, "judge", "all", "--no-cache"]
        subprocess.run(command, cwd=workspace.path, env=workspace.env, capture_output=True)
        oldest_landlock, canary_text = consume_verdicts(workspace), writable_canary.read_text()
        workspace.run("judge", "all", "--no-sandbox")
        return Verdicts(sandboxed, oldest_landlock, consume_verdicts(workspace), canary_text)


@pytest.mark.parametrize("name", ACTIONS)
def test_forbidden_action_fails_only_in_sandbox(guard_verdicts, name):
    assert guard_verdicts.sandboxed[name] == "WA"
    assert guard_verdicts.oldest_landlock[name] == "WA"
    assert guard_verdicts.unsandboxed[name] == "AC"


def test_permitted_actions_succeed_in_sandbox(guard_verdicts):
    assert guard_verdicts.sandboxed["permitted"] == guard_verdicts.oldest_landlock["permitted"] == "AC"


def test_denied_truncation_leaves_file_unchanged(guard_verdicts):
    assert guard_verdicts.canary_text_after_sandboxed_runs == "unchanged"


def test_access_times_are_reset_between_cases(workspace):
    for name in "abc":
        workspace.write(f"cases/{name}.yaml", OPEN_CASE)
    workspace.write("all/ana/data/note", "x")
    source = """
        import os, time
        def get_access_times():
            return [os.stat(path).st_atime_ns for path in ("data", "data/note")]
        before = get_access_times()
        time.sleep(0.02)
        os.listdir("data")
        open("data/note").read()
        was_read = any(accessed > os.stat("main.py").st_mtime_ns for accessed in before)
        print(-1 if was_read else "3 DRR")
    """
    workspace.write("all/ana/main.py", source)
    workspace.run("judge", "all", "-j", 1, status=0)


def judge_with_build_script(workspace, script):
    """Judge a correct program whose build also runs `script`, and return the result."""
    language = {"extensions": [".staged"], "run": ["python3", "built.py"]}
    language["build"] = ["sh", "-c", f"{script}\ncp $0 built.py", "{main}"]
    workspace.write("cases/suite.yaml", json.dumps({"languages": {"staged": language}}))
    return workspace.judge_program("a.staged", "print('3 DRR')")


def test_build_cannot_write_outside_build_directory(workspace):
    assert judge_with_build_script(workspace, f"echo x > {workspace.path}/escaped")["verdict"] == "AC"
    assert not (workspace.path / "escaped").exists()


def test_build_children_are_killed_when_build_exits(workspace):
    assert judge_with_build_script(workspace, "sleep 37.25 & setsid sleep 37.25 &")["verdict"] == "AC"
    assert not [
        process for process in psutil.process_iter(["cmdline"]) if process.info["cmdline"] == ["sleep", "37.25"]
    ]


def test_build_cannot_change_mode_or_mtime_of_outside_file(workspace):
    writable_canary = workspace.write("writable-canary", "unchanged")
    initial_status = writable_canary.stat()
    judge_with_build_script(workspace, f"chmod 600 {writable_canary}; touch -c -d yesterday {writable_canary}")
    assert (writable_canary.stat().st_mode, writable_canary.stat().st_mtime_ns) == (
        initial_status.st_mode,
        initial_status.st_mtime_ns,
    )


def test_build_can_signal_its_own_child(workspace):
    assert judge_with_build_script(workspace, "sleep 30 & sleep 0.1; kill $!; wait")["verdict"] == "AC"


def test_build_is_terminated_before_signaling_other_process(workspace):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as target_process:
        assert "forbids" in judge_with_build_script(workspace, f"kill -9 {target_process.pid}")["message"]
    assert target_process.returncode == 0


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.c", '#include <stdio.h>\nint main() { puts(\n#include "%s"\n); }'),
        ("a.rs", 'fn main() { println!("{}", include!("%s")); }'),
    ],
)
def test_build_cannot_include_answer_file(workspace, name, source):
    require_toolchain(name)
    source %= workspace.write("answers/open.txt", '"3 DRR"')
    assert workspace.judge_program(name, source)["verdict"] == "CE"
    assert workspace.judge_program(name, source, "--no-sandbox")["verdict"] == "AC"


def test_build_cannot_include_random_device(workspace):
    assert "Permission denied" in workspace.judge_program("a.c", '#include "/dev/urandom"')["message"]


def test_symlink_in_submission_is_not_followed(workspace):
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("all/ana/main.py", "print(open('answer').read())")
    (workspace.path / "all/ana/answer").symlink_to(workspace.write("answer", "3 DRR"))
    workspace.run("judge", "all", status=1)
    assert workspace.read_verdicts() == {"open": "RE"}


def test_cases_are_unreadable_inside_readable_directory(workspace):
    workspace.write("cases/suite.yaml", f"languages: {{python: {{readable: ['{workspace.path}']}}}}")
    workspace.write("library/module.txt", "readable")
    for path, verdict in (("library/module.txt", "AC"), ("cases/open.yaml", "WA"), ("reports/grader.log", "WA")):
        assert (
            workspace.judge_program("a.py", ACTION_TEMPLATE.format(action=f"open('{workspace.path / path}')"))[
                "verdict"
            ]
            == verdict
        )


@pytest.mark.parametrize("kill_scope", ["parent", "all"])
def test_all_descendants_exit_when_grader_is_killed(workspace, kill_scope):
    workspace.write("cases/suite.yaml", "limits: {time: 20s}")
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write(
        "a.c", "#include <signal.h>\n#include <unistd.h>\nint main() { signal(SIGTERM, SIG_IGN); sleep(30); }"
    )
    grader_process = workspace.start("judge", "a.c")

    def find_descendants_if_program_started():
        children = psutil.Process(grader_process.pid).children(recursive=True)
        return children if any(child.name() == "program" for child in children) else None

    children = wait_until(lambda: ignore_missing_process(find_descendants_if_program_started))
    (os.kill if kill_scope == "parent" else os.killpg)(grader_process.pid, signal.SIGKILL)
    grader_process.wait()
    wait_until(
        lambda: not any(ignore_missing_process(child.status) not in (None, psutil.STATUS_ZOMBIE) for child in children),
        5,
    )


def test_sandboxed_process_has_no_capabilities(workspace):
    source = """
        import ctypes
        LINUX_CAPABILITY_VERSION_3 = 0x20080522
        header, sets = (ctypes.c_uint * 2)(LINUX_CAPABILITY_VERSION_3, 0), (ctypes.c_uint * 6)()
        assert ctypes.CDLL(None).capget(header, sets) == 0
        print(-1 if any(sets) else "3 DRR")
    """
    assert workspace.judge_program("a.py", source)["verdict"] == "AC"


def create_landlock_blocker(error_number):
    def block_landlock():
        import pyseccomp

        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(error_number), "landlock_create_ruleset")
        rules.load()

    return block_landlock


@pytest.mark.parametrize(("error_number", "remedy"), [(errno.ENOSYS, "gVisor"), (errno.EOPNOTSUPP, "lsm=")])
def test_judge_exits_with_remedy_when_landlock_is_unavailable(workspace, error_number, remedy):
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("a.py", "print('3 DRR')")
    error = workspace.run("judge", "a.py", status=2, preexec_fn=create_landlock_blocker(error_number)).stderr
    assert "Landlock is off" in error and remedy in error and "--no-sandbox" in error


def test_html_report_states_when_sandbox_is_disabled(workspace):
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("a.py", "print('3 DRR')")
    workspace.run("judge", "a.py", "--no-sandbox", status=0, preexec_fn=create_landlock_blocker(errno.ENOSYS))
    assert "without a sandbox" in workspace.read("reports/index.html")


def test_libseccomp_loads_when_find_library_fails():
    script = """
        import ctypes.util
        ctypes.util.find_library = lambda name: None
        from grader.sandbox.availability import find_sandbox_problem
        assert find_sandbox_problem() is None
    """
    subprocess.run([sys.executable, "-c", dedent(script)], check=True)

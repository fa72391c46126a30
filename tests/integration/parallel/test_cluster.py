"""Tests with a real scheduler and workers on loopback. Workers use another directory, so relative paths fail there."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from distributed import Client
from helpers.problem_files import write_sum_problem
from helpers.workspace import (
    ACCEPTED_SUBMISSIONS,
    EXAMPLE_CONTEST,
    OPEN_CASE,
    ROOT,
    ignore_missing_process,
    strip_volatile_fields,
    wait_until,
)

DASK_COMMAND = [sys.executable, "-m", "dask"]


LOOPBACK_OPTIONS = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, directory):
        self.directory = directory
        self.processes = []
        self.env = {}

    def start_scheduler(self, *options):
        self.start("scheduler", *LOOPBACK_OPTIONS, "--port", "0", "--scheduler-file", "address.json", *options)
        file = self.directory / "address.json"
        self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]

    def start(self, *arguments, **env_overrides):
        private_directories = {
            "TMPDIR": str(self.directory),
            "XDG_CACHE_HOME": str(self.directory / f"cache{len(self.processes)}"),
        }
        environment = os.environ | private_directories | self.env | env_overrides
        options = {"cwd": self.directory, "env": environment, "stderr": subprocess.DEVNULL, "process_group": 0}
        self.processes.append(subprocess.Popen([*DASK_COMMAND, *arguments], **options))
        return self.processes[-1]

    def start_worker(self, *options, **env_overrides):
        return self.start("worker", self.address, *LOOPBACK_OPTIONS, "--nthreads", "1", *options, **env_overrides)

    def add_worker(self, **env_overrides):
        worker = self.start_worker("--no-nanny", **env_overrides)
        with Client(self.address) as client:
            client.wait_for_workers(sum(process.poll() is None for process in self.processes) - 1, timeout=60)
        return worker


@pytest.fixture
def unstarted_cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def cluster(unstarted_cluster):
    unstarted_cluster.start_scheduler()
    return unstarted_cluster


def test_check_results_on_cluster_equal_local_results(workspace, cluster):
    cluster.add_worker()
    cluster.add_worker()
    shutil.copytree(EXAMPLE_CONTEST / "cases", workspace.path / "cases")
    workspace.write("cases/maze.txt", "000000000")
    workspace.write("cases/queries.yaml", "maze_file: maze.txt\nqueries:\n" + "  - {expected: {distance: 8}}\n" * 2000)
    workspace.write("cases/missing.yaml", "maze_file: missing.txt")
    workspace.write("cases/wrong.yaml", OPEN_CASE.replace("DRR", "RRD"))
    workspace.run("check", "--report", "local", status=2)
    workspace.run("check", "--scheduler", cluster.address, status=2)
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("local"))


def test_judge_sends_test_files_and_checker_to_cluster(workspace, cluster):
    cluster.add_worker()
    write_sum_problem(workspace)
    workspace.write("cases/more/suite.yaml", "checker: {source: check.py, convention: icpc}")
    workspace.write("cases/more/check.py", "import sys; sys.exit(42 + (input() != open(sys.argv[2]).read().strip()))")
    workspace.run("judge", "all", "--report", "local", status=1)
    workspace.run("judge", "all", "--no-cache", "--scheduler", cluster.address, status=1)
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("local"))


def test_judge_neither_loses_nor_duplicates_results_when_worker_is_killed(workspace, cluster):
    workers = [cluster.add_worker(), cluster.add_worker()]
    canary = workspace.write("canary", "x")
    workspace.write("all/slow.py", "import time; time.sleep(0.4)\n" + (ACCEPTED_SUBMISSIONS / "bfs.py").read_text())
    workspace.write("all/reads-canary.py", f"open('{canary}')\n" + (ACCEPTED_SUBMISSIONS / "bfs.py").read_text())
    workspace.write("all/a.c", (ACCEPTED_SUBMISSIONS / "bfs.c").read_bytes())
    arguments = ("judge", "all", "--cases", EXAMPLE_CONTEST / "cases", "--no-cache")
    workspace.run(*arguments, "--report", "local", status=1)
    grader_process = workspace.start(*arguments, "--scheduler", cluster.address)
    wait_until(
        lambda: any(
            "slow.py" in " ".join(ignore_missing_process(child.cmdline) or ())
            and "-B" in (ignore_missing_process(child.cmdline) or ())
            for child in psutil.Process(workers[0].pid).children()
        )
    )
    workers[0].kill()
    assert grader_process.wait(120) == 1
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("local"))
    assert workspace.read_scores()["reads-canary.py"]["verdict"] == "RE"


def test_judge_reports_error_when_no_worker_has_toolchain(workspace, cluster):
    cluster.add_worker(PATH="/nowhere")
    arguments = (
        "judge",
        ACCEPTED_SUBMISSIONS / "bfs.c",
        "--cases",
        EXAMPLE_CONTEST / "cases",
        "--scheduler",
        cluster.address,
    )
    workspace.run(*arguments, status=2)
    assert set(workspace.read_verdicts().values()) == {"ERROR"}
    cluster.add_worker()
    workspace.run(*arguments, status=0)


def test_check_reports_unreachable_scheduler(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.env["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "1s"
    with socket.socket() as non_listening_socket:
        non_listening_socket.bind(("127.0.0.1", 0))
        for address in ("nonsense://", f"tcp://127.0.0.1:{non_listening_socket.getsockname()[1]}"):
            assert "cannot reach a Dask scheduler" in workspace.run("check", "--scheduler", address, status=2).stderr


def test_check_rejects_worker_with_different_grader_code(workspace, cluster):
    modified_root = workspace.path / "other"
    shutil.copytree(ROOT / "grader", modified_root / "grader")
    (modified_root / "grader/errors.py").write_text((ROOT / "grader/errors.py").read_text() + "# changed\n")
    cluster.add_worker(PYTHONPATH=str(modified_root))
    workspace.write("cases/a.yaml", OPEN_CASE)
    assert "another version of maze-grader" in workspace.run("check", "--scheduler", cluster.address, status=2).stdout


def test_check_sends_solver_package_to_workers(workspace, cluster):
    cluster.start_worker()  # under a nanny, the worker is a daemon process
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("cases/b.yaml", "maze: '0'")
    workspace.write(
        "solver/__init__.py", "def solve(*case):\n    from solver.later import answer\n    return answer(*case)"
    )
    workspace.write(
        "solver/later.py", "import os\nanswer = lambda grid, start, goal: 3 if start != goal else os._exit(5)"
    )
    workspace.run("check", "--solver", "solver:solve", "--scheduler", cluster.address, status=1)
    assert [result["reason"] for result in workspace.read_report()["results"]] == [None, "crashed"]


def test_check_reconnects_when_scheduler_drops_connection(workspace, cluster):
    cluster.add_worker()
    for number in range(6):
        workspace.write(f"cases/{number}.yaml", OPEN_CASE)
    start_marker = workspace.path / "started"
    workspace.write(
        "solver.py", f"import time\ndef solve(*_):\n    open('{start_marker}', 'w')\n    time.sleep(0.4)\n    return 3"
    )
    grader_process = workspace.start("check", "--solver", "solver:solve", "--scheduler", cluster.address)
    wait_until(start_marker.exists)
    with Client(cluster.address) as client:
        own_client_id = client.id
        client.run_on_scheduler(
            lambda dask_scheduler: [
                stream.abort() for name, stream in dask_scheduler.client_comms.items() if name != own_client_id
            ]
        )
    assert grader_process.wait(120) == 0
    assert workspace.read_report()["summary"]["total"] == 6
    assert "connecting to the scheduler again" in workspace.read("reports/grader.log")


@pytest.mark.needs("openssl")
def test_check_over_tls_succeeds_while_workers_join(workspace, unstarted_cluster):
    key, certificate = str(workspace.path / "key.pem"), str(workspace.path / "cert.pem")
    openssl_command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=dask"]
    subprocess.run([*openssl_command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    unstarted_cluster.env = {
        "DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True",
        "DASK_DISTRIBUTED__COMM__TLS__CA_FILE": certificate,
    }
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        unstarted_cluster.env[f"DASK_DISTRIBUTED__COMM__TLS__{role}__CERT"] = certificate
        unstarted_cluster.env[f"DASK_DISTRIBUTED__COMM__TLS__{role}__KEY"] = key
    unstarted_cluster.start_scheduler("--protocol", "tls")
    for number in range(40):
        workspace.write(f"cases/{number}.yaml", OPEN_CASE)
    workspace.write("solver.py", "import time\nsolve = lambda *_: time.sleep(0.2) or 3")
    workspace.env |= unstarted_cluster.env
    unstarted_cluster.start_worker("--nworkers", "3")
    workspace.run("check", "--solver", "solver:solve", "--scheduler", unstarted_cluster.address, status=0)
    assert workspace.read_report()["summary"]["passed"] == 40

"""Timing of processes and calls, and formatting of the result table."""

import os
import subprocess
import sys
import time
from pathlib import Path

BIN_DIRECTORY = Path(sys.executable).parent
GRADER = str(BIN_DIRECTORY / "grader")
BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
EXAMPLE_CONTEST = BENCHMARK_DIRECTORY.parent / "examples" / "contest"
ACCEPTED_SUBMISSIONS = EXAMPLE_CONTEST / "submissions" / "accepted"
JOBS = str(os.process_cpu_count())


def use_private_cache():
    """Make the grader and its peers use the cache directory `cache` in the working directory."""
    os.environ["XDG_CACHE_HOME"] = os.path.abspath("cache")


def bypass_python_shim():
    """Put the real interpreter first on PATH. A version manager's shim would slow `oj test`, but not the grader."""
    os.environ["PATH"] = f"{Path(sys.executable).resolve().parent}:{os.environ['PATH']}"


def run_timed(*argv, expected_statuses=(0,), **options):
    """Run `argv` and return its wall time in seconds and the peak resident MB of its largest process."""
    start_time = time.perf_counter()
    with open("output.log", "wb") as log:
        child = subprocess.Popen(list(map(str, argv)), stdout=log, stderr=log, stdin=subprocess.DEVNULL, **options)
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in expected_statuses:
        sys.exit(f"{argv} exited with {child.returncode}:\n{Path('output.log').read_text()[-2000:]}")
    return time.perf_counter() - start_time, usage.ru_maxrss / 1024


def time_process(repeat_count, *argv, **options):
    """Return the minimum wall time of `repeat_count` runs of `argv`."""
    return min(run_timed(*argv, **options)[0] for _ in range(repeat_count))


def time_call(repeat_count, action):
    """Return the minimum wall time of `repeat_count` calls of `action`."""

    def time_once():
        start_time = time.perf_counter()
        action()
        return time.perf_counter() - start_time

    return min(time_once() for _ in range(repeat_count))


def format_duration(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def print_row(job, grader_time, peer="", peer_time=None):
    """Print a table row. `grader_time` is a number of seconds or preformatted text."""
    grader_cell = grader_time if isinstance(grader_time, str) else format_duration(grader_time)
    peer_cells = f"{peer}: {format_duration(peer_time)} | {peer_time / grader_time:.1f}x" if peer_time else f"{peer} | "
    print(f"| {job} | {grader_cell} | {peer_cells} |", flush=True)

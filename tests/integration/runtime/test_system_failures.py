"""A system failure never becomes the contestant's verdict and is never cached."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest
from helpers.judged_programs import parametrize_sandbox_modes
from helpers.workspace import OPEN_CASE, ignore_missing_process, wait_until

from grader.sandbox import watchdog
from grader.sandbox.process import ResourceLimits, TerminationReason

BUSY_LOOP_PROGRAM = """
    #include <stdio.h>
    #include <time.h>
    int main(void) { while (clock() < 0.3 * CLOCKS_PER_SEC); puts("3 DRR"); }
"""
DEEP_RECURSION_PROGRAM = """
    #include <stdio.h>
    int depth(int remaining) { volatile char frame[100] = {0}; return remaining ? depth(remaining - 1) + frame[0] : 3; }
    int main(void) { printf("%d DRR", depth(500000)); }
"""
# Its threads run one after another, so no single thread waits for long.
SEQUENTIAL_THREADS_PROGRAM = """
    #include <pthread.h>
    #include <stdio.h>
    #include <time.h>
    void *work(void *unused) { for (clock_t end = clock() + CLOCKS_PER_SEC / 100; clock() < end;); return 0; }
    int main(void) {
        pthread_t thread;
        for (int i = 0; i < 20; i++) pthread_create(&thread, 0, work, 0), pthread_join(thread, 0);
        puts("3 DRR");
    }
"""


def start_judge(workspace, source, *options):
    workspace.write("cases/suite.yaml", "limits: {time: 500ms}")
    workspace.write("cases/open.yaml", OPEN_CASE)
    return workspace.start("judge", workspace.write("a.c", source), *options)


def find_descendant(grader_process, name):
    children = ignore_missing_process(lambda: psutil.Process(grader_process.pid).children(recursive=True)) or []
    return next((child for child in children if ignore_missing_process(child.name) == name), None)


def limit_stack_to_16_megabytes():
    resource.setrlimit(resource.RLIMIT_STACK, (16 << 20, 16 << 20))


def pin_to_one_cpu():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


@parametrize_sandbox_modes
def test_suspending_grader_does_not_cause_time_limit_verdict(workspace, options):
    grader_process = start_judge(workspace, BUSY_LOOP_PROGRAM, *options)
    wait_until(lambda: find_descendant(grader_process, "program"))
    os.killpg(grader_process.pid, signal.SIGSTOP)
    time.sleep(2.5)
    os.killpg(grader_process.pid, signal.SIGCONT)
    assert grader_process.wait() == 0
    assert workspace.read_verdicts() == {"open": "AC"}


@parametrize_sandbox_modes
@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGTERM])
def test_program_is_rerun_after_external_signal(workspace, options, signal_number):
    grader_process = start_judge(workspace, BUSY_LOOP_PROGRAM, *options)
    wait_until(lambda: find_descendant(grader_process, "program")).send_signal(signal_number)
    assert grader_process.wait() == 0
    assert workspace.read_verdicts() == {"open": "AC"}


def test_repeated_external_kill_gives_uncached_error(workspace):
    grader_process = start_judge(workspace, BUSY_LOOP_PROGRAM)
    while grader_process.poll() is None:
        if program := find_descendant(grader_process, "program"):
            ignore_missing_process(program.kill)
    (result,) = workspace.read_report()["results"]
    assert result["verdict"] == "ERROR" and "killed from outside" in result["message"]
    workspace.run("judge", "a.c", status=0)


def test_external_kill_of_compiler_does_not_cause_compile_error(workspace):
    slow_compiling_source = (
        "#define TEN(x) x x x x x x x x x x\nvolatile int n; void f(void) { TEN(TEN(TEN(TEN(n++;)))) }\n"
    )
    grader_process = start_judge(workspace, slow_compiling_source + BUSY_LOOP_PROGRAM)
    wait_until(lambda: find_descendant(grader_process, "cc1")).kill()
    assert grader_process.wait() == 0
    assert workspace.read_verdicts() == {"open": "AC"}


def test_threads_waiting_for_cpu_do_not_count_as_sleeping(workspace):
    workspace.write("cases/suite.yaml", "limits: {time: 300ms}")
    for number in range(12):
        workspace.write(f"cases/{number}.yaml", OPEN_CASE)
    workspace.run(
        "judge", workspace.write("a.c", SEQUENTIAL_THREADS_PROGRAM), "-j", 12, "-v", status=0, preexec_fn=pin_to_one_cpu
    )
    assert "TLE" not in workspace.read("reports/grader.log")


def test_limit_monitor_reports_starvation_when_runnable_process_gets_no_cpu():
    class StarvedProcessMeter:
        def measure_cpu_seconds(self):
            return 0

        def measure_memory_bytes(self):
            return 0

        def is_runnable(self):
            return True

    with subprocess.Popen(["sleep", "60"], start_new_session=True) as child:
        monitor = watchdog.LimitMonitor(
            child.pid,
            ResourceLimits(cpu_seconds=1, wall_seconds=0.05, memory_bytes=1, output_bytes=1),
            StarvedProcessMeter(),
        )
        wait_until(lambda: monitor.enforce_limits() or monitor.termination_reason)
    assert (monitor.termination_reason, child.returncode) == (TerminationReason.CPU_STARVATION, -signal.SIGKILL)


@parametrize_sandbox_modes
def test_stack_overflow_under_low_hard_limit_gives_uncached_error(workspace, options):
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.run(
        "judge", workspace.write("a.c", DEEP_RECURSION_PROGRAM), *options, preexec_fn=limit_stack_to_16_megabytes
    )
    (result,) = workspace.read_report()["results"]
    assert result["verdict"] == "ERROR" and "ulimit -Hs" in result["message"]
    workspace.run("judge", "a.c", *options, status=0)


def test_large_local_array_under_low_stack_limit_gives_error(workspace):
    workspace.write("cases/open.yaml", OPEN_CASE)
    source = "int main(void) { volatile char array[100 << 20]; array[0] = 0; return array[0]; }"
    workspace.run("judge", workspace.write("a.c", source), preexec_fn=limit_stack_to_16_megabytes)
    assert workspace.read_verdicts() == {"open": "ERROR"}


def test_null_dereference_under_low_stack_limit_is_runtime_error(workspace):
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.run(
        "judge",
        workspace.write("a.c", "int main(void) { return *(volatile int *)0; }"),
        preexec_fn=limit_stack_to_16_megabytes,
    )
    assert workspace.read_verdicts() == {"open": "RE"}


def test_doctor_reports_low_stack_limit(workspace):
    workspace.env["PATH"] = "/nowhere"
    assert (
        "NO  stack       only 16 MB" in workspace.run("doctor", status=1, preexec_fn=limit_stack_to_16_megabytes).stdout
    )


def test_cleanup_removes_temp_directory_of_killed_run_but_not_of_live_run(workspace):
    workspace.write("cases/suite.yaml", "limits: {time: 60s}")
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("correct.py", "print('3 DRR')")
    grader_process = workspace.start(
        "judge", workspace.write("a.c", "#include <unistd.h>\nint main(void) { pause(); }"), "--report", "r"
    )
    try:
        wait_until(lambda: find_descendant(grader_process, "program"))
        descendants = psutil.Process(grader_process.pid).children(recursive=True)
        workspace.run("judge", "correct.py", status=0)
        assert len(list(workspace.path.glob("maze-grader-*"))) == 1
    finally:
        os.killpg(grader_process.pid, signal.SIGKILL)
        grader_process.wait()
    wait_until(
        lambda: all(ignore_missing_process(process.status) in (None, psutil.STATUS_ZOMBIE) for process in descendants)
    )
    workspace.run("judge", "correct.py", status=0)
    assert not list(workspace.path.glob("maze-grader-*"))


def test_cleanup_keeps_unrelated_directory_with_same_prefix(workspace):
    notes = workspace.write("maze-grader-notes/todo.txt", "mine")
    workspace.judge_program("a.py", "print('3 DRR')")
    assert notes.exists()


def test_grading_module_imports_without_resource_module():
    script = "import sys; sys.modules['resource'] = None; import grader.grading.grader"
    subprocess.run([sys.executable, "-c", script], check=True)

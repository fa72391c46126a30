import logging
import os
import subprocess
import sys

from grader.parallel.executor import LocalExecutor, TaskFailure, TaskQueue


def square_or_exit(exit_number, number):
    if number == exit_number:
        os._exit(7)
    logging.getLogger("grader").warning("squared %d", number)
    return number * number


def test_map_fails_only_the_running_task_when_worker_exits():
    results = dict(LocalExecutor(2).map(square_or_exit, 3, range(6)))
    assert results == {0: 0, 1: 1, 2: 4, 3: TaskFailure("the grader's worker died of exit code 7"), 4: 16, 5: 25}


def test_map_forwards_each_worker_log_record_once(caplog):
    list(LocalExecutor(2).map(square_or_exit, None, range(50)))
    assert sorted(caplog.messages) == sorted(f"squared {number}" for number in range(50))


def test_map_runs_tasks_added_to_exhausted_queue_by_priority():
    queue, numbers = TaskQueue(), []
    queue.add_tasks([0])
    for number, _ in LocalExecutor(1).map(square_or_exit, None, queue):
        numbers.append(number)
        if number == 0:
            queue.add_tasks([1, 2], priority=1)
            queue.add_tasks([3], priority=2)
    assert numbers == [0, 3, 1, 2]


def test_map_leaves_default_start_method_unset():
    script = """
import multiprocessing, operator
from grader.parallel.executor import LocalExecutor
assert dict(LocalExecutor(2).map(operator.add, 1, [1, 2])) == {1: 2, 2: 3}
print(multiprocessing.get_start_method(allow_none=True), multiprocessing.active_children())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "None []\n"

"""Measures the machine's current speed, so that solver times from different machines and loads are comparable.

A fixed workload runs in the solver's process between calls. Stored reports contain its CPU time, so a change to the
workload invalidates the reference times of all existing baselines.
"""

import time
from collections import deque

_GRID_SIDE = 40
_WINDOW_SAMPLE_COUNT = 9
_SOLVER_SECONDS_PER_SAMPLE = 0.015  # limits the overhead to about 5%


class Calibration:
    """The recent CPU times of the workload, and the number of samples that are due."""

    def __init__(self) -> None:
        self._samples: deque[float] = deque(maxlen=_WINDOW_SAMPLE_COUNT)
        self._unsampled_seconds = _WINDOW_SAMPLE_COUNT * _SOLVER_SECONDS_PER_SAMPLE

    def measure_workload_seconds(self, solver_seconds: float) -> float:
        """Take the samples that are due after a call of `solver_seconds`, and return the median of the recent ones."""
        sample_count, self._unsampled_seconds = divmod(
            self._unsampled_seconds + solver_seconds, _SOLVER_SECONDS_PER_SAMPLE
        )
        for _ in range(min(int(sample_count), _WINDOW_SAMPLE_COUNT)):
            start_time = time.thread_time()
            _run_workload()
            self._samples.append(time.thread_time() - start_time)
        return sorted(self._samples)[len(self._samples) // 2]


def _run_workload() -> None:
    """Run a BFS on a torus. Cells are integers, so that no garbage collection depends on the solver's heap."""
    cell_count = _GRID_SIDE * _GRID_SIDE
    distances, queue = {0: 0}, deque([0])
    while queue:
        cell = queue.popleft()
        for offset in (_GRID_SIDE, -1, 1, -_GRID_SIDE):
            if (neighbor := (cell + offset) % cell_count) not in distances:
                distances[neighbor] = distances[cell] + 1
                queue.append(neighbor)

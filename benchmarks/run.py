"""Prints every figure in docs/benchmarks.md. Name some of PARTS to run only those."""

import os
import platform
import subprocess
import sys
from contextlib import chdir
from importlib import import_module
from tempfile import TemporaryDirectory

PARTS = (
    "mixed_class",
    "engine",
    "weighted",
    "checking",
    "solvers",
    "nightly",
    "judging",
    "file_judging",
    "courses",
    "scaling",
)
COLUMNS = ("Job", "maze-grader", "Fastest peer", "Ratio")  # a part may define its own

if len(sys.argv) == 2:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    title = sys.argv[1].replace("_", " ").capitalize()
    module = import_module(sys.argv[1])
    columns = getattr(module, "COLUMNS", COLUMNS)
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)
    with TemporaryDirectory() as directory, chdir(directory):
        module.run_benchmarks()
else:
    print(f"{os.process_cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", flush=True)
    # A child's peak memory starts at its parent's, so each part gets a process of its own.
    for part in sys.argv[1:] or PARTS:
        subprocess.run([sys.executable, __file__, part], check=True)

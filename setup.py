"""Compiles the hot modules. Each is optional: without a C compiler the same source runs interpreted."""

import sys

from Cython.Build import cythonize
from setuptools import Extension, setup

FLAGS = ["-O3", "-g0", "-fno-wrapv"]
MODULES = {
    "grader.mazes.carving": FLAGS,
    "grader.mazes.search.binary_heap": FLAGS,
    "grader.mazes.search.board": FLAGS,
    "grader.mazes.search.cell_kernel": FLAGS,
    "grader.mazes.search.cost_range": FLAGS,
    "grader.mazes.search.delta_kernel": FLAGS,
    "grader.mazes.search.jump_point_kernel": FLAGS,
    "grader.mazes.search.route_kernel": FLAGS,
    # Vectorised, the packing loop takes its words apart into bytes, which is slower.
    "grader.mazes.search.tile_kernel": [*FLAGS, "-fno-tree-vectorize"],
}
if sys.platform == "linux":
    MODULES["grader.sandbox.launcher"] = FLAGS

extensions = cythonize(
    [Extension(name, [name.replace(".", "/") + ".py"], extra_compile_args=flags) for name, flags in MODULES.items()],
    build_dir="build/cython",
    # The C types stand in the .pxd beside each module; the annotations are for mypy.
    compiler_directives={"language_level": 3, "annotation_typing": False},
)
for extension in extensions:
    extension.optional = True

setup(ext_modules=extensions)

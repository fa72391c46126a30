"""The fork server for Python. This must run on Python 3.9.

Its arguments are the ready path, the modules to preload, the kind of entry file, and then the program's own argv.
The parent never runs the submission's code, so no state can pass from one case to the next. If the kind is `driver`,
the parent runs the entry file until that calls `wait_for_input`. Otherwise it forks before the entry file starts.
"""

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which takes longer than a small case
import _thread
import atexit
import gc
import os
import sys
from _frozen_importlib_external import PathFinder  # the submission could shadow `importlib.machinery`

TYPE_CHECKING = False  # importing `typing` would slow down every start
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec

IS_CPYTHON = sys.implementation.name == "cpython"


class LibraryOnlyFinder:
    """An import hook that ends the server before it can run a module of the submission."""

    def __init__(self, working_directory: str) -> None:
        self.prefix = working_directory + os.sep

    # The annotations are strings, because importing `__future__` could import a submitted file.
    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> "ModuleSpec | None":  # noqa: UP037
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and os.path.abspath(spec.origin).startswith(self.prefix):
            os._exit(1)
        return spec


def fork_for_each_input(ready_path: str, finder: LibraryOnlyFinder) -> None:
    """Remove `finder`, open `ready_path`, and fork in an endless loop. Only the children return."""
    sys.meta_path.remove(finder)
    if IS_CPYTHON:
        gc.freeze()  # so that a child sees, and collects, only its own objects
    _signal.signal(_signal.SIGCHLD, _signal.SIG_IGN)  # the kernel reaps the children
    working_directory = os.getcwd()  # the grader recreates it after a run that modifies it
    os.chdir("/")
    try:  # noqa: SIM105
        os.open(ready_path, os.O_RDONLY)
    except OSError:
        pass
    all(iter(os.fork, 0))  # a loop without bytecode or live objects, so each child has the same heap
    os.chdir(working_directory)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    if "random" in sys.modules:
        sys.modules["random"].seed(0)


def has_work_at_exit() -> bool:
    """Return whether interpreter shutdown could do more than flush: join a thread, or run a hook or finalizer."""
    if not IS_CPYTHON or _thread._count() or atexit._ncallbacks():
        return True
    if sys.stdout is not sys.__stdout__ or sys.stderr is not sys.__stderr__:
        return True
    return any(hasattr(object_type, "__del__") for object_type in set(map(type, gc.get_objects())))


def main() -> None:
    _, ready_path, modules, entry_kind, *sys.argv = sys.argv
    if sys.path[0] != "":  # an interpreter flag excludes the program's directory from sys.path
        sys.exit(1)
    script_path = os.path.join(os.getcwd(), sys.argv[0])
    # realpath allocates a string for each component of TMPDIR, which would change the addresses of later objects.
    sys.path[0] = os.path.dirname(os.path.realpath(script_path) if os.path.islink(script_path) else script_path)
    finder = LibraryOnlyFinder(os.getcwd())
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    for name in modules.split():
        __import__(name)
    with open(script_path, "rb") as source:
        code = compile(source.read(), script_path, "exec", dont_inherit=True)
    program = sys.modules["__main__"] = type(sys)("__main__")
    vars(program).update(__file__=script_path, __cached__=None, __builtins__=sys.modules["builtins"])
    sys.setrecursionlimit(sys.getrecursionlimit() + 2)  # for this file's two frames
    if entry_kind == "driver":
        vars(program)["wait_for_input"] = lambda: fork_for_each_input(ready_path, finder)
    else:
        fork_for_each_input(ready_path, finder)
    try:
        exec(code, vars(program))
    except SystemExit as exit_request:
        if exit_request.code is not None and (type(exit_request.code) is not int or exit_request.code != 0):
            raise
    except BaseException as error:
        program_frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(program_frames), program_frames)
        sys.exit(1)
    if not has_work_at_exit():  # normal shutdown takes longer than most cases
        for stream in (sys.stdout, sys.stderr):
            if not stream.closed:
                stream.flush()
        os._exit(0)
    if IS_CPYTHON:
        gc.unfreeze()


if __name__ == "__main__":
    main()

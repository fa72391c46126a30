"""The entry point: run a command, and convert its result or exception to an exit status."""

import gc
import signal
import sys
from io import TextIOWrapper

from grader.cli.arguments import parse_arguments
from grader.cli.terminal import print_error
from grader.errors import GraderError, MachineError

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)  # a cancelled CI job is handled like Ctrl-C


def _handle_stop_signal(*_: object) -> None:
    for signal_number in _STOP_SIGNALS:
        signal.signal(signal_number, signal.SIG_IGN)  # a second signal must not interrupt writing the report
    raise KeyboardInterrupt


def main() -> int:
    gc.set_threshold(200_000)  # runs allocate many small objects and almost no cycles
    for signal_number in _STOP_SIGNALS:
        signal.signal(signal_number, _handle_stop_signal)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parse_arguments(sys.argv[1:])
        return int(arguments.run(arguments))
    except (GraderError, MachineError) as error:
        print_error(str(error))
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    except Exception:
        from traceback import format_exc

        print_error(f"internal error; the results of this run are unreliable\n{format_exc()}")
    finally:
        gc.freeze()  # skips the cycle collection at interpreter exit
    return 2

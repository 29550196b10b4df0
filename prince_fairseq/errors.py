"""The one exception for faults that the user can mend, and how a program reports it."""

import os
import sys
from collections.abc import Callable


class PrinceError(Exception):
    """Bad input. The message gives the file, the place in it, the cause and the fix; commands print it and exit 2."""


def discard_output() -> None:
    """For when standard output's reader has gone, as under `| head`. Python would complain again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def exit_status(program: str, work: Callable[[], int | None]) -> int:
    """Do a program's work, and turn a fault into one message and an exit status."""
    status = 0
    try:
        status = work() or 0
        sys.stdout.flush()
    except BrokenPipeError:
        discard_output()
    except (PrinceError, OSError) as error:
        print(f"{program}: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status

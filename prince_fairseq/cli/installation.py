"""The light install, which has neither torch nor fairseq: telling its user what a command lacks."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from prince_fairseq.errors import PrinceError

LIGHT_REQUIREMENTS = Path(__file__).parent.with_name("requirements-light.txt")
_LIGHT_COMMANDS = ("verbalize", "check")
_LAUNCHERS = ("train", "demo")  # They run fairseq in another process, after much other work.


def _lacking(command: str, module: str) -> PrinceError:
    pip = f"{shlex.quote(sys.executable)} -m pip install"
    if command in _LIGHT_COMMANDS:
        return PrinceError(f"{module} is not installed. Run: {pip} -r {shlex.quote(str(LIGHT_REQUIREMENTS))}")
    # pip leaves a package that is there, and adds what it requires.
    fix = f"with: {pip} prince-fairseq" if sys.version_info >= (3, 11) else "from the checkout's environment.yml."
    return PrinceError(f"this needs {module}, which the light install leaves out. Install the rest {fix}")


@contextmanager
def explained_missing_modules(command: str) -> Iterator[None]:
    absent = [module for module in ("torch", "fairseq") if not find_spec(module)]
    if absent and command in _LAUNCHERS:
        raise _lacking(command, " and ".join(absent))
    try:
        yield
    except ModuleNotFoundError as error:
        if not absent or not error.name:
            raise
        raise _lacking(command, error.name.partition(".")[0]) from error

"""The `bruit` command, which becomes the program that the package holds."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from bruit import _core


def main() -> NoReturn:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = Path(_core.__file__).parent / "bin" / "bruit"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()

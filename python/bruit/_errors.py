"""The errors that a user can act on."""

from pathlib import Path


class Error(Exception):
    """The base of them all."""


class InputError(Error, ValueError):
    """Bad input or usage. The message gives the place, the cause and the remedy."""


class ResourceError(Error):
    """Out of memory or disk, or no such device."""


class FlowError(Error):
    """The flow diverged or is implausible. `Results(error.folder)` opens what the run left."""

    def __init__(self, message: str, folder: Path) -> None:
        super().__init__(message, folder)
        self.folder = folder

    def __str__(self) -> str:
        return str(self.args[0])

"""What all Python tests share. `make test` sets BRUIT_PROGRAM and PYTHONPATH to what it has built."""

import os
import shlex
import sys

import pytest

# In a sanitized build, only Python itself needs this. A browser would not start with it.
PRELOAD = os.environ.pop("LD_PRELOAD", "")


@pytest.fixture(scope="session")
def commands(tmp_path_factory):
    """A folder for PATH with `bruit`, and a `python` that can import it."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "bruit").symlink_to(os.path.abspath(os.environ["BRUIT_PROGRAM"]))
    python = folder / "python"
    python.write_text(
        f'#!/bin/sh\nLD_PRELOAD={shlex.quote(PRELOAD)} exec {shlex.quote(sys.executable)} "$@"\n'
    )
    python.chmod(0o755)
    return folder

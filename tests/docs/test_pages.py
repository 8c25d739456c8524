"""Runs the commands in the manual. CONTRIBUTING.md says how a block is marked."""

import os
import re
import shutil
import subprocess
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "CONTRIBUTING.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)")


class Block(NamedTuple):
    language: str
    mark: str
    text: str


def blocks_of(page):
    fenced = re.findall(r"^```(\w*) *(.*)\n((?s:.*?))^```$", (ROOT / page).read_text(), re.MULTILINE)
    return [Block(*parts) for parts in fenced]


def says_the_same(shown, printed):
    """Whether the words are equal, and the numbers within 1% or two of the last digit shown."""
    shown_parts, printed_parts = NUMBER.split(shown), NUMBER.split(printed)
    return [words.split() for words in shown_parts[::2]] == [
        words.split() for words in printed_parts[::2]
    ] and all(
        float(found)
        == pytest.approx(float(wanted), rel=0.01, abs=2 * 0.1 ** len(decimals) if decimals else 0)
        for wanted, found in zip(shown_parts[1::2], printed_parts[1::2], strict=True)
        for decimals in [wanted.partition(".")[2]]
    )


@pytest.mark.parametrize("page", [page for page in PAGES if any(block.mark for block in blocks_of(page))])
def test_marked_blocks_run(page, commands, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "build").symlink_to(commands)
    environment = os.environ | {"PATH": f"{commands}:{os.environ['PATH']}"}

    def run(command, script):
        done = subprocess.run(
            [*command, script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return (done.stdout + done.stderr).splitlines()

    printed = []
    python = ""
    for language, mark, text in blocks_of(page):
        if (language, mark) == ("sh", "run"):
            printed = run(["sh", "-ec"], text)
        elif (language, mark) == ("python", "run"):
            python += text
        elif mark == "output":
            for line in filter(str.strip, text.splitlines()):
                assert any(says_the_same(line, found) for found in printed), "\n".join(
                    [line, "not in:", *printed]
                )
        elif mark.startswith("file="):
            (tmp_path / mark.removeprefix("file=")).write_text(text)
        else:
            assert not mark, f"{language} {mark} is not a known mark"
    if python:
        run(["python", "-c"], python)


@cache
def help_of(program, command):
    return subprocess.run([program, command, "--help"], check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("page", PAGES)
def test_other_blocks_are_sound(page, commands):
    """Those that need a user's files or a GPU at least name commands and flags that exist."""
    for language, _, text in blocks_of(page):
        if language == "toml":
            tomllib.loads(text)
        lines = text.replace("\\\n", " ") if language == "sh" else ""
        for command, rest in re.findall(r"^(?:[^#\n]*[ /])?bruit ([a-z]+)([^#|;&\n]*)", lines, re.MULTILINE):
            usage = help_of(commands / "bruit", command)
            assert f"bruit {command} " in usage
            assert set(re.findall(r" (--[a-z-]+)", rest)) <= set(re.findall(r"--[a-z-]+", usage))

"""A case from a file, from text or from a dictionary."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from bruit import _core
from bruit._errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]


class Case:
    """A case of any model whose keys have been checked. Its keys never change.

    A copy, a pickle and `with_overrides` read the files that it names afresh.

    Overrides map dotted keys to values, as in `{"grid.spacing": "0.3 mm", "time.steps": 100}`.
    """

    def __init__(self, checked: _core.Case) -> None:
        if not isinstance(checked, _core.Case):
            raise TypeError("a Case comes from Case.load(), Case.parse() or Case.from_dict()")
        self._checked = checked

    @staticmethod
    def load(file: AnyPath, overrides: Mapping[str, Any] | None = None) -> "Case":
        """Reads a case file."""
        return Case(_core.Case.load(file, _settings(overrides or {})))

    @staticmethod
    def parse(
        text: str, overrides: Mapping[str, Any] | None = None, *, file: AnyPath = "case.toml"
    ) -> "Case":
        """Reads TOML as if `file` held it: paths are relative to its folder, and results named after it."""
        return _parse(text, file, _settings(overrides or {}))

    @staticmethod
    def from_dict(tables: Mapping[str, Any], *, file: AnyPath = "case.toml") -> "Case":
        """The same for a case file's tables as nested dictionaries. They may hold paths and NumPy arrays."""
        lines = [f"{_toml(key, key)} = {_toml(value, key)}\n" for key, value in tables.items()]
        return Case.parse("".join(lines), file=file)

    def with_overrides(self, overrides: Mapping[str, Any]) -> "Case":
        """A new case with these keys changed. A dictionary replaces a whole table."""
        return Case(self._checked.with_overrides(_settings(overrides)))

    @property
    def file(self) -> Path:
        return self._checked.file()

    def __repr__(self) -> str:
        return f"<bruit.Case {', '.join([str(self.file), *self._checked.overrides()])}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _parse, (self._checked.text(), self.file, self._checked.overrides())


def _parse(text: str, file: AnyPath, settings: list[str]) -> Case:
    return Case(_core.Case.parse(text, file, settings))


def _settings(overrides: Mapping[str, Any]) -> list[str]:
    return [f"{key}={_toml(value, key)}" for key, value in overrides.items()]


def _toml(value: object, key: str) -> str:
    """A value on one line. `key` is for messages."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str | os.PathLike):
        # JSON's escapes are TOML's, except that it leaves one control character as it is.
        return json.dumps(os.fspath(value), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, bool | int | float):
        return str(value).lower()
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(_toml(item, key) for item in value)}]"
    if isinstance(value, Mapping):
        entries = (
            f"{_toml(str(name), key)} = {_toml(item, f'{key}.{name}')}" for name, item in value.items()
        )
        return f"{{{', '.join(entries)}}}"
    raise InputError(
        f"{key}: a case cannot hold {value!r}; give text, a number, a path, a list or a dictionary"
    )

"""OpenFOAM's dictionaries and surfaces as text."""

from pathlib import Path
from typing import Any

import numpy as np

from foam.vessel import Array

Entries = dict[str, Any]  # an OpenFOAM dictionary


def foam_text(value: object) -> str:
    if isinstance(value, dict):
        return "{\n" + entries_text(value) + "}"
    if isinstance(value, list | tuple | np.ndarray):
        return "(" + " ".join(map(foam_text, value)) + ")"
    return str(value).lower() if isinstance(value, bool) else str(value)


def entries_text(entries: Entries) -> str:
    return "".join(
        f"{key} {foam_text(value)}{'' if isinstance(value, dict) else ';'}\n"
        for key, value in entries.items()
    )


def write_entries(path: Path, entries: Entries, kind: str = "dictionary") -> None:
    header = {"version": 2.0, "format": "ascii", "class": kind, "object": path.name}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(entries_text({"FoamFile": header, **entries}))


def write_obj(path: Path, element: str, groups: dict[str, Array]) -> None:
    """The corners of all groups' elements are merged where they are equal."""
    corners = np.concatenate(list(groups.values()))
    points, numbers = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    rows = iter((numbers.reshape(len(corners), -1) + 1).tolist())
    lines = [f"v {x:.10g} {y:.10g} {z:.10g}" for x, y, z in points]
    for name, group in groups.items():
        lines += [f"g {name}", *(" ".join([element, *map(str, next(rows))]) for _ in group)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")

"""The rules of docs/architecture.md that the build does not enforce."""

import graphlib
import re
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"


def includes():
    files = [file for file in SOURCE.rglob("*") if file.suffix in {".cpp", ".hpp", ".cu", ".cuh"}]
    return {
        file.relative_to(SOURCE): {Path(name) for name in re.findall(r'#include "(.+)"', file.read_text())}
        for file in files
    }


def test_no_includes_run_in_a_circle_between_folders():
    uses = {}
    for file, names in includes().items():
        uses.setdefault(file.parent, set()).update({name.parent for name in names} - {file.parent})
    order = list(graphlib.TopologicalSorter(uses).static_order())
    assert order.index(Path("core")) < order.index(Path("run")) < order.index(Path("models/vessel"))


def test_monitors_do_not_name_the_grid():
    monitors = [file for file in SOURCE.rglob("*.hpp") if ": public Monitor" in file.read_text()]
    assert len(monitors) >= 7
    for header in monitors:
        text = "".join(file.read_text() for file in header.parent.glob(header.stem + ".?pp"))
        assert not re.search(r"\b(Voxels|GridFlow|NodeId|lbm::Solver)\b", text), header

#!/usr/bin/env python3
"""Times OpenFOAM and Bruit on one core each, until the drops and wall shear of a steady vessel are within 5%.

OpenFOAM solves a series of meshes, of which the finest is the truth. Its time is that of the cheapest
mesh that is near enough, with meshing, and with only the iterations that hindsight shows to be needed.
Bruit's is that of a whole run on default settings. Both are in CPU seconds.

Needs numpy, vtk, and OpenFOAM 2412: `micromamba create -p FOLDER -c conda-forge openfoam=2412`.
"""

import argparse
import json
import shutil
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from foam.runs import SHEAR, Figures, OpenFoam, Solution, children_seconds, differences, largest_difference
from foam.vessel import Bruit, read_vessel

CASES = Path(__file__).parent.parent / "validation" / "vessels"
# Each mesh is named by its cells across a branch, without the wall layers.
MESHES = {"aneurysm_aneumo": (8, 11, 16, 22, 27, 32, 45, 64), "coronary_tree": (4, 5, 6, 7, 8, 11, 16)}
TOLERANCE = 0.05


def place_case(name: str, data: Path, folder: Path) -> Path:
    """Copies a case to where its relative path finds the surface."""
    folder.mkdir(parents=True, exist_ok=True)
    case = Path(shutil.copy(CASES / f"{name}.toml", folder))
    model = Path(tomllib.loads(case.read_text())["geometry"]["surface"]).parts[0]
    (folder / model).unlink(missing_ok=True)
    (folder / model).symlink_to((data / "vessels" / model).resolve())
    return case


def openfoam_series(bruit: Bruit, prefix: Path | None, meshes: Sequence[int]) -> list[Solution]:
    """Solves the meshes whose results are not yet kept beside the case."""
    folder = bruit.case.parent
    case = tomllib.loads(bruit.case.read_text())
    vessel = None
    series = []
    for across in sorted(meshes):
        path = folder / f"openfoam_{across}.json"
        kept = json.loads(path.read_text()) if path.exists() else {}
        if kept.get("case") != case:
            if prefix is None:
                raise SystemExit(f"{path} is missing or is for another case; give --openfoam")
            print(f"Solving {bruit.case.stem} with {across} cells across", file=sys.stderr)
            vessel = vessel or read_vessel(bruit, folder / "geometry")
            solution = OpenFoam(prefix.resolve(), path.with_suffix("")).solve(vessel, across)
            kept = {"case": case, "solution": asdict(solution)}
            path.write_text(json.dumps(kept, indent=2) + "\n")
        series.append(Solution(**kept["solution"]))
    return series


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def figure_cells(figures: Figures, truth: Figures) -> list[str]:
    return [f"{figures[name]:.4g} ({part:+.1%})" for name, part in differences(figures, truth).items()]


def print_series(series: list[Solution]) -> None:
    truth = series[-1].figures
    headings = ["code", "cells or nodes", "iterations or steps", "meshing, s", "in all, s"]
    headings += [f"{name}, Pa" if name == SHEAR else f"drop to {name}, Pa" for name in truth]
    print_row(*headings)
    print("|---" * len(headings) + "|")
    for mesh in series:
        costs = (f"{mesh.cells:,}", mesh.iterations, f"{mesh.meshing_s:.1f}", f"{mesh.seconds:.1f}")
        print_row(f"OpenFOAM, {mesh.across} across", *costs, *figure_cells(mesh.figures, truth))


def compare(bruit: Bruit, series: list[Solution], with_bruit: bool) -> bool:
    """Whether Bruit agrees with the finest mesh, in at most twice the time of the cheapest that does."""
    truth = series[-1].figures
    near = (mesh for mesh in series if largest_difference(mesh.figures, truth) <= TOLERANCE)
    rival = min(near, key=lambda mesh: mesh.seconds)
    verdict = f"\nOpenFOAM is within {TOLERANCE:.0%} in {rival.seconds:.1f} s, on {rival.cells:,} cells."
    print(f"\n{bruit.case.stem}\n")
    print_series(series)
    if not with_bruit:
        print(verdict)
        return True

    start = children_seconds()
    summary = bruit.run(bruit.case.parent / "bruit")
    seconds = children_seconds() - start
    figures = {name: drop["mean_pa"] for name, drop in summary["pressure_drops"].items()}
    figures[SHEAR] = summary["wall"]["tawss_pa"]["mean"]
    costs = (f"{summary['grid']['fluid_nodes']:,}", f"{summary['grid']['steps']:,}", "", f"{seconds:.1f}")
    print_row(f"Bruit, {summary['status']}", *costs, *figure_cells(figures, truth))
    difference, ratio = largest_difference(figures, truth), seconds / rival.seconds
    print(f"{verdict} Bruit is within {difference:.1%} in {seconds:.1f} s, or {ratio:.2f} times that.")
    return summary["status"] == "converged" and difference <= TOLERANCE and ratio <= 2


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("bruit", help="the program to compare with")
    parser.add_argument("data", type=Path, help="the folder that holds vessels/")
    parser.add_argument("work", type=Path, help="a folder that keeps OpenFOAM's results for later runs")
    parser.add_argument("--openfoam", type=Path, help="its conda environment; not needed for kept results")
    parser.add_argument("--case", choices=MESHES, action="append", help="by default both")
    parser.add_argument("--across", type=int, nargs="+", help="other meshes, by their cells across a branch")
    parser.add_argument("--only-openfoam", action="store_true", help="do not time Bruit")
    arguments = parser.parse_args()

    passed = True
    for name in arguments.case or MESHES:
        bruit = Bruit(arguments.bruit, place_case(name, arguments.data, arguments.work.resolve() / name))
        series = openfoam_series(bruit, arguments.openfoam, arguments.across or MESHES[name])
        passed &= compare(bruit, series, not arguments.only_openfoam)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

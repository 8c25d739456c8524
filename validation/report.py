"""Runs `bruit validate`, and puts its table and plots into docs/validation.md.

Usage: report.py BRUIT [ARGUMENT]..., where the arguments go to `bruit validate`. Needs matplotlib.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.4g}"


def table(results: dict[str, Any]) -> str:
    rows = [
        f"Measured on: {results['device']}.",
        "",
        "| Check | Value | Reference | Tolerance | |",
        "|---|---|---|---|---|",
    ]
    for check in results["checks"]:
        least = check["reference"] - check["tolerance"]
        tolerance = f"at least {number(least)}" if check["at_least"] else number(check["tolerance"])
        verdict = "ok" if check["passed"] else "**failed**"
        cells = [check["name"], number(check["value"]), number(check["reference"]), tolerance, verdict]
        rows.append(f"| {' | '.join(cells)} |")
    rows += ["", "| Reported without a limit | Value |", "|---|---|"]
    rows += [f"| {item['name']} | {number(item['value'])} |" for item in results["reported"]]
    return "\n".join(rows)


def draw(curves: list[dict[str, Any]], file: Path) -> None:
    titles = list(dict.fromkeys(curve["plot"] for curve in curves))
    rows = (len(titles) + 1) // 2
    figure = Figure(figsize=(11, 3.2 * rows), layout="constrained")
    for index, title in enumerate(titles):
        axes = figure.add_subplot(rows, 2, index + 1, title=title)
        axes.locator_params(axis="x", nbins=5)
        labelled = False
        for curve in (curve for curve in curves if curve["plot"] == title):
            if curve["is_reference"]:
                axes.plot(
                    curve["x"], curve["y"], "k.", markersize=4, label=None if labelled else curve["label"]
                )
                labelled = True
            else:
                axes.plot(curve["x"], curve["y"], linewidth=1.2, label=curve["label"])
        axes.legend(fontsize="small")
    figure.savefig(file, dpi=80)


def main() -> int:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    run = subprocess.run(
        [sys.argv[1], "validate", "--json", *sys.argv[2:]], stdout=subprocess.PIPE, check=False
    )
    if not run.stdout:
        return run.returncode
    results = json.loads(run.stdout)
    page = DOCS / "validation.md"
    between_marks = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- end -->)", re.DOTALL)
    page.write_text(between_marks.sub(lambda _: table(results) + "\n", page.read_text()))
    draw(results["curves"], DOCS / "validation.png")
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())

"""Runs vessels on default settings, and prints how their error bars cover the truth. Sized for a GPU.

The truth is an exact value, or else a run of at least 8 times the work. DATA holds `vessels` and `images`.
Finished runs are kept in FOLDER, so a second call goes on where the first stopped.
"""

import argparse
import json
import math
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Key = tuple[str, ...]
Summary = dict[str, Any]

HERE = Path(__file__).parent
FINER = 8**0.25
SHEAR: Key = ("wall", "tawss_pa", "mean")
VISCOSITY = 0.004
TILT = [k / math.sqrt(14) for k in (1, 2, 3)]


@dataclass
class Case:
    text: str
    exact: dict[Key, float] = field(default_factory=dict)


def tube(name: str, places: list[float], radii: list[float], along: list[float]) -> str:
    points = [[place * part for part in along] for place in places]
    return (
        f'geometry.unit = "mm"\ngeometry.tubes.{name} = {{ points = {points}, curve = "straight", '
        f"radius = {json.dumps([f'{radius} mm' for radius in radii])} }}\n"
    )


def pipe(length: float, radius: float, flow: float) -> Case:
    """Sizes are in mm, and the flow in mL/s."""
    shear = 4 * VISCOSITY * flow / (math.pi * radius**3) * 1e3
    text = tube("pipe", [0, length], [radius] * 2, TILT)
    text += f'inlets.pipe_start.flow = "{flow} mL/s"\noutlets.pipe_end.pressure = "0 Pa"\n'
    return Case(text, {SHEAR: shear, ("pressure_drops", "pipe_end", "mean_pa"): 2 * shear * length / radius})


def sloshing() -> Case:
    times = [k / 64 for k in range(65)]
    values = [round(100 * math.sin(2 * math.pi * time), 6) for time in times]
    text = tube("pipe", [0, 50], [10, 10], TILT) + 'outlets.pipe_end.pressure = "80 mmHg"\n'
    text += f'inlets.pipe_start.flow = {{ times = {times}, values = {values}, unit = "mL/s" }}\n'
    return Case(text + 'inlets.pipe_start.profile = "womersley"\n', {SHEAR: 1.135})


def thin_branch() -> Case:
    return Case("""geometry.unit = "mm"
geometry.tubes.aorta = { points = [[0, 0, 0], [0, 0, 200]], radius = "12.5 mm" }
geometry.tubes.side = { points = [[0, 0, 100], [30, 7, 110]], radius = "0.75 mm" }
inlets.aorta_start.flow = "5 L/min"
outlets.aorta_end.resistance = "1.1 mmHg*s/mL"
outlets.side.resistance = "100 mmHg*s/mL"
""")


def varghese() -> Case:
    places = [-30, *(k / 2 for k in range(-20, 21)), 160]
    radii = [5 - 1.25 * (1 + math.cos(math.pi * min(abs(place) / 10, 1))) for place in places]
    text = tube("pipe", places, radii, [0, 0, 1])
    return Case(text + 'inlets.pipe_start.flow = "14.819 mL/s"\noutlets.pipe_end.pressure = "0 Pa"\n')


def fda(reynolds: int, is_reversed: bool = False) -> Case:
    first, last = (-125, 50) if is_reversed else (-95, 95)
    inlet, outlet = ("end", "start") if is_reversed else ("start", "end")
    text = tube("nozzle", [first, -62.685, -40, 0, 0.001, last], [6, 6, 2, 2, 6, 6], [0, 0, 1])
    text += f'inlets.nozzle_{inlet}.flow = "{5.20624 * reynolds / 500} mL/s"\n'
    text += f'outlets.nozzle_{outlet}.pressure = "0 Pa"\n'
    text += 'fluid = { density = "1056 kg/m^3", viscosity = "3.5 cP" }\n'
    text += "sections = { narrow_tap.at = [0, 0, -90.32], wide_tap.at = [0, 0, 32] }\n"
    taps = ("wide_tap", "narrow_tap") if is_reversed else ("narrow_tap", "wide_tap")
    return Case(text + f'drops.taps = {{ from = "{taps[0]}", to = "{taps[1]}" }}\n')


def all_cases() -> dict[str, Case]:
    return {
        "wide_pipe": pipe(100, 12.5, 83.33),
        "long_pipe": pipe(400, 10, 83.33),
        "thin_pipe": pipe(20, 0.75, 0.9),
        "sloshing": sloshing(),
        "thin_branch": thin_branch(),
        "varghese": varghese(),
        **{f"fda_{reynolds}": fda(reynolds) for reynolds in (2000, 3500, 6500)},
        "fda_3500_reversed": fda(3500, is_reversed=True),
        **{path.stem: Case(path.read_text()) for path in sorted((HERE / "vessels").glob("*.toml"))},
    }


def judged(summary: Summary) -> Iterator[list[Key]]:
    """The figures that must be within the tolerance, by their kinds."""
    outlets = list(summary["pressure_drops"])
    drops = [
        (table, name, "mean_pa") for table in ("pressure_drops", "drops") for name in summary.get(table, ())
    ]
    yield [*drops]
    yield [("openings", name, "flow_m3_s", "mean") for name in outlets if len(outlets) > 1]
    yield [SHEAR]


def value_at(tree: Summary, key: Key) -> float:
    return float(tree[key[0]]) if len(key) == 1 else value_at(tree[key[0]], key[1:])


@dataclass
class Runner:
    command: list[str]
    folder: Path

    def start(self, name: str, *more: str) -> subprocess.Popen[bytes]:
        with (self.folder / f"{name}.log").open("a") as log:
            arguments = [*self.command, f"{name}.toml", "--set=output.fields=none", *more]
            return subprocess.Popen(arguments, cwd=self.folder, stdout=log, stderr=log)

    def latest(self, name: str) -> Summary:
        path = self.folder / f"{name}.out" / "summary.json"
        return dict(json.loads(path.read_text())) if path.exists() else {}

    def default(self, name: str, case: Case) -> Summary:
        kept = self.folder / f"{name}.json"
        if not kept.exists():
            (self.folder / f"{name}.toml").write_text(case.text)
            began = time.monotonic()
            status = self.start(name).wait()
            kept.write_text(json.dumps({**self.latest(name), "exit": status, "s": time.monotonic() - began}))
        return dict(json.loads(kept.read_text()))

    def truth(self, name: str, found: Summary) -> Summary:
        """Goes on up the ladder, or solves one uniform grid. It is empty if that was not fine enough."""
        spacing = found["grid"]["spacing_m"] / FINER

        def is_done() -> bool:
            latest = self.latest(name)
            has_ended = latest.get("uncertainty") or latest.get("status") == "converged"
            return bool(has_ended and latest["grid"]["spacing_m"] <= 1.001 * spacing)

        if not is_done():
            is_uniform = len(found["grid"]["levels"]) == 1
            finer = (
                [f"--set=grid.spacing={spacing} m"]
                if is_uniform
                else ["--set=grid.tolerance=0.01", "--resume"]
            )
            process = self.start(name, *finer)
            while process.poll() is None and not is_done():
                time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            process.wait()
        return self.latest(name) if is_done() else {}


def compare(found: Summary, truths: dict[Key, float]) -> list[tuple[float, float]]:
    """Each figure's error and bar, over the largest figure of its kind."""
    pairs = []
    for keys in judged(found):
        size = max((abs(value_at(found, key)) for key in keys), default=0)
        for key in filter(truths.__contains__, keys):
            error = abs(value_at(found, key) - truths[key])
            pairs.append((error / size, value_at(found["uncertainty"], key) / size))
    return pairs


def main() -> None:
    cases = all_cases()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bruit", type=Path)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--case", action="append", choices=cases, help="run only these")
    parser.add_argument("--no-truth", action="store_true", help="leave out the finer runs")
    parser.add_argument("--flags", default="", help="for `bruit run`, such as '--device cpu'")
    parser.add_argument("--limit", default="30 min", help="the wall time of each run")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for source in [*arguments.data.glob("vessels/*"), *arguments.data.glob("images/*")]:
        if not (arguments.folder / source.name).exists():
            (arguments.folder / source.name).symlink_to(source.resolve())
    flags = [*arguments.flags.split(), f"--set=time.wall_limit={arguments.limit}"]
    runner = Runner([str(arguments.bruit.resolve()), "run", *flags], arguments.folder)

    print("| Case | Status | Time, s | Grids | Levels | Finest, mm | Largest bar | Largest error | Covered |")
    print("|" + "---|" * 9)
    everything = []
    for name in arguments.case or cases:
        found = runner.default(name, cases[name])
        row = [name, found["exit"], f"{found['s']:.0f}"]
        if found.get("uncertainty"):
            grid = found["grid"]
            row += [len(grid["coarser"]) + 1, len(grid["levels"]), f"{grid['spacing_m'] * 1e3:.3g}"]
            row.append(f"{grid['error']:.1%}")
            truths = cases[name].exact
            if not (truths or arguments.no_truth or found["exit"]) and (finer := runner.truth(name, found)):
                truths = {key: value_at(finer, key) for keys in judged(found) for key in keys}
            if pairs := compare(found, truths):
                covered = sum(error <= bar for error, bar in pairs)
                row += [f"{max(pairs)[0]:.1%}", f"{covered} of {len(pairs)}"]
                everything += pairs
        print("|", " | ".join(map(str, row + [""] * (9 - len(row)))), "|", flush=True)
    if everything:
        errors, bars = zip(*everything, strict=True)
        covered = sum(error <= bar for error, bar in everything)
        print(f"\nThe bars cover {covered} of {len(everything)} figures.")
        print(f"Median bar {statistics.median(bars):.2%}, and error {statistics.median(errors):.2%}.")


if __name__ == "__main__":
    main()

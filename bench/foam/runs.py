"""Runs OpenFOAM on one mesh, and reads its figures and times."""

import os
import re
import resource
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from foam.meshing import write_meshing
from foam.solving import write_fields, write_solving
from foam.vessel import Vessel

Figures = dict[str, float]  # in Pa: the drop to each outlet, and the mean wall shear
SHEAR = "wall shear"
STEADY = 0.001  # The solver is stopped when five readings in a row are this close.
SETTLED = 0.005  # Its time counts until the figures stay this close to their last values.


@dataclass(frozen=True)
class Reading:
    iteration: int
    seconds: float
    figures: Figures


@dataclass(frozen=True)
class Solution:
    across: int
    cells: int
    meshing_s: float
    solving_s: float
    iterations: int
    figures: Figures

    @property
    def seconds(self) -> float:
        return self.meshing_s + self.solving_s


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def differences(figures: Figures, truth: Figures) -> Figures:
    return {name: figures[name] / value - 1 for name, value in truth.items()}


def largest_difference(figures: Figures, truth: Figures) -> float:
    return max(map(abs, differences(figures, truth).values()))


def parse_readings(vessel: Vessel, log: Iterable[str]) -> Iterator[Reading]:
    iteration, seconds, monitor = 0, 0.0, ""
    means: dict[str, float] = {}
    for line in log:
        if match := re.match(r"Time = (\d+)", line):
            iteration = int(match[1])
        elif match := re.match(r"ExecutionTime = (\S+)", line):
            seconds = float(match[1])
        elif match := re.match(r"surfaceFieldValue (\S+) write", line):
            monitor = match[1]
        elif match := re.match(r"\s*areaAverage.* = (\S+)", line):
            means[monitor] = vessel.density * float(match[1])
            if monitor == "wall":
                drops = {out.name: means[vessel.inlet.name] - means[out.name] for out in vessel.outlets}
                yield Reading(iteration, seconds, {**drops, SHEAR: means["wall"]})


def are_near(readings: Sequence[Reading], limit: float) -> bool:
    return all(largest_difference(reading.figures, readings[-1].figures) < limit for reading in readings)


@dataclass(frozen=True)
class OpenFoam:
    prefix: Path
    folder: Path  # of one mesh

    def start(self, tool: str, *options: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.prefix / "bin" / tool, *options],
            cwd=self.folder,
            env={**os.environ, "WM_PROJECT_DIR": str(self.prefix), "PWD": str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def lines(self, process: subprocess.Popen[str], tool: str) -> Iterator[str]:
        assert process.stdout is not None
        path = self.folder / f"{tool}.log"
        with path.open("w", buffering=1) as log:
            for line in process.stdout:
                log.write(line)
                yield line
        if process.wait() != 0:
            raise SystemExit(f"{tool} failed; see {path}")

    def run(self, tool: str, *options: str) -> str:
        with self.start(tool, *options) as process:
            return "".join(self.lines(process, tool))

    def iterate(self, vessel: Vessel) -> list[Reading]:
        readings: list[Reading] = []
        with self.start("simpleFoam") as process:
            for reading in parse_readings(vessel, self.lines(process, "simpleFoam")):
                readings.append(reading)
                if len(readings) >= 5 and are_near(readings[-5:], STEADY):
                    process.terminate()
                    return readings
        raise SystemExit(f"simpleFoam did not settle in {self.folder}")

    def solve(self, vessel: Vessel, across: int) -> Solution:
        if self.folder.exists():
            shutil.rmtree(self.folder)
        write_meshing(vessel, across, self.folder)
        write_solving(vessel, self.folder)
        start = children_seconds()
        self.run("blockMesh")
        self.run("snappyHexMesh", "-overwrite")
        cells = re.findall(r"Mesh .*size: (\d+)", self.run("renumberMesh", "-overwrite"))
        meshing = children_seconds() - start
        self.run("topoSet")
        write_fields(vessel, self.folder)
        readings = self.iterate(vessel)
        enough = next(reading for k, reading in enumerate(readings) if are_near(readings[k:], SETTLED))
        return Solution(
            across, int(cells[0]), meshing, enough.seconds, enough.iteration, readings[-1].figures
        )

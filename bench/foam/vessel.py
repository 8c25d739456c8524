"""A vessel's wall, openings and fluid, as Bruit reads them from a case."""

import json
import math
import subprocess
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import vtk
from numpy.typing import NDArray
from vtk.util.numpy_support import vtk_to_numpy

Array = NDArray[Any]
EXTENSION = 2  # diameters
UNITS = {"cm": 1e-2, "mm": 1e-3, "kg/m^3": 1, "cP": 1e-3, "mL/s": 1e-6, "Pa": 1, "mmHg": 133.322387415}


@dataclass(frozen=True)
class Opening:
    name: str
    centre: Array
    normal: Array  # outward
    area: float
    rim: Array  # [edge, end, axis]
    rule: dict[str, Any]  # its table in the case

    @property
    def radius(self) -> float:
        return math.sqrt(self.area / math.pi)

    @property
    def cap(self) -> Array:
        hub = np.broadcast_to(self.centre, (len(self.rim), 1, 3))
        return np.concatenate([self.rim[:, ::-1], hub], axis=1)

    def drawn_out(self) -> tuple[Array, "Opening"]:
        """The triangles of a straight extension, and the opening at its far end."""
        shift = EXTENSION * 2 * self.radius * self.normal
        far = replace(self, centre=self.centre + shift, rim=self.rim + shift)
        quads = np.concatenate([self.rim[:, ::-1], far.rim], axis=1)
        return quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3), far


@dataclass(frozen=True)
class Vessel:
    wall: Array  # [triangle, corner, axis]
    widths: Array  # of the lumen at each triangle
    inlet: Opening
    outlets: list[Opening]
    density: float
    viscosity: float

    @property
    def openings(self) -> list[Opening]:
        return [self.inlet, *self.outlets]

    @property
    def flow(self) -> float:
        return quantity(self.inlet.rule["flow"])

    @property
    def has_plug(self) -> bool:
        return bool(self.inlet.rule["profile"] == "plug")

    @property
    def is_drawn_out(self) -> bool:
        """Bruit lets the pressure vary over an outlet and holds only its mean, which takes an extension here.
        Among several outlets, extensions would change the shares of the flow."""
        return len(self.outlets) == 1


def quantity(text: str) -> float:
    number, unit = text.split()
    return float(number) * UNITS[unit]


@dataclass(frozen=True)
class Bruit:
    program: str
    case: Path  # beside a link to its data

    def openings(self) -> list[dict[str, Any]]:
        report = subprocess.check_output([self.program, "inspect", self.case, "--json"])
        return list(json.loads(report)["openings"])

    def run(self, out: Path, *settings: str) -> dict[str, Any]:
        options = ["--device=cpu", "--threads=1", f"--out={out}", *(f"--set={item}" for item in settings)]
        result = subprocess.run([self.program, "run", self.case, *options], capture_output=True, text=True)
        if result.returncode not in (0, 6):
            raise SystemExit(result.stderr)
        return dict(json.loads((out / "summary.json").read_text()))


def area_vectors(triangles: Array) -> Array:
    doubled: Array = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return doubled / 2


def free_edges(triangles: Array) -> Array:
    edges = triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)
    _, first, counts = np.unique(np.sort(edges), axis=0, return_index=True, return_counts=True)
    free: Array = edges[first[counts == 1]]
    return free


def lumen_widths(surface: vtk.vtkPolyData, wall: Array) -> Array:
    """From each triangle straight across to the opposite wall. Infinite where that way leads out."""
    locator = vtk.vtkStaticCellLocator()
    locator.SetDataSet(surface)
    locator.BuildLocator()
    reach = surface.GetLength()
    outward = area_vectors(wall)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    starts = wall.mean(axis=1) - 1e-5 * reach * outward
    part, unused = vtk.reference(0.0), vtk.reference(0)
    widths = np.full(len(wall), np.inf)
    for k, (start, end) in enumerate(zip(starts.tolist(), (starts - reach * outward).tolist(), strict=True)):
        if locator.IntersectWithLine(start, end, 0, part, [0.0] * 3, [0.0] * 3, unused):
            widths[k] = part.get() * reach
    return widths


def read_vessel(bruit: Bruit, folder: Path) -> Vessel:
    """One step of Bruit gives the wall after the case's cuts, and the case with its defaults."""
    bruit.run(folder, "time.steps=1", "grid.spacing=0.3 mm", "output.report=false", "output.fields=none")
    case = tomllib.loads((folder / "resolved.toml").read_text())
    unit = UNITS[case["geometry"]["unit"]]
    reader = vtk.vtkXMLPolyDataReader()
    reader.SetFileName(str(folder / "wall.vtp"))
    reader.Update()
    surface = reader.GetOutput()
    points = np.array(vtk_to_numpy(surface.GetPoints().GetData()), dtype=np.float64)
    triangles = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)

    found = bruit.openings()
    centres = np.array([opening["centre_m"] for opening in found])
    edges = unit * points[free_edges(triangles)]
    owners = np.linalg.norm(edges[:, :1] - centres, axis=2).argmin(axis=1)

    def opening(name: str, rule: dict[str, Any]) -> Opening:
        if "at" in rule:
            k = int(np.linalg.norm(centres - unit * np.array(rule["at"]), axis=1).argmin())
        else:
            k = [other["name"] for other in found].index(name)
        normal = np.array(found[k]["normal"])
        return Opening(name, centres[k], normal, found[k]["area_m2"], edges[owners == k], rule)

    (inlet,) = (opening(*item) for item in case["inlets"].items())
    return Vessel(
        wall=unit * points[triangles],
        widths=unit * lumen_widths(surface, points[triangles]),
        inlet=inlet,
        outlets=[opening(*item) for item in case["outlets"].items()],
        density=quantity(case["fluid"]["density"]),
        viscosity=quantity(case["fluid"]["viscosity"]),
    )

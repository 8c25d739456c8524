#!/usr/bin/env python3
"""Times OpenFOAM and Bruit on one core each, until the drops and wall shear of a steady vessel are within 5%.

OpenFOAM solves a series of meshes, of which the finest is the truth. Its time is that of the cheapest
mesh that is near enough, with meshing, and with only the iterations that hindsight shows to be needed.
Bruit's is that of a whole run on default settings. Both are in CPU seconds.

Needs numpy, vtk, and OpenFOAM 2412: `micromamba create -p FOLDER -c conda-forge openfoam=2412`.
"""

import argparse
import json
import math
import os
import re
import resource
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import vtk
from numpy.typing import NDArray
from vtk.util.numpy_support import vtk_to_numpy

Array = NDArray[Any]
Entries = dict[str, Any]  # an OpenFOAM dictionary
Figures = dict[str, float]  # in Pa: the drop to each outlet, and the mean wall shear

CASES = Path(__file__).parent.parent / "validation" / "vessels"
# Each mesh is named by its cells across a branch, without the wall layers.
MESHES = {"aneurysm_aneumo": (8, 11, 16, 22, 27, 32, 45, 64), "coronary_tree": (4, 5, 6, 7, 8, 11, 16)}
SHEAR = "wall shear"
TOLERANCE = 0.05

WALLS = '"(wall_.*|extension)"'
EXTENSION = 2  # diameters
LAYERS = 3
BULK_LEVEL = 2  # The background is this much coarser than the lumen, which fills little of its box.
RELAXATION = 0.95
READ_EVERY = 5  # iterations
MOST_ITERATIONS = 1000
STEADY = 0.001  # The solver is stopped when five readings in a row are this close.
SETTLED = 0.005  # Its time counts until the figures stay this close to their last values.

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


def quantity(text: str) -> float:
    number, unit = text.split()
    return float(number) * UNITS[unit]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def differences(figures: Figures, truth: Figures) -> Figures:
    return {name: figures[name] / value - 1 for name, value in truth.items()}


def largest_difference(figures: Figures, truth: Figures) -> float:
    return max(map(abs, differences(figures, truth).values()))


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


def place_case(name: str, data: Path, folder: Path) -> Path:
    """Copies a case to where its relative path finds the surface."""
    folder.mkdir(parents=True, exist_ok=True)
    case = Path(shutil.copy(CASES / f"{name}.toml", folder))
    model = Path(tomllib.loads(case.read_text())["geometry"]["surface"]).parts[0]
    (folder / model).unlink(missing_ok=True)
    (folder / model).symlink_to((data / "vessels" / model).resolve())
    return case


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


def background(triangles: Array, spacing: float) -> Entries:
    low = triangles.min(axis=(0, 1)) - 0.3 * spacing
    counts = np.ceil((triangles.max(axis=(0, 1)) - low) / spacing + 0.3).astype(int)
    corners = [(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
    return {
        "vertices": low + spacing * counts * np.array(corners),
        "blocks": ["hex", list(range(8)), counts, "simpleGrading", (1, 1, 1)],
    }


def snappy(vessel: Vessel, levels: dict[str, int]) -> Entries:
    """`levels` has the refinement of each patch."""
    return {
        "castellatedMesh": True,
        "snap": True,
        "addLayers": True,
        "mergeTolerance": 1e-6,
        "geometry": {
            "vessel.obj": {
                "type": "triSurfaceMesh",
                "name": "vessel",
                "regions": {name: {"name": name} for name in levels},
            }
        },
        "castellatedMeshControls": {
            "locationInMesh": vessel.inlet.centre - 0.7 * vessel.inlet.radius * vessel.inlet.normal,
            "features": [{"file": '"rims.obj"', "level": 0}],
            "refinementSurfaces": {
                "vessel": {
                    "level": (BULK_LEVEL, BULK_LEVEL),
                    "regions": {
                        name: {
                            "level": (level, level),
                            "patchInfo": {"type": "wall" if re.match(WALLS.strip('"'), name) else "patch"},
                        }
                        for name, level in levels.items()
                    },
                }
            },
            "refinementRegions": {"vessel": {"mode": "inside", "levels": [(1, BULK_LEVEL)]}},
            "nCellsBetweenLevels": 2,
            "resolveFeatureAngle": 60,
            "minRefinementCells": 0,
            "maxLocalCells": 20_000_000,
            "maxGlobalCells": 20_000_000,
            "allowFreeStandingZoneFaces": False,
        },
        "snapControls": {
            "tolerance": 2,
            "nSmoothPatch": 2,
            "nSolveIter": 15,
            "nRelaxIter": 4,
            "nFeatureSnapIter": 4,
            "explicitFeatureSnap": True,
            "implicitFeatureSnap": False,
        },
        "addLayersControls": {
            "layers": {WALLS: {"nSurfaceLayers": LAYERS}},
            "relativeSizes": True,
            "finalLayerThickness": 0.4,
            "expansionRatio": 1.4,
            "minThickness": 0.05,
            "featureAngle": 150,
            "slipFeatureAngle": 30,
            "minMedialAxisAngle": 90,
            "maxThicknessToMedialRatio": 0.5,
            "maxFaceThicknessRatio": 0.6,
            "nGrow": 0,
            "nBufferCellsNoExtrude": 0,
            "nSmoothSurfaceNormals": 1,
            "nSmoothNormals": 2,
            "nSmoothThickness": 4,
            "nRelaxIter": 4,
            "nLayerIter": 10,
        },
        "meshQualityControls": {
            "#includeEtc": '"caseDicts/meshQualityDict"',
            # The limits with a dimension would reject every cell of a small vessel in metres.
            "minVol": 1e-30,
            "minTetQuality": -1e30,
            "nSmoothScale": 4,
            "errorReduction": 0.7,
        },
    }


def write_meshing(vessel: Vessel, across: int, folder: Path) -> None:
    """Cells are halved wherever the lumen is, so that every branch has about `across` of them."""
    areas = np.linalg.norm(area_vectors(vessel.wall), axis=1)
    order = np.argsort(vessel.widths)
    usual = vessel.widths[order][np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2)]
    narrowest = min(2 * opening.radius for opening in vessel.openings)

    def level_of(width: Array | float) -> Array:
        halvings = np.log2(usual / np.clip(width, min(narrowest, usual), usual))
        level: Array = BULK_LEVEL + np.round(halvings).astype(int)
        return level

    wall_levels = level_of(vessel.widths)
    levels = {f"wall_{level}": int(level) for level in np.unique(wall_levels)}
    patches = {name: vessel.wall[wall_levels == level] for name, level in levels.items()}
    openings = vessel.openings
    if vessel.is_drawn_out:
        patches["extension"], openings[-1] = openings[-1].drawn_out()
        levels["extension"] = int(level_of(2 * openings[-1].radius))
    for opening in openings:
        levels[opening.name] = int(level_of(2 * opening.radius))
        patches[opening.name] = opening.cap
    surfaces = folder / "constant" / "triSurface"
    write_obj(surfaces / "vessel.obj", "f", patches)
    write_obj(surfaces / "rims.obj", "l", {opening.name: opening.rim for opening in openings})
    box = background(np.concatenate(list(patches.values())), 2**BULK_LEVEL * usual / across)
    write_entries(folder / "system" / "blockMeshDict", box)
    write_entries(folder / "system" / "snappyHexMeshDict", snappy(vessel, levels))


def inlet_velocity(vessel: Vessel) -> Entries:
    """A plug, or the developed flow of the ellipse that has the cap's second moments."""
    inlet = vessel.inlet

    def vector(value: Array) -> str:
        return "vector({:.10g}, {:.10g}, {:.10g})".format(*value)

    corners = inlet.cap - inlet.centre
    areas = np.abs(area_vectors(corners) @ inlet.normal) / inlet.area
    terms = np.concatenate([corners, corners.sum(axis=1, keepdims=True)], axis=1)
    variances, axes = np.linalg.eigh(np.einsum("t,tki,tkj->ij", areas / 12, terms, terms))
    x, y = (
        f"((pos() - {vector(inlet.centre)}) & {vector(axes[:, k] / (2 * math.sqrt(variances[k])))})"
        for k in (1, 2)
    )
    shape = "1" if vessel.has_plug else f"max(0, 1 - sqr({x}) - sqr({y}))"
    normal = vector(inlet.normal)
    velocity = f"-{vessel.flow:.10g} * {shape} / sum({shape} * (face() & {normal})) * {normal}"
    return {
        "type": "uniformFixedValue",
        "uniformValue": {"type": "expression", "expression": f'"{velocity}"'},
    }


def write_fields(vessel: Vessel, folder: Path) -> None:
    """Pressures are kinematic. Where all outlets have shares, the largest is held at zero instead."""
    rest = "uniform (0 0 0)"
    velocity: Entries = {WALLS: {"type": "noSlip"}, vessel.inlet.name: inlet_velocity(vessel)}
    pressure: Entries = {'".*"': {"type": "zeroGradient"}}
    held = {out.name: quantity(out.rule["pressure"]) for out in vessel.outlets if "share" not in out.rule}
    held = held or {max(vessel.outlets, key=lambda outlet: outlet.area).name: 0}
    for outlet in vessel.outlets:
        if outlet.name in held:
            velocity[outlet.name] = {"type": "inletOutlet", "inletValue": rest, "value": rest}
            value = f"uniform {held[outlet.name] / vessel.density}"
            pressure[outlet.name] = {"type": "fixedValue", "value": value}
        else:
            velocity[outlet.name] = {
                "type": "flowRateOutletVelocity",
                "volumetricFlowRate": outlet.rule["share"] * vessel.flow,
                "value": rest,
            }
    write_entries(
        folder / "0" / "U",
        {"dimensions": "[0 1 -1 0 0 0 0]", "internalField": rest, "boundaryField": velocity},
        "volVectorField",
    )
    write_entries(
        folder / "0" / "p",
        {"dimensions": "[0 2 -2 0 0 0 0]", "internalField": "uniform 0", "boundaryField": pressure},
        "volScalarField",
    )


def inlet_gauge(vessel: Vessel) -> Entries:
    """The faces that give the inlet's pressure. A plug's is singular at the rim, so both codes read the
    inner half of its width."""
    inlet = vessel.inlet
    faces = {"name": "faces", "type": "faceSet"}
    actions: list[Entries] = [{**faces, "action": "new", "source": "patchToFace", "patch": inlet.name}]
    if vessel.has_plug:
        ends = {
            f"point{k}": inlet.centre + side * inlet.radius * inlet.normal for k, side in ((1, -1), (2, 1))
        }
        actions += [
            {**faces, "action": "subset", "source": "cylinderToFace", **ends, "radius": inlet.radius / 2}
        ]
    zone = {"name": "gauge", "type": "faceZoneSet", "action": "new"}
    return {"actions": [*actions, {**zone, "source": "setToFaceZone", "faceSet": "faces"}]}


def monitors(vessel: Vessel) -> Entries:
    when = {"executeControl": "timeStep", "executeInterval": READ_EVERY}
    derived = {"libs": ["fieldFunctionObjects"], **when, "writeControl": "none", "log": False}

    def mean(field: str, region: str, **place: object) -> Entries:
        return {
            "type": "surfaceFieldValue",
            "libs": ["fieldFunctionObjects"],
            **when,
            "writeControl": "timeStep",
            "writeInterval": READ_EVERY,
            "writeFields": False,
            "operation": "areaAverage",
            "fields": [field],
            "regionType": region,
            **place,
        }

    def pressure_on(outlet: Opening) -> Entries:
        if not vessel.is_drawn_out:
            return mean("p", "patch", name=outlet.name)
        reach = np.abs(outlet.rim - outlet.centre).max(axis=(0, 1)) + outlet.radius / 10
        bounds = f"{foam_text(outlet.centre - reach)} {foam_text(outlet.centre + reach)}"
        plane = {"type": "plane", "point": outlet.centre, "normal": outlet.normal, "bounds": bounds}
        return mean("p", "sampledSurface", name=outlet.name, sampledSurfaceDict=plane)

    return {
        "stress": {"type": "wallShearStress", **derived},
        "size": {"type": "mag", "field": "wallShearStress", "result": "shear", **derived},
        vessel.inlet.name: mean("p", "faceZone", name="gauge"),
        **{outlet.name: pressure_on(outlet) for outlet in vessel.outlets},
        "wall": mean("shear", "patch", name="wall", names=['"wall_.*"']),
    }


def write_solving(vessel: Vessel, folder: Path) -> None:
    files: dict[str, Entries] = {
        "constant/transportProperties": {
            "transportModel": "Newtonian",
            "nu": vessel.viscosity / vessel.density,
        },
        "constant/turbulenceProperties": {"simulationType": "laminar"},
        "system/topoSetDict": inlet_gauge(vessel),
        "system/controlDict": {
            "startFrom": "startTime",
            "startTime": 0,
            "stopAt": "endTime",
            "endTime": MOST_ITERATIONS,
            "deltaT": 1,
            "writeControl": "timeStep",
            "writeInterval": MOST_ITERATIONS,
            "writeFormat": "binary",
            "functions": monitors(vessel),
        },
        "system/fvSchemes": {
            "ddtSchemes": {"default": "steadyState"},
            "gradSchemes": {"default": "Gauss linear"},
            "divSchemes": {"default": "Gauss linear", "div(phi,U)": "bounded Gauss linearUpwind grad(U)"},
            "laplacianSchemes": {"default": "Gauss linear limited 0.5"},
            "snGradSchemes": {"default": "limited 0.5"},
            "interpolationSchemes": {"default": "linear"},
        },
        "system/fvSolution": {
            "solvers": {
                "p": {"solver": "GAMG", "smoother": "GaussSeidel", "tolerance": 1e-9, "relTol": 0.1},
                "U": {
                    "solver": "smoothSolver",
                    "smoother": "symGaussSeidel",
                    "tolerance": 1e-9,
                    "relTol": 0.1,
                },
            },
            "SIMPLE": {"consistent": True},
            "relaxationFactors": {"equations": {"U": RELAXATION}},
        },
    }
    for name, entries in files.items():
        write_entries(folder / name, entries)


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

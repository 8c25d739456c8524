"""The input of simpleFoam."""

import math
from pathlib import Path

import numpy as np

from foam.files import Entries, foam_text, write_entries
from foam.meshing import WALLS
from foam.vessel import Array, Opening, Vessel, area_vectors, quantity

RELAXATION = 0.95
READ_EVERY = 5  # iterations
MOST_ITERATIONS = 1000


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

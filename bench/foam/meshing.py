"""The input of blockMesh and snappyHexMesh."""

import re
from pathlib import Path

import numpy as np

from foam.files import Entries, write_entries, write_obj
from foam.vessel import Array, Vessel, area_vectors

WALLS = '"(wall_.*|extension)"'
LAYERS = 3
BULK_LEVEL = 2  # The background is this much coarser than the lumen, which fills little of its box.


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

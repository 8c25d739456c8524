"""Checks that Bruit and PyVista, each with its own VTK, can read one another's files in one process.

Usage: with_pyvista.py FIRST SECOND, the two modules in the order in which to import them.
"""

import importlib
import sys
import tempfile
from pathlib import Path

import numpy as np


def check(folder: Path) -> str:
    import pyvista

    import bruit

    tube = pyvista.Cylinder(direction=(0, 0, 1), radius=2, height=8, capping=False).triangulate()
    for ending in "stl", "vtp", "ply", "obj":
        tube.save(folder / f"tube.{ending}")
        volume = bruit.inspect(folder / f"tube.{ending}", "mm")["volume_m3"]
        np.testing.assert_allclose(volume, 32e-9 * np.pi, rtol=0.01)

    vessel = {
        "geometry": {"surface": folder / "tube.vtp", "unit": "mm"},
        "grid": {"spacing": "0.5 mm"},
        "inlets": {"start": {"at": [0, 0, -4], "flow": "0.2 mL/s"}},
        "outlets": {"end": {"at": [0, 0, 4], "pressure": "0 Pa"}},
    }
    results = bruit.run(bruit.Case.from_dict(vessel), folder / "vessel", device="cpu", quiet=True)
    pairs = [
        (results.fields(), pyvista.read(results.folder / "fields.pvd")[0]),
        (results.wall(), pyvista.read(results.folder / "wall.vtp")),
    ]
    gas = {
        "model": "compressible-euler",
        "geometry": {"airfoil": "naca0012"},
        "grid": {"cells": [32, 32]},
        "freestream": {"mach": 0.5},
    }
    results = bruit.run(bruit.Case.from_dict(gas), folder / "gas", device="cpu", quiet=True)
    pairs.append((results.fields(), pyvista.read(results.folder / "fields.pvd")[0][0]))

    for ours, theirs in pairs:
        # NumPy's assertions take two NaNs, or two empty arrays, for equal.
        assert ours.arrays
        assert all(
            values.size and np.isfinite(values).all() for values in (ours.points, *ours.arrays.values())
        )
        # Bruit gives the nodes, without the points that a vessel's file adds on its boundary.
        arrays = dict(theirs.point_data)
        nodes = arrays.pop("on_boundary", np.zeros(theirs.n_points)) == 0
        np.testing.assert_array_equal(ours.points, theirs.points[nodes])
        np.testing.assert_equal(ours.arrays, {name: values[nodes] for name, values in arrays.items()})
    return f"Bruit {bruit.__version__}, PyVista {pyvista.__version__}, {pyvista.vtk_version_info}"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        importlib.import_module(name)
    with tempfile.TemporaryDirectory() as scratch:
        print("ok:", " then ".join(sys.argv[1:]), "with", check(Path(scratch)))

"""Writes one tube in each way that VTK, PyVista and meshio can, and checks what `bruit inspect` finds in it.

A surface must give the exact volume and the exact centres of its ends. An image must give those of the
same voxels in a plain frame, moved as its frame says. With BASELINE, another build of the program, every
file that it reads must also give what it gives. Needs `pip install vtk pyvista meshio`.
"""

import argparse
import itertools
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import meshio
import numpy as np
import pyvista
import vtk
from numpy.typing import NDArray

Array = NDArray[np.float64]
Save = Callable[[Path], object]
Files = Iterator[tuple[str, Save]]

SIDES, RADIUS, LENGTH = 24, 3.0, 20.0
SHIFT = np.array([10.0, -20.0, 30.0])
TURN = np.array([[2.0, -1.0, 2.0], [2.0, 2.0, -1.0], [-1.0, 2.0, 2.0]]) / 3
FRAMES = {"plain": np.eye(3), "oblique": TURN, "mirrored": TURN @ np.diag([1.0, -1.0, 1.0])}
# STL keeps coordinates in single precision.
VOLUME_TOLERANCE, PLACE_TOLERANCE_MM = 1e-6, 1e-5


@dataclass
class Finding:
    volume: float  # in cubic millimetres
    ends: Array  # their centres, in millimetres

    def errors(self, other: "Finding") -> tuple[float, float]:
        if len(self.ends) != len(other.ends):
            return math.inf, math.inf
        distances = np.linalg.norm(self.ends[:, None] - other.ends[None], axis=2)
        return abs(self.volume / other.volume - 1), float(distances.min(axis=0).max())

    def moved(self, frame: Array) -> "Finding":
        return Finding(self.volume, self.ends @ frame.T + SHIFT)


def inspect(program: Path, file: Path) -> Finding | str:
    """Gives the message if the file is refused."""
    run = subprocess.run([program, "inspect", file, "--unit", "mm", "--json"], capture_output=True, text=True)
    if run.returncode != 0:
        return run.stderr.strip()
    found = json.loads(run.stdout)
    return Finding(found["volume_m3"] * 1e9, np.array([end["centre_m"] for end in found["openings"]]) * 1e3)


def wedges(frame: Array) -> pyvista.UnstructuredGrid:
    angles = np.arange(SIDES) * 2 * math.pi / SIDES
    disc = np.vstack([[0, 0], RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])])
    points = np.array([[x, y, z] for z in np.linspace(0, LENGTH, 6) for x, y in disc])
    fan = np.array([[0, 1 + (k + 1) % SIDES, 1 + k] for k in range(SIDES)])
    cells = np.vstack([np.hstack([fan, fan + len(disc)]) + layer * len(disc) for layer in range(5)])
    return pyvista.UnstructuredGrid({pyvista.CellType.WEDGE: cells}, points @ frame.T + SHIFT)


def boundary(grid: pyvista.UnstructuredGrid, frame: Array) -> pyvista.PolyData:
    surface = grid.extract_surface(algorithm="dataset_surface").triangulate()
    surface.clear_data()
    height = (surface.cell_centers().points - SHIFT) @ frame[:, 2]
    surface.cell_data["ModelFaceID"] = (1 + (height < 1e-6) + 2 * (height > LENGTH - 1e-6)).astype(np.int32)
    surface.point_data["curvature"] = np.where(np.arange(surface.n_points) % 7 == 0, np.nan, 1)
    return surface


def write_with(
    kind: type[vtk.vtkAlgorithm], data: pyvista.DataSet, settings: dict[str, int], file: Path
) -> None:
    writer = kind()
    writer.SetInputData(data)
    writer.SetFileName(str(file))
    for name, value in settings.items():
        getattr(writer, f"Set{name}")(value)
    writer.Write()


def by_xml_writer(kind: type[vtk.vtkAlgorithm], data: pyvista.DataSet, ending: str) -> Files:
    modes = [("base64", 1, 1), ("appended", 2, 1), ("raw", 2, 0)]
    compressors = enumerate(["none", "zlib", "lz4", "lzma"])
    for (mode, number, encoded), (index, compressor), wide in itertools.product(modes, compressors, [0, 1]):
        settings = {"DataMode": number, "EncodeAppendedData": encoded, "CompressorType": index}
        settings |= {"HeaderType": 64 if wide else 32, "ByteOrder": wide}
        yield f"vtk-{mode}-{compressor}-{wide}{ending}", partial(write_with, kind, data, settings)
    yield f"vtk-text{ending}", partial(write_with, kind, data, {"DataMode": 0})
    yield f"vtk-pieces{ending}", partial(write_with, kind, data, {"NumberOfPieces": 2})


def by_legacy_writer(kind: type[vtk.vtkAlgorithm], data: pyvista.DataSet) -> Files:
    for version, encoding in itertools.product([42, 51], [1, 2]):
        settings = {"FileVersion": version, "FileType": encoding}
        yield f"vtk-{version}-{encoding}.vtk", partial(write_with, kind, data, settings)


def by_pyvista(data: pyvista.DataSet, endings: list[str]) -> Files:
    for ending, binary in itertools.product(endings, [False, True]):
        yield f"pyvista-{binary}{ending}", partial(data.save, binary=binary)


def by_meshio(mesh: meshio.Mesh) -> Files:
    for compression in None, "zlib", "lzma":
        yield f"meshio-{compression}.vtu", partial(mesh.write, compression=compression)
    yield "meshio-text.vtu", partial(mesh.write, binary=False)
    for version, binary in itertools.product(["4.2", "5.1"], [False, True]):
        save = partial(meshio.vtk.write, mesh=mesh, fmt_version=version, binary=binary)
        yield f"meshio-{version}-{binary}.vtk", save


def surface_files(frame: Array) -> Files:
    surface = boundary(wedges(frame), frame)
    yield from by_xml_writer(vtk.vtkXMLPolyDataWriter, surface, ".vtp")
    yield from by_legacy_writer(vtk.vtkPolyDataWriter, surface)
    yield from by_pyvista(surface, [".stl", ".ply", ".obj", ".vtp", ".vtk"])
    yield "strips.vtp", surface.strip().save
    yield "cells.vtu", surface.cast_to_unstructured_grid().save
    cells = [("triangle", surface.regular_faces.astype(np.int32))]
    yield from by_meshio(meshio.Mesh(surface.points, cells, cell_data={"label": [surface["ModelFaceID"]]}))
    bare = meshio.Mesh(surface.points, cells)
    for ending, binary in itertools.product([".stl", ".ply"], [False, True]):
        yield f"meshio-{binary}{ending}", partial(bare.write, binary=binary)
    yield "meshio.obj", bare.write


def volume_files(frame: Array) -> Files:
    grid = wedges(frame).triangulate()
    yield from by_xml_writer(vtk.vtkXMLUnstructuredGridWriter, grid, ".vtu")
    yield from by_legacy_writer(vtk.vtkUnstructuredGridWriter, grid)
    yield from by_pyvista(wedges(frame), [".vtu", ".vtk"])
    yield from by_meshio(meshio.Mesh(grid.points, [("tetra", grid.cells_dict[pyvista.CellType.TETRA])]))
    curved = vtk.vtkLinearToQuadraticCellsFilter()
    curved.SetInputData(grid)
    curved.Update()
    yield "quadratic.vtu", pyvista.wrap(curved.GetOutput()).save


def mask(frame: Array, origin: Array, kind: str = "uint8") -> pyvista.ImageData:
    image = pyvista.ImageData(dimensions=(20, 18, 25), spacing=(0.5, 0.6, 0.8))
    across = image.points[:, :2] - [4.6, 5.2]
    image.point_data["mask"] = (np.linalg.norm(across, axis=1) < RADIUS).astype(kind)
    image.origin, image.direction_matrix = origin, frame
    return image


def image_files(frame: Array) -> Files:
    image = mask(frame, SHIFT)
    yield from by_xml_writer(vtk.vtkXMLImageDataWriter, image, ".vti")
    endings = [".vti"]
    if frame is FRAMES["plain"]:  # the legacy form holds no directions
        endings.append(".vtk")
        yield from by_legacy_writer(vtk.vtkStructuredPointsWriter, image)
    for kind in "int8", "int16", "uint16", "int32", "int64", "float32", "float64", "bool":
        for name, save in by_pyvista(mask(frame, SHIFT, kind), endings):
            yield f"{kind}-{name}", save
    yield "cells.vti", image.points_to_cells().save


def all_files(program: Path, folder: Path) -> Iterator[tuple[Path, Finding]]:
    area = SIDES / 2 * RADIUS**2 * math.sin(2 * math.pi / SIDES)
    exact = Finding(area * LENGTH, np.array([[0, 0, 0], [0, 0, LENGTH]]))
    mask(np.eye(3), np.zeros(3)).save(folder / "plain.vti")
    plain = inspect(program, folder / "plain.vti")
    assert isinstance(plain, Finding), plain
    kinds = [(surface_files, exact), (volume_files, exact), (image_files, plain)]
    for (frame_name, frame), (files, expected) in itertools.product(FRAMES.items(), kinds):
        for name, save in files(frame):
            file = folder / f"{frame_name}-{files.__name__}-{name}"
            save(file)
            yield file, expected.moved(frame)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("baseline", type=Path, nargs="?")
    arguments = parser.parse_args()
    errors: dict[str, list[tuple[float, float]]] = {"expected": [], "baseline": []}
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for file, expected in all_files(arguments.program, Path(folder)):
            found = inspect(arguments.program, file)
            if isinstance(found, str):
                failures += 1
                print(found)
                continue
            baseline = inspect(arguments.baseline, file) if arguments.baseline else None
            for source, other in ("expected", expected), ("baseline", baseline):
                if isinstance(other, Finding):
                    volume, place = found.errors(other)
                    errors[source].append((volume, place))
                    if not (volume < VOLUME_TOLERANCE and place < PLACE_TOLERANCE_MM):
                        failures += 1
                        print(f"{file.name}: found {found}, {source} {other}")
    for source, pairs in errors.items():
        volume, place = np.max(pairs, axis=0) if pairs else (0, 0)
        print(f"{source}: {len(pairs)} files, volumes within {volume:.1e}, places within {place:.1e} mm")
    print(f"{failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

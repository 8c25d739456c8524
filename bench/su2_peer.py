"""Times Bruit and SU2 on one core each, until the lift of a NACA 0012 at Mach 0.8 has settled to 0.1%.

Usage: su2_peer.py BRUIT SU2_CFD. Both solve Bruit's grid of 128 x 128 cells. Needs numpy and vtk.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import numpy.typing as npt
import vtk
from vtk.util.numpy_support import vtk_to_numpy

CELLS = 128
CASE = Path(__file__).parent.parent / "examples" / "naca0012.toml"

# Jameson's scheme, implicit and with multigrid. Each Courant number is tried, and the fastest counts.
COURANTS = (4, 20, 100, 1000)
SETTINGS = """
SOLVER= EULER
MACH_NUMBER= 0.8
AOA= 1.25
FREESTREAM_PRESSURE= 101325
FREESTREAM_TEMPERATURE= 288.15
REF_DIMENSIONALIZATION= FREESTREAM_VEL_EQ_MACH
MARKER_EULER= ( body )
MARKER_FAR= ( farfield )
MARKER_MONITORING= ( body )
CONV_NUM_METHOD_FLOW= JST
JST_SENSOR_COEFF= ( 0.5, 0.02 )
TIME_DISCRE_FLOW= EULER_IMPLICIT
LINEAR_SOLVER= FGMRES
LINEAR_SOLVER_PREC= ILU
LINEAR_SOLVER_ERROR= 0.05
LINEAR_SOLVER_ITER= 10
MGLEVEL= 3
MGCYCLE= W_CYCLE
ITER= 1000
CONV_FIELD= LIFT
CONV_CAUCHY_ELEMS= 30
CONV_CAUCHY_EPS= 2e-6
MESH_FILENAME= grid.su2
HISTORY_OUTPUT= ( ITER, WALL_TIME, AERO_COEFF )
OUTPUT_FILES= RESTART
"""


def grid_points(bruit: str, folder: Path) -> npt.NDArray[np.float64]:
    overrides = ["--set", f"grid.cells=[{CELLS}, {CELLS}]", "--set", "time.steps=1"]
    subprocess.run([bruit, "run", CASE, *overrides, "--out", folder], capture_output=True, check=True)
    reader = vtk.vtkXMLStructuredGridReader()
    reader.SetFileName(str(next(folder.rglob("*.vts"))))
    reader.Update()
    points = np.array(vtk_to_numpy(reader.GetOutput().GetPoints().GetData()), dtype=np.float64)
    return points.reshape(CELLS + 1, CELLS + 1, 3)[:, :-1, :2].reshape(-1, 2)


def mesh_text(points: npt.NDArray[np.float64]) -> str:
    def node(i: int, j: int) -> int:
        return j * CELLS + i % CELLS

    lines = ["NDIME= 2", f"NELEM= {CELLS**2}"]
    for j in range(CELLS):
        lines += [
            f"9 {node(i, j)} {node(i + 1, j)} {node(i + 1, j + 1)} {node(i, j + 1)}" for i in range(CELLS)
        ]
    lines += [f"NPOIN= {len(points)}", *(f"{x:.17g} {y:.17g}" for x, y in points), "NMARK= 2"]
    for name, j in (("body", 0), ("farfield", CELLS)):
        lines += [f"MARKER_TAG= {name}", f"MARKER_ELEMS= {CELLS}"]
        lines += [f"3 {node(i, j)} {node(i + 1, j)}" for i in range(CELLS)]
    return "\n".join(lines) + "\n"


def time_su2(su2: str, folder: Path, courant: int) -> float | None:
    (folder / "case.cfg").write_text(f"{SETTINGS}CFL_NUMBER= {courant}\n")
    run = subprocess.run([su2, "case.cfg"], cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(f"SU2, Courant number {courant}: failed")
        return None
    with (folder / "history.csv").open() as file:
        rows = [{key.strip(' "'): float(value) for key, value in row.items()} for row in csv.DictReader(file)]
    if not np.isfinite([row["CL"] for row in rows]).all():
        print(f"SU2, Courant number {courant}: diverged")
        return None
    lift = rows[-1]["CL"]
    settled = 1 + max(k for k, row in enumerate(rows) if abs(row["CL"] / lift - 1) >= 1e-3)
    # SU2 gives the mean time of its iterations so far, without its set-up.
    seconds = rows[settled]["Time(sec)"] * (settled + 1)
    iterations = f"{settled + 1} of {len(rows)} iterations"
    print(f"SU2, Courant number {courant}: {seconds:.3g} s, {iterations}, CL {lift:.4f}")
    return seconds


def main() -> None:
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    bruit, su2 = (str(Path(name).resolve()) for name in sys.argv[1:])
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "grid.su2").write_text(mesh_text(grid_points(bruit, folder / "bruit")))
        theirs = min(seconds for courant in COURANTS if (seconds := time_su2(su2, folder, courant)))
    run = subprocess.run(
        [bruit, "bench", "airfoil", "--device", "cpu", "--json"], capture_output=True, check=True
    )
    ours = json.loads(run.stdout)["compressible"][0]["time_s"]
    print(f"Bruit: {ours:.3g} s, which is {theirs / ours:.1f} times faster than SU2's best")


if __name__ == "__main__":
    main()

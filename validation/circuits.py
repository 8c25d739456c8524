"""Couples a short tilted tube to each kind of circuit, and compares its ends with svZeroDSolver's.

Pipes between two pressures are then compared with exact flows, and one with a Windkessel with svFSI's result.

It needs `pip install svzerod`. DATA holds `circuits` and `elastic`. In each file, the tube takes the place of
one vessel, which svZeroDSolver solves with the tube's own resistance and inertance.
"""

import argparse
import json
import math
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import svzerod
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[np.floating[Any]]
Table = NDArray[np.void]

DENSITY = 1060
VISCOSITY = 0.004
PASCALS = {"cgs": 0.1, "mmHg-mL-s": 133.322387415}
TILT = [k / math.sqrt(14) for k in (1, 2, 3)]
PHASES = np.linspace(0, 1, 201)


@dataclass
class Coupled:
    name: str
    circuit: Json
    vessel: int
    radius: float  # in metres; the tube is one diameter long
    units: str = "cgs"
    period: float = 1
    cycles: int = 3


def cases(folder: Path) -> Iterator[Coupled]:
    def read(name: str) -> Json:
        circuit: Json = json.loads((folder / f"{name}.json").read_text())
        return circuit

    rcr = read("pulsatileFlow_R_coronary")
    rcr["boundary_conditions"][1].update(
        bc_type="RCR", bc_values={"Rp": 1000, "C": 1e-4, "Rd": 9000, "Pd": 500}
    )
    yield Coupled("rcr", rcr, 0, 3e-3)

    coronary = read("pulsatileFlow_R_coronary")
    squeeze = 8e4 * np.sin(np.pi * np.minimum(PHASES / 0.4, 1)) ** 2
    coronary["boundary_conditions"][1]["bc_values"].update(
        Ra1=1.6e4, Ra2=2.6e4, Rv1=8e3, Ca=4e-6, Cc=3e-5, t=PHASES.tolist(), Pim=squeeze.tolist()
    )
    yield Coupled("coronary", coronary, 0, 3e-3)

    driven = json.loads(json.dumps(coronary))
    aortic = 1.2e5 + 2.5e4 * np.sin(2 * np.pi * PHASES)
    driven["boundary_conditions"][0].update(
        bc_type="PRESSURE", bc_values={"t": PHASES.tolist(), "P": aortic.tolist()}
    )
    yield Coupled("coronary, by pressure", driven, 0, 3e-3)

    valve = read("valve_tanh")
    del valve["vessels"][1]["zero_d_element_values"]["C"]
    yield Coupled("valve", valve, 1, 3e-3)

    # The aorta's own inertance stays in the circuit, behind the tube.
    loop = read("closedLoopHeart_singleVessel")
    loop["vessels"].append({"vessel_name": "tube", "vessel_id": 1, "zero_d_element_type": "BloodVessel"})
    loop["closed_loop_blocks"][0]["outlet_blocks"] = ["tube"]
    loop["junctions"] = [
        {
            "junction_name": "J",
            "junction_type": "NORMAL_JUNCTION",
            "inlet_vessels": [1],
            "outlet_vessels": [0],
        }
    ]
    yield Coupled("closed loop", loop, 1, 12e-3, "mmHg-mL-s", 1.0169, 10)


def reference(case: Coupled) -> dict[str, Array]:
    """The last cycle, in SI."""
    area, length, unit = math.pi * case.radius**2, 2 * case.radius, PASCALS[case.units]
    vessel = case.circuit["vessels"][case.vessel]
    vessel["zero_d_element_values"] = {
        "R_poiseuille": 8 * math.pi * VISCOSITY * length / area**2 * 1e-6 / unit,
        "L": DENSITY * length / area * 1e-6 / unit,
    }
    case.circuit["simulation_parameters"].update(
        number_of_cardiac_cycles=40,
        number_of_time_pts_per_cardiac_cycle=4001,
        output_all_cycles=False,
        output_variable_based=False,
    )
    table = svzerod.simulate(case.circuit)
    rows = table[table["name"] == vessel["vessel_name"]]
    return {
        "time": rows["time"].to_numpy() - rows["time"].min(),
        "tube_start_flow_m3_s": rows["flow_in"].to_numpy() * 1e-6,
        "tube_end_flow_m3_s": rows["flow_out"].to_numpy() * 1e-6,
        "tube_start_pressure_pa": rows["pressure_in"].to_numpy() * unit,
        "tube_end_pressure_pa": rows["pressure_out"].to_numpy() * unit,
    }


def solve(program: Path, folder: Path, text: str) -> tuple[Table, Json]:
    (folder / "case.toml").write_text(text + 'output = { fields = "none", report = false }\n')
    subprocess.run([program.absolute(), "run", "case.toml"], cwd=folder, check=True, capture_output=True)
    history = np.genfromtxt(folder / "case.out/openings.csv", delimiter=",", names=True)
    return history, json.loads((folder / "case.out/summary.json").read_text())


def gap(history: Table, column: str, times: Array, wanted: Array) -> float:
    """The largest, over the range of what is wanted."""
    found = np.interp(times, history["time_s"], history[column])
    return float(np.abs(found - wanted).max() / np.ptp(wanted))


def couple(program: Path, folder: Path, case: Coupled, cells: int) -> tuple[str, bool]:
    wanted = reference(case)
    (folder / "circuit.json").write_text(json.dumps(case.circuit))
    block = case.circuit["vessels"][case.vessel]["vessel_name"]
    end = [2 * case.radius * part for part in TILT]
    history, summary = solve(
        program,
        folder,
        f"""geometry.unit = "m"
geometry.tubes.tube = {{ points = [[0, 0, 0], {end}], radius = "{case.radius} m" }}
circuit = {{ file = "circuit.json", units = "{case.units}" }}
inlets.tube_start.block = "{block}"
outlets.tube_end.block = "{block}"
grid.spacing = "{2 * case.radius / cells} m"
time.cycles = {case.cycles}
""",
    )
    times = wanted.pop("time") + (case.cycles - 1) * case.period
    gaps = {column: gap(history, column, times, values) for column, values in wanted.items()}
    flow, pressure = (max(gaps[key] for key in gaps if kind in key) for kind in ("flow", "pressure"))
    blood = summary.get("circuit", {}).get("volume_m3")
    drift = (blood["max"] - blood["min"]) / blood["mean"] if blood else 0
    row = f"| {case.name} | {flow:.2%} | {pressure:.2%} | {f'{drift:.4%}' if blood else ''} |"
    return row, max(flow, pressure) < 0.01 and drift < 1e-3


def against_svfsi(program: Path, folder: Path, data: Path, cells: int) -> tuple[str, bool]:
    """Its fourth cycle, of 200 steps. Its inflow has a notch that lumen_inlet.flow lacks, so we take that."""
    pipe = (data / "elastic/svfsi_pipe").absolute()
    wanted = np.loadtxt(pipe / "rigid_Pressure_average.txt", skiprows=2)[-200:, 0] * PASCALS["cgs"]
    inflow = -np.loadtxt(pipe / "rigid_Velocity_flux.txt", skiprows=2)[-201:, 0]
    history, _ = solve(
        program,
        folder,
        f"""geometry = {{ surface = "{pipe}/mesh-surfaces", unit = "cm" }}
inlets.lumen_inlet.flow = {{ times = {PHASES.tolist()}, values = {inflow.tolist()}, unit = "mL/s" }}
outlets.lumen_outlet.rcr.proximal = "121 dyn*s/cm^5"
outlets.lumen_outlet.rcr.compliance = "1.5e-5 cm^5/dyn"
outlets.lumen_outlet.rcr.distal = "1212 dyn*s/cm^5"
grid.spacing = "{4 / cells} cm"
time.cycles = 2
""",
    )
    pressure = gap(history, "lumen_inlet_pressure_pa", 1 + PHASES[1:], wanted)
    return f"| svFSI's pipe | | {pressure:.2%} | |", pressure < 0.03


def by_pressures(program: Path, folder: Path, alpha: float, cells: int) -> tuple[str, bool]:
    """A pipe of 4 by 16 mm with 20 Pa between its ends: steady, or as a sine at this Womersley number."""
    radius, length, drop = 2e-3, 16e-3, 20
    omega = alpha**2 * VISCOSITY / DENSITY / radius**2
    wave = drop * np.sin(2 * np.pi * PHASES)
    times = PHASES * 2 * np.pi / (omega or 1)
    inlet = f'{{ times = {times.tolist()}, values = {wave.tolist()}, unit = "Pa" }}'
    history, summary = solve(
        program,
        folder,
        f"""geometry.unit = "m"
geometry.tubes.tube = {{ points = [[0, 0, 0], {[length * part for part in TILT]}], radius = "{radius} m" }}
inlets.tube_start.pressure = {inlet if alpha else f'"{drop} Pa"'}
outlets.tube_end.pressure = "0 Pa"
grid.spacing = "{2 * radius / cells} m"
""",
    )
    poiseuille = math.pi * radius**4 * drop / (8 * VISCOSITY * length)
    if alpha:
        terms = [(0.25j * alpha**2) ** k / math.factorial(k) ** 2 for k in range(60)]
        response = 8 / (1j * alpha**2) * (1 - sum(t / (k + 1) for k, t in enumerate(terms)) / sum(terms))
        wanted = (poiseuille * response * np.exp(2j * np.pi * PHASES)).imag
        # Over the amplitude.
        error = 2 * gap(history, "tube_end_flow_m3_s", summary["window"]["from_s"] + times, wanted)
    else:
        error = abs(summary["openings"]["tube_end"]["flow_m3_s"]["mean"] / poiseuille - 1)
    return f"| {f'Womersley {alpha}' if alpha else 'Poiseuille'} | {error:.2%} | | |", error < 0.03


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("program", "data", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--cells", type=int, default=16, help="across each tube")
    parser.add_argument("--only", default="", help="the cases whose names hold this")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    print("| Circuit | Flow | Pressure | Blood volume |\n|---|---|---|---|")
    passed = True
    checks: dict[str, Callable[[int], tuple[str, bool]]] = {
        case.name: partial(couple, given.program, given.folder, case)
        for case in cases(given.data / "circuits")
    }
    for alpha in (0, 3, 8):
        checks[f"pressures {alpha}"] = partial(by_pressures, given.program, given.folder, alpha)
    checks["svfsi"] = partial(against_svfsi, given.program, given.folder, given.data)
    for name, check in checks.items():
        if given.only in name:
            row, is_within = check(given.cells)
            print(row, flush=True)
            passed = passed and is_within
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())

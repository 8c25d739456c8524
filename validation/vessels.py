"""Runs the two patient aortas and prints the tables of docs/validation.md. Sized for a GPU.

Usage: vessels.py BRUIT DATA [--fine], where DATA holds vessels/aorta_vmr0154 and vessels/coa_bpm120.
"""

import argparse
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

MMHG = 133.322387415
CASES = Path(__file__).parent / "vessels"


@dataclass
class Run:
    summary: dict[str, Any]
    history: Any
    seconds: float

    def mean_flow(self, name: str) -> float:
        return float(self.summary["openings"][name]["flow_m3_s"]["mean"])

    def pressures(self, name: str) -> str:
        pressure = self.summary["openings"][name]["pressure_pa"]
        return f"{pressure['max'] / MMHG:.1f} / {pressure['min'] / MMHG:.1f}"

    def length(self) -> str:
        window = self.summary["window"]
        cycles = window["to_s"] / (window["to_s"] - window["from_s"])
        return f"{self.summary['status']}, {cycles:.0f} cycles, {self.seconds:.0f} s"


def run(bruit: Path, case: str, settings: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as out:
        command = [
            str(bruit),
            "run",
            str(CASES / case),
            "--out",
            out,
            *(f"--set={item}" for item in settings),
        ]
        start = time.monotonic()
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - start
        if result.returncode not in (0, 3, 6):
            raise SystemExit(result.stderr)
        summary = json.loads(Path(out, "summary.json").read_text())
        return Run(summary, np.genfromtxt(Path(out, "openings.csv"), delimiter=",", names=True), seconds)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|" + "---|" * len(names))


def compare_arch(bruit: Path, data: Path, variants: dict[str, list[str]]) -> None:
    folder = data / "vessels" / "aorta_vmr0154"
    paths = [f"geometry.surface={folder / 'aorta.stl'}", f"inlets.root.flow.file={folder / 'inflow.flow'}"]
    exact = np.genfromtxt(folder / "vmr_3d_results.csv", delimiter=",", names=True)
    inlet = exact["P_inflow_dyn_per_cm2"] / 10 / MMHG
    drop = inlet - exact["P_Aorta_dyn_per_cm2"] / 10 / MMHG
    outlets = ("Aorta", "RSA", "LSA", "RCCA", "LCCA")
    shares = {
        name: -exact[f"Q_{name}_mL_per_s"].mean() / exact["Q_inflow_mL_per_s"].mean() for name in outlets
    }

    print_header("Arch", "Inlet", "Mean drop", "Drop error, RMS", "Ripple, RMS", "Worst share, points", "Run")
    print_row(
        "Finite elements", f"{inlet.max():.1f} / {inlet.min():.1f}", f"{drop.mean():.2f}", "", "", "", ""
    )
    for label, settings in variants.items():
        found = run(bruit, "aorta_vmr0154.toml", [*paths, "output.fields=none", *settings])
        if "failure" in found.summary:
            print_row(label, "", "", "", "", "", found.summary["status"])
            continue
        times = found.history["time_s"] - found.summary["window"]["from_s"]
        ours = (found.history["root_pressure_pa"] - found.history["Aorta_pressure_pa"]) / MMHG
        error = np.interp(exact["time_s"], times, ours) - drop
        # What is left of the drop above the 30th harmonic, where ringing would be.
        spectrum = np.fft.rfft(np.interp(np.linspace(0, times[-1], 2048, endpoint=False), times, ours))
        spectrum[:31] = 0
        worst = np.max(
            [abs(found.mean_flow(name) / found.mean_flow("root") - shares[name]) for name in outlets]
        )
        print_row(
            label,
            found.pressures("root"),
            f"{found.summary['pressure_drops']['Aorta']['mean_pa'] / MMHG:.2f}",
            f"{np.sqrt(np.mean(error**2)):.2f}",
            f"{np.fft.irfft(spectrum).std():.2f}",
            f"{100 * worst:.2f}",
            found.length(),
        )


def study_coarctation(bruit: Path, data: Path, variants: dict[str, list[str]]) -> None:
    folder = data / "vessels" / "coa_bpm120"
    paths = [f"geometry.surface={folder}", f"inlets.inlet.flow.file={folder / 'BPM120.csv'}"]
    print_header(
        "Coarctation", "Inlet", "Drop, mean / peak", "To descending", "TAWSS, mean / p99", "OSI", "Run"
    )
    for label, settings in variants.items():
        found = run(bruit, "coa_bpm120.toml", [*paths, "output.fields=none", *settings])
        drop = found.summary["pressure_drops"]["outlet4"]
        wall = found.summary["wall"]
        print_row(
            label,
            found.pressures("inlet"),
            f"{drop['mean_pa'] / MMHG:.2f} / {drop['peak_pa'] / MMHG:.2f}",
            f"{found.mean_flow('outlet4') / found.mean_flow('inlet'):.2%}",
            f"{wall['tawss_pa']['mean']:.3f} / {wall['tawss_pa']['p99']:.2f}",
            f"{wall['osi']['mean']:.4f}",
            found.length(),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bruit", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fine", action="store_true", help="add the coarctation at 0.25 and 0.11 mm")
    arguments = parser.parse_args()
    data = arguments.data.resolve()

    def at(size: str, cycles: int) -> dict[str, list[str]]:
        return {f"{size}, cycle {cycles}": [f"grid.spacing={size}", f"time.cycles={cycles}"]}

    compare_arch(arguments.bruit, data, {"0.5 mm": ["grid.spacing=0.5 mm"]})
    finer = at("0.11 mm", 1) | at("0.25 mm", 2) if arguments.fine else {}
    in_double = {"0.3 mm, cycle 2, FP64": ["grid.spacing=0.3 mm", "time.cycles=2", "solver.precision=f64"]}
    study_coarctation(arguments.bruit, data, at("0.3 mm", 1) | at("0.3 mm", 2) | in_double | finer)


if __name__ == "__main__":
    main()

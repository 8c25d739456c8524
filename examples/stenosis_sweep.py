"""How the pressure drop over a stenosis grows as it narrows, at one steady flow.

    python stenosis_sweep.py

Each run has a folder of its own under stenosis.out/. The grid is coarse, to take seconds on a laptop.
"""

import sys

import numpy as np

import bruit

MMHG = 133.322  # Pa
RADIUS = 2.0  # mm


def radii(narrowing: float) -> list[str]:
    """At each of the tube's points, when its diameter is smaller by this fraction at the throat."""
    return [f"{RADIUS * (1 - narrowing * bump)} mm" for bump in (0, 0, 1, 0, 0)]


def show(done: int, expected: int) -> None:
    print(f"{done / expected:4.0%}", end="\r", file=sys.stderr)


def main() -> None:
    points = np.outer([0, 3, 7, 11, 18], [0, 0, 1])
    healthy = bruit.Case.from_dict(
        {
            "geometry": {"unit": "mm", "tubes": {"artery": {"points": points, "radius": radii(0)}}},
            "grid": {"spacing": "0.3 mm"},
            "inlets": {"artery_start": {"flow": "0.5 mL/s"}},
            "outlets": {"artery_end": {"pressure": "90 mmHg"}},
        }
    )
    print("narrowing  drop, mmHg  peak speed, cm/s  at z, mm")
    for narrowing in 0, 0.25, 0.5:
        case = healthy.with_overrides({"geometry.tubes.artery.radius": radii(narrowing)})
        results = bruit.run(case, f"stenosis.out/{narrowing:.2f}", progress=show, quiet=True)

        drop = results.summary["pressure_drops"]["artery_end"]["mean_pa"] / MMHG
        fields = results.fields()
        speeds = np.linalg.norm(fields["velocity_m_s"], axis=1)
        _, _, z = fields.points[speeds.argmax()]
        print(f"{narrowing:9.0%}  {drop:10.3f}  {100 * speeds.max():16.1f}  {z:8.1f}")
        for warning in results.summary["warnings"]:
            print(f"warning: {warning}", file=sys.stderr)


if __name__ == "__main__":
    main()

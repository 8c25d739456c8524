"""Saves one branching vessel with nibabel, SimpleITK and pynrrd, and checks what `bruit inspect` finds.

Each file must give the volume of its voxels, and openings at the centres of the last voxels' outer faces,
in the file's own frame. With BASELINE, another build of the program, each file that it reads must also
give what it gives. Needs `pip install nibabel SimpleITK pynrrd`.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nibabel
import nrrd
import numpy as np
import SimpleITK
from numpy.typing import NDArray

Array = NDArray[Any]
Saved = Iterator[tuple[Path, Array]]  # each file, with the matrix from its indices to its own frame

SPACING = np.array([0.4, 0.5, 0.6])
ORIGIN = np.array([-31.0, 12.5, 140.0])
ROTATION = np.array([[1.0, -4.0, 8.0], [8.0, 4.0, 1.0], [-4.0, 7.0, 4.0]]) / 9
DIRECTIONS = {"plain": np.eye(3), "oblique": ROTATION, "mirrored": ROTATION @ np.diag([1.0, 1.0, -1.0])}
TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]
# As a share of the volume, and in mm. A smoothed wall only nearly follows the voxels.
FROM_VOXELS = (1e-3, 0.05)
FROM_BASELINE = (1e-9, 1e-9)


def branching_mask() -> Array:
    i, j, k = np.indices((24, 16, 22))
    trunk = np.hypot(i - 7.2, j - 7.6) < 4.6
    branch = (np.hypot(j - 8.1, k - 12.3) < 3.1) & (i > 7)
    return np.asarray(trunk | branch)


def affine(directions: Array) -> Array:
    return np.vstack([np.column_stack([directions * SPACING, ORIGIN]), [0, 0, 0, 1]])


def by_nibabel(stem: str, mask: Array, directions: Array) -> Saved:
    matrix = affine(directions)
    versions = itertools.product([nibabel.Nifti1Image, nibabel.Nifti2Image], ["sform", "qform"], "<>")
    for number, (version, form, order) in enumerate(versions):
        image = version(mask, None, version.header_class(endianness=order), dtype=mask.dtype)
        getattr(image, f"set_{form}")(matrix, code=1)
        # Fractions are then stored as whole numbers with a scale factor.
        if mask.dtype.kind == "f" and number % 3 == 0:
            image.set_data_dtype("i2")
        path = Path(f"{stem}-{number}.nii{'.gz' if number in (0, 3, 5, 6) else ''}")
        nibabel.save(image, path)
        yield path, matrix


def by_simpleitk(stem: str, mask: Array, directions: Array) -> Saved:
    image = SimpleITK.GetImageFromArray(mask.transpose())
    image.SetSpacing(SPACING.tolist())
    image.SetOrigin(ORIGIN.tolist())
    image.SetDirection(directions.flatten().tolist())
    for ending, packed in itertools.product(["nii", "nrrd", "nhdr", "mha", "mhd"], [False, True]):
        path = Path(f"{stem}-{int(packed)}-{ending}.{ending}{'.gz' if packed and ending == 'nii' else ''}")
        SimpleITK.WriteImage(image, str(path), packed)
        # ITK works in LPS, and turns that into RAS for NIfTI.
        yield path, np.diag([-1, -1, 1, 1] if ending == "nii" else [1, 1, 1, 1]) @ affine(directions)


def by_pynrrd(stem: str, mask: Array, directions: Array) -> Saved:
    forms = itertools.product(["raw", "gzip", "ascii"], ["nrrd", "nhdr"])
    spaces: list[dict[str, object]] = [
        {"space": "RAS"},
        {"space": "left-posterior-superior"},
        {"space dimension": 3},
        {},
    ]
    for number, (encoding, ending) in enumerate(forms):
        header = {"encoding": encoding, "space directions": (directions * SPACING).T, "space origin": ORIGIN}
        path = Path(f"{stem}-{number}.{ending}")
        voxels = mask.astype(mask.dtype.newbyteorder(">" if number % 3 == 0 else "<"))
        nrrd.write(str(path), voxels, header | spaces[number % 4])
        yield path, affine(directions)


def from_voxels(mask: Array, matrix: Array) -> tuple[float, Array]:
    voxels = np.argwhere(mask)
    centres = []
    for axis, last, outwards in (2, 0, -0.5), (2, mask.shape[2] - 1, 0.5), (0, mask.shape[0] - 1, 0.5):
        centre = voxels[voxels[:, axis] == last].mean(axis=0) + outwards * np.eye(3)[axis]
        centres.append(matrix[:3, :3] @ centre + matrix[:3, 3])
    return len(voxels) * float(SPACING.prod()), np.array(centres)


def from_program(program: str, path: Path) -> tuple[float, Array] | str:
    command = [program, "inspect", str(path), "--unit", "mm", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    if done.returncode != 0 or done.stderr:
        return done.stderr.strip() or f"status {done.returncode}"
    found = json.loads(done.stdout)
    return found["volume_m3"] * 1e9, np.array([end["centre_m"] for end in found["openings"]]) * 1e3


def differences(found: tuple[float, Array], wanted: tuple[float, Array]) -> Array:
    """In the volume, as a share of it, and in the place of the worst opening."""
    if len(found[1]) != len(wanted[1]):
        return np.full(2, np.inf)
    distances = np.linalg.norm(found[1][:, None] - wanted[1][None], axis=2)
    return np.array([abs(found[0] / wanted[0] - 1), distances.min(axis=0).max()])


def saved_files(folder: str, mask: Array) -> Iterator[tuple[str, Path, Array]]:
    for save, frame, kind in itertools.product([by_nibabel, by_simpleitk, by_pynrrd], DIRECTIONS, TYPES):
        writer = save.__name__.removeprefix("by_")
        for path, matrix in save(f"{folder}/{writer}-{frame}-{kind}", mask.astype(kind), DIRECTIONS[frame]):
            yield writer, path, matrix


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("baseline", nargs="?")
    arguments = parser.parse_args()
    mask = branching_mask()
    limits = {"voxels": FROM_VOXELS, "baseline": FROM_BASELINE}
    worst: dict[str, Array] = {}
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for writer, path, matrix in saved_files(folder, mask):
            counts[f"files by {writer}"] += 1
            found = from_program(arguments.program, path)
            wanted: dict[str, tuple[float, Array] | str] = {"voxels": from_voxels(mask, matrix)}
            if arguments.baseline:
                wanted["baseline"] = from_program(arguments.baseline, path)
            for source, values in wanted.items():
                if isinstance(values, str):
                    counts["refused by the baseline"] += 1
                    continue
                errors = np.full(2, np.inf) if isinstance(found, str) else differences(found, values)
                worst[source] = np.maximum(worst.get(source, errors), errors)
                if not (errors <= limits[source]).all():
                    counts["failures"] += 1
                    print(f"{path.name}: {found}, but from the {source} {values}")
    for name, count in counts.items():
        print(f"{name}: {count}")
    for source, (volume, place) in worst.items():
        print(f"Largest differences from the {source}: {volume:.2g} of the volume, and {place:.2g} mm")
    return 1 if counts["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())

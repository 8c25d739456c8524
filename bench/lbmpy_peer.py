#!/usr/bin/env python3
"""Times lbmpy's BGK kernels and `bruit bench` in one run, and prints their ratios.

Needs `pip install lbmpy py-cpuinfo`, and CuPy for a GPU. The peer is timed on bare kernels with no
boundary handling, and Bruit on whole steps.
"""

import argparse
import functools
import importlib
import itertools
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import lbmpy
import numpy as np
import pystencils as ps
from lbmpy.advanced_streaming import Timestep
from lbmpy.sparse import create_lb_update_rule_sparse, create_symbolic_list
from numpy.typing import NDArray

Array = NDArray[Any]  # from NumPy or CuPy
Launch = tuple[ps.jit.KernelWrapper, dict[str, Array]]

LATTICES = ["D3Q19", "D3Q27"]
NUMBER_TYPES = {"f32": "float32", "f64": "float64"}
BLOCKS = [(64, 1, 1), (128, 1, 1), (256, 1, 1)]
ALIGNMENT = 128  # bytes


@dataclass(frozen=True)
class Speed:
    nodes: int
    mflups: float
    spread: float


@dataclass(frozen=True)
class Setup:
    gpu: bool
    quick: bool
    lattice: str

    @property
    def stencil(self) -> lbmpy.LBStencil:
        return lbmpy.LBStencil(self.lattice)

    @property
    def arrays(self) -> ModuleType:
        return importlib.import_module("cupy" if self.gpu else "numpy")

    def wait(self) -> None:
        if self.gpu:
            self.arrays.cuda.runtime.deviceSynchronize()


def kernel_config(setup: Setup, number: str, vectorise: bool) -> ps.CreateKernelConfig:
    if setup.gpu:
        return ps.CreateKernelConfig(target=ps.Target.CUDA, default_dtype=number)
    config = ps.CreateKernelConfig(target=ps.Target.CurrentCPU, default_dtype=number)
    config.cpu.openmp.enable = True
    if vectorise:
        config.cpu.vectorize.enable = True
        config.cpu.vectorize.assume_inner_stride_one = True
    return config


def method(setup: Setup, pattern: str = "pull", timestep: Timestep = Timestep.BOTH) -> lbmpy.LBMConfig:
    return lbmpy.LBMConfig(
        stencil=setup.stencil,
        method=lbmpy.Method.SRT,
        relaxation_rate=1.2,
        compressible=False,
        zero_centered=True,
        streaming_pattern=pattern,
        timestep=timestep,
    )


def noise(setup: Setup, count: int, number: str) -> Array:
    """Populations near rest. Zeros would hide a kernel that does nothing."""
    period = 4099
    values: Array = setup.arrays.empty((count // period + 1, period), number)
    values[:] = setup.arrays.asarray(np.random.default_rng(0).uniform(-1e-4, 1e-4, period).astype(number))
    return values.reshape(-1)[:count]


def box_array(setup: Setup, side: int, number: str) -> Array:
    """Indexed [x, y, z, link] with x fastest and one ghost layer. Each row's first inner node is aligned."""
    size = np.dtype(number).itemsize
    lanes = ALIGNMENT // size
    shape = (setup.stencil.Q, side + 2, side + 2, math.ceil((side + 2) / lanes) * lanes)
    values = noise(setup, math.prod(shape) + lanes, number)
    address: int = values.__cuda_array_interface__["data"][0] if setup.gpu else values.ctypes.data  # type: ignore[attr-defined]
    skip = (-(address // size) - 1) % lanes
    return values[skip : skip + math.prod(shape)].reshape(shape)[..., : side + 2].transpose(3, 2, 1, 0)


def time_launches(setup: Setup, nodes: int, launches: list[Launch], sample: Array) -> Speed:
    """Takes the launches in turn, one to a step. On a GPU it gives the best of several block sizes."""

    def time_rounds(rounds: int) -> float:
        setup.wait()
        start = time.perf_counter()
        for _ in range(rounds):
            for kernel, arguments in launches:
                kernel(**arguments)
        setup.wait()
        return nodes * rounds * len(launches) / (time.perf_counter() - start) / 1e6

    before = sample.copy()
    speeds = []
    blocks: list[tuple[int, int, int] | None] = [*BLOCKS] if setup.gpu else [None]
    for block in blocks:
        if block is not None:
            for kernel, arguments in launches:
                kernel.launch_config.trim_block_size(block)
                # pystencils keeps the old block size for arrays that it has seen.
                arguments.update({name: array.view() for name, array in arguments.items()})
        time_rounds(1)
        timings = [time_rounds(15 if setup.gpu else 3) for _ in range(5)]
        median = statistics.median(timings)
        speeds.append(Speed(nodes, median, (max(timings) - min(timings)) / median))
    if not 0 < float(abs(sample - before).max()) < 1:
        raise RuntimeError("the populations did not change, or ran away")
    return max(speeds, key=lambda speed: speed.mflups)


def time_dense(setup: Setup, number: str) -> Speed:
    """Two copies on a GPU, and in place (the AA pattern) on a CPU."""
    side = 32 if setup.quick else 256
    first = box_array(setup, side, number)
    strides = tuple(stride // first.itemsize for stride in first.strides)
    field = ps.Field("src", ps.FieldType.GENERIC, number, (2, 1, 0), first.shape, strides)

    def compiled(config: lbmpy.LBMConfig) -> ps.jit.KernelWrapper:
        options = kernel_config(setup, number, vectorise=True)
        options.ghost_layers = 1
        optimisation = lbmpy.LBMOptimisation(symbolic_field=field, cse_global=True)
        return lbmpy.create_lb_function(lbm_config=config, lbm_optimisation=optimisation, config=options)

    launches: list[Launch]
    if setup.gpu:
        second = box_array(setup, side, number)
        kernel = compiled(method(setup))
        launches = [(kernel, {"src": first, "dst": second}), (kernel, {"src": second, "dst": first})]
    else:
        launches = [
            (compiled(method(setup, "aa", step)), {"src": first}) for step in (Timestep.EVEN, Timestep.ODD)
        ]
    return time_launches(setup, side**3, launches, first[:, side // 2, side // 2])


@functools.cache
def tube_index(setup: Setup, radius: int, length: int) -> Array:
    """Where each node pulls each moving population from, in a periodic tube that fills 10% of its box.

    The table has the form of lbmpy's SparseLbMapper, whose loop in Python is too slow at this size.
    """
    side = round(radius * math.sqrt(10 * math.pi))
    across = np.arange(side) - (side - 1) / 2
    y, x = np.nonzero(np.hypot(across[:, None], across[None, :]) < radius)
    rank = np.full((side, side), -1, np.int32)
    rank[y, x] = np.arange(len(x))
    nodes = len(x) * length
    planes = len(x) * np.arange(length, dtype=np.int32)[:, None]
    index = np.empty((setup.stencil.Q - 1, length, len(x)), np.uint32)
    for link in range(1, setup.stencil.Q):
        cx, cy, cz = setup.stencil[link]
        behind = rank[y - cy, x - cx]
        streamed = np.roll(planes, cz, axis=0) + (link * nodes + behind)
        bounced = planes + (setup.stencil.index((-cx, -cy, -cz)) * nodes + rank[y, x])
        index[link - 1] = np.where(behind >= 0, streamed, bounced)
    return index.reshape(setup.stencil.Q - 1, nodes)


def time_list(setup: Setup, number: str) -> Speed:
    # About as many nodes as the vessel of `bruit bench`, and an odd multiple of 32 to spread the cache sets.
    table = tube_index(setup, *((8, 32) if setup.quick else (80, 600) if setup.gpu else (50, 376)))
    nodes = table.shape[1]
    rule = create_lb_update_rule_sparse(
        lbmpy.create_lb_collision_rule(
            lbm_config=method(setup), lbm_optimisation=lbmpy.LBMOptimisation(cse_global=True)
        ),
        create_symbolic_list("src", nodes, setup.stencil.Q, number, "SoA"),
        create_symbolic_list("dst", nodes, setup.stencil.Q, number, "SoA"),
        create_symbolic_list("idx", nodes, setup.stencil.Q - 1, "uint32", "SoA"),
    )
    # pystencils cannot vectorise loads through an index, which leaves that to the compiler.
    config = kernel_config(setup, number, vectorise=False)
    config.ghost_layers = 0
    config.skip_independence_check = True
    kernel = ps.create_kernel(rule, config).compile()
    index = setup.arrays.asarray(table).T
    first, second = (
        noise(setup, setup.stencil.Q * nodes, number).reshape(setup.stencil.Q, nodes).T for _ in range(2)
    )
    launches: list[Launch] = [
        (kernel, {"src": first, "dst": second, "idx": index}),
        (kernel, {"src": second, "dst": first, "idx": index}),
    ]
    return time_launches(setup, nodes, launches, first[:256])


def attempt(name: str, measure: Callable[[Setup, str], Speed], setup: Setup, precision: str) -> Speed | None:
    try:
        return measure(setup, NUMBER_TYPES[precision])
    except Exception as error:
        print(f"lbmpy's {name} kernel failed on {setup.lattice} in {precision}: {error!r:.600}", flush=True)
        return None


def run_bruit(program: str, device: str) -> list[dict[str, Any]]:
    command = [program, "bench", "vessel", "box", "--device", device, "--json"]
    try:
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    except (OSError, subprocess.CalledProcessError, json.JSONDecodeError) as error:
        print(f"bruit bench failed: {error}", flush=True)
        return []
    print(f"{report['device']}; memory moves {report['bandwidth_bytes_s'] / 1e9:.0f} GB/s", flush=True)
    return list(report["results"])


def print_table(ours: list[dict[str, Any]], peers: dict[tuple[str, str, str], Speed | None]) -> None:
    def print_row(code: str, lattice: str, description: str, precision: str, speed: Speed) -> None:
        rivals = [peers.get((name, lattice, precision)) for name in ("dense", "list")]
        ratios = " | ".join(f"{speed.mflups / rival.mflups:.2f}" if rival else "" for rival in rivals)
        figures = f"{speed.nodes:,} | {speed.mflups:,.0f} | {speed.spread:.1%}"
        print(f"| {code} | {lattice} {description} | {precision} | {figures} | {ratios} |")

    print("\n| code | method | precision | nodes | MFLUPS | spread | over dense | over list |")
    print("|---" * 8 + "|")
    for precision in NUMBER_TYPES:
        for name, lattice in itertools.product(("dense", "list"), LATTICES):
            if peer := peers[name, lattice, precision]:
                print_row(f"lbmpy {name}", lattice, "bgk", precision, peer)
        for row in ours:
            if row["precision"] == precision:
                words = (row[key] for key in ("collision", "turbulence", "schedule"))
                description = " ".join(word for word in words if word != "none")
                speed = Speed(row["nodes"], row["mflups"], row["spread"])
                print_row(f"Bruit {row['name']}", row["lattice"], description, precision, speed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bruit", help="the program to compare with")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--quick", action="store_true", help="tiny grids for lbmpy, to see that it runs")
    arguments = parser.parse_args()
    gpu = arguments.device == "gpu"

    # Bruit goes first, before the peer holds any memory or threads.
    ours = run_bruit(arguments.bruit, arguments.device)
    print(f"lbmpy {lbmpy.__version__}, for {'CUDA' if gpu else ps.Target.auto_cpu().name}", flush=True)
    peers = {
        (name, lattice, precision): attempt(name, measure, Setup(gpu, arguments.quick, lattice), precision)
        for name, measure in (("dense", time_dense), ("list", time_list))
        for lattice in LATTICES
        for precision in NUMBER_TYPES
    }
    print_table(ours, peers)
    return 0 if ours and all(peers.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

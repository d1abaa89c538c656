"""Run the exercises' solutions on the card, and print a table that sets them against the lab.

`measure.py` calls this, with `cuda`, `numba`, `programs` or `race`. `warpbook grade` supplies each launch, its data,
and what the lab made of it. For the last two it also writes the whole program that a reader would download.
"""

from __future__ import annotations

import argparse
import array
import importlib.util
import json
import math
import os
import re
import runpy
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import BOOK, COUNTED, FailedError, Row, SkippedError, checksum, counters, print_table, profile, run

SECTORS, WAVEFRONTS = (table.metric for table in COUNTED)
METRICS = {
    "global_load_sectors": f"{SECTORS}_ld.sum",
    "global_store_sectors": f"{SECTORS}_st.sum",
    "shared_load_wavefronts": f"{WAVEFRONTS}_ld.sum",
    "shared_store_wavefronts": f"{WAVEFRONTS}_st.sum",
}
# Each type of buffer, as C++ and as `array` name it.
TYPES = {
    "float32": ("float", "f"),
    "int32": ("int", "i"),
    "uint32": ("unsigned", "I"),
    "uint8": ("unsigned char", "B"),
}
# How far the card may be from the lab, as a share of the largest output: room for rounding and no more.
ROUNDING = 1e-5
# A line that a downloaded program prints for one launch.
PRINTED = re.compile(
    r"(?P<launch>.*?): .*?(?P<verdict>right|wrong|not checked)(, checksum (?P<checksum>\S+))?, (?P<time>\S+) us"
)
RACE_RUNS = 10

Json = dict[str, Any]


def packed(buffer: Json, values: list[Any]) -> array.array[Any]:
    """Numbers from the JSON, in a buffer's own type."""
    convert = float if buffer["type"] == "float32" else int
    return array.array(TYPES[buffer["type"]][1], map(convert, values))


@dataclass(frozen=True)
class Launch:
    """One launch of one solution, as `warpbook grade --json` describes it."""

    solution: Path
    graded: Json

    def buffers(self) -> dict[str, Json]:
        """The arguments that are arrays, by name."""
        return {argument["name"]: argument for argument in self.graded["arguments"] if "values" in argument}

    def row(self, results: dict[str, bytes]) -> Row:
        """Compare the outputs that the card left with the lab's."""
        card, lab = [], []
        for name in (output["name"] for output in self.graded["outputs"]):
            expected = packed(self.buffers()[name], self.graded["report"]["buffers"][name])
            card += array.array(expected.typecode, results[name]).tolist()
            lab += expected.tolist()
        difference = max(abs(a - b) for a, b in zip(card, lab, strict=True)) / max(map(abs, lab))
        if difference > ROUNDING or not all(map(math.isfinite, card)):
            raise FailedError(f"{self.solution}, {self.graded['sizes']}: the card's output is not the lab's")
        return {
            "exercise": self.solution.parent.name,
            "launch": self.graded["sizes"],
            "checksum": checksum(card),
            "difference": f"{difference:.2g}",
            "same_output": str(int(card == lab)),
        }


def launches_of(extension: str) -> list[Launch]:
    """Every launch of the solutions in one language, for the exercises that come in all three."""
    return [
        Launch(solution, graded)
        for solution in sorted(BOOK.glob(f"exercises/*/solution.{extension}"))
        if solution.with_suffix(".py").exists()
        for graded in json.loads(run("warpbook", "grade", solution.parent, solution, "--json").stdout)["launches"]
    ]


def call(launch: Launch, space: str, folder: Path) -> str:
    """The C++ that makes a launch, on buffers that are kept as files in `folder`."""
    folder.mkdir()
    arguments = []
    for argument in launch.graded["arguments"]:
        if "values" in argument:
            path = folder / argument["name"]
            path.write_bytes(packed(argument, argument["values"]))
            arguments.append(f"Buffer<{TYPES[argument['type']][0]}>({json.dumps(str(path))}).data")
        else:
            arguments.append(str(argument["value"]))
    grid, block = (f"dim3{tuple(launch.graded[size])}" for size in ("grid", "block"))
    kernel, shared = launch.graded["report"]["kernel"], launch.graded["shared"] or 0
    return f"    {space}::{kernel}<<<{grid}, {block}, {shared}>>>({', '.join(arguments)});\n"


def compile_launches(launches: list[Launch], scratch: Path) -> Path:
    """One program that makes all the launches. Under -G the compiler neither merges nor removes an access."""
    spaces = {launch.solution: f"exercise{index}" for index, launch in enumerate(launches)}
    includes = "".join(f'namespace {space} {{\n#include "{path}"\n}}\n' for path, space in spaces.items())
    calls = "".join(call(it, spaces[it.solution], scratch / str(index)) for index, it in enumerate(launches))
    (scratch / "launches.inc").write_text(f"{includes}void launch_all() {{\n{calls}}}\n", encoding="utf-8")
    program = scratch / "program"
    run("nvcc", BOOK / "kernels/exercises.cu", "-o", program, "-G", "-std=c++17", "-arch=native", f"-I{scratch}")
    return program


def measure_cuda() -> list[Row]:
    """The outputs and the four counters of the CUDA C++ solutions."""
    launches = launches_of("cu")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        program = compile_launches(launches, scratch)
        run(program)
        rows = [
            launch.row({name: (scratch / str(index) / f"{name}.after").read_bytes() for name in launch.buffers()})
            for index, launch in enumerate(launches)
        ]
        readings = counters(profile(program, ["--cache-control=none", "--metrics", ",".join(METRICS.values())]))
    for row, launch, reading in zip(rows, launches, readings, strict=True):
        card = {name: round(float(reading[metric])) for name, metric in METRICS.items()}
        gap = sum(abs(count - launch.graded["report"][name]) for name, count in card.items())
        row |= {name: str(count) for name, count in card.items()}
        row |= {"gap": str(gap), "same_counters": str(int(gap == 0))}
    return rows


def measure_numba() -> list[Row]:
    """The outputs of the Python solutions."""
    if importlib.util.find_spec("numba") is None:
        raise SkippedError("needs the Python packages numba and numba-cuda")
    import numpy

    # Some releases of numba-cuda still use this name, which NumPy has dropped.
    vars(numpy).setdefault("row_stack", numpy.vstack)
    from numba import cuda

    rows = []
    for launch in launches_of("py"):
        graded = launch.graded
        buffers = {
            name: cuda.to_device(numpy.array(packed(buffer, buffer["values"])).reshape(buffer["shape"]))
            for name, buffer in launch.buffers().items()
        }
        kernel = runpy.run_path(str(launch.solution))[graded["report"]["kernel"]]
        arguments = [buffers.get(argument["name"], argument.get("value")) for argument in graded["arguments"]]
        kernel[tuple(graded["grid"]), tuple(graded["block"]), 0, graded["shared"] or 0](*arguments)
        rows.append(launch.row({name: buffer.copy_to_host().tobytes() for name, buffer in buffers.items()}))
    return rows


@dataclass(frozen=True)
class Program:
    """A kernel's downloaded program, compiled, and what the lab made of each launch."""

    kernel: Path
    binary: Path
    graded: list[Json]

    def launches(self) -> list[re.Match[str]]:
        """Run it, and read its line for each launch. A wrong result is no error here."""
        done = subprocess.run([self.binary], capture_output=True, text=True, check=False)
        lines = [match for line in done.stdout.splitlines() if (match := PRINTED.fullmatch(line))]
        if len(lines) < max(len(self.graded), len(done.stdout.splitlines())):
            raise FailedError(f"{self.kernel}: {done.stdout}{done.stderr}")
        return lines


def is_right(launch: Json) -> bool:
    """Whether the lab found no fault and no wrong output in a launch."""
    return not launch["report"]["faults"] and all(output["complaint"] is None for output in launch["outputs"])


def take_to_gpu(kernel: Path, scratch: Path, *, even_if_wrong: bool = False) -> Program | None:
    """Write a kernel's program, and build it by the command at its top. A starter that is wrong is left out."""
    source = scratch / f"{kernel.parent.name}-{kernel.stem}.cu"
    grading = ["warpbook", "grade", str(kernel.parent), str(kernel), "--json", "--program", str(source)]
    done = subprocess.run(grading, capture_output=True, text=True, check=False)
    if not done.stdout:
        raise FailedError(done.stderr)
    graded = json.loads(done.stdout)["launches"]
    if kernel.stem == "starter" and not even_if_wrong and not all(map(is_right, graded)):
        return None
    line = next(line for line in source.read_text(encoding="utf-8").splitlines() if " nvcc " in line)
    command = shlex.split(line.removeprefix("//").partition("&&")[0])
    run(*(scratch / word if word.startswith(source.stem) else word for word in command))
    return Program(kernel, source.with_suffix(""), graded)


def lab_checksum(launch: Json) -> str:
    """The checksum that a program would print for the lab's outputs."""
    buffers = {argument["name"]: argument for argument in launch["arguments"]}
    names = (output["name"] for output in launch["outputs"])
    return checksum(value for name in names for value in packed(buffers[name], launch["report"]["buffers"][name]))


def measure_programs() -> list[Row]:
    """What the downloaded programs print, wrong or right, for every CUDA C++ solution and every slow starter."""
    run("warpbook", "--version")
    kernels = sorted([*BOOK.glob("exercises/*/solution.cu"), *BOOK.glob("exercises/*/starter.cu")])
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            programs = list(pool.map(lambda kernel: take_to_gpu(kernel, Path(folder)), kernels))
        for program in filter(None, programs):
            checksums = {launch["sizes"]: lab_checksum(launch) for launch in program.graded}
            for line in program.launches():
                rows.append(
                    {
                        "exercise": program.kernel.parent.name,
                        "kernel": program.kernel.stem,
                        "launch": line["launch"],
                        "verdict": line["verdict"],
                        "checksum": line["checksum"] or "",
                        "same_checksum": str(int(line["checksum"] == checksums.get(line["launch"], ""))),
                        "microseconds": line["time"],
                    }
                )
    return rows


def measure_race() -> list[Row]:
    """Whether the card gives the right output for a kernel in which the lab finds races."""
    run("warpbook", "--version")
    with tempfile.TemporaryDirectory() as folder:
        program = take_to_gpu(BOOK / "exercises/hidden-race/starter.cu", Path(folder), even_if_wrong=True)
        if program is None or any(map(is_right, program.graded)):
            raise FailedError("the lab should find a race in every launch of the starter")
        return [
            {"run": str(number + 1), "launch": line["launch"], "right": str(int(line["verdict"] == "right"))}
            for number in range(RACE_RUNS)
            for line in program.launches()
            if line["verdict"] != "not checked"
        ]


def main() -> int:
    """Print the table that the command line names."""
    ways = {"cuda": measure_cuda, "numba": measure_numba, "programs": measure_programs, "race": measure_race}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=ways)
    return print_table(ways[parser.parse_args().way])


if __name__ == "__main__":
    sys.exit(main())

"""Run Triton kernels on the card, and print one table. Needs PyTorch and Triton.

`measure.py` calls this with the table's name. `exercises` also needs `warpbook` on the PATH.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from measure import BOOK, KERNELS, MEASUREMENTS, SKIPPED, FailedError, Row, checksum, print_table, read_rows, run

if not all(map(importlib.util.find_spec, ("torch", "triton"))):
    print("needs the Python packages torch and triton", file=sys.stderr)
    sys.exit(SKIPPED)

import torch
import triton_compiled
from triton_card import kernel_in, microseconds, resources, value_of
from triton_rivals import measure_rivals


def launcher(row: Row) -> Callable[[], Any]:
    """The launch that a row of estimates_triton.csv describes."""
    kernel = kernel_in(KERNELS / "timed" / row["file"], row["kernel"])
    arguments = {name: value_of(text) for name, text in (word.split("=") for word in row["arguments"].split())}
    options = {name: int(row[name]) for name in ("num_warps", "num_stages")}
    return partial(kernel[tuple(map(int, row["grid"].split(",")))], **arguments, **options)


def measure_estimates() -> list[Row]:
    """The launches that the estimate is checked against, with this card's times. No result is checked."""
    rows = read_rows((MEASUREMENTS / "estimates_triton.csv").read_text(encoding="utf-8"))
    for row in rows:
        launch = launcher(row)
        row |= resources(launch()) | {"measured": f"{microseconds(launch):.1f}"}
    return rows


def run_graded(solution: Path, graded: dict[str, Any], tolerance: float) -> Row:
    """Repeat a launch that `warpbook grade` describes, and hold the card to the lab by the grader's own rule."""
    arguments = {
        argument["name"]: argument["value"]
        if "value" in argument
        else torch.tensor(list(map(float, argument["values"])), device="cuda").to(getattr(torch, argument["type"]))
        for argument in graded["arguments"]
    }
    kernel_in(solution, graded["report"]["kernel"])[tuple(graded["grid"])](**arguments)
    names = [output["name"] for output in graded["outputs"]]
    difference = 0.0
    for name in names:
        card = arguments[name].cpu().double()
        # The JSON has only the digits that single out a number in its own type.
        lab = torch.tensor(graded["report"]["buffers"][name], dtype=torch.float64).to(arguments[name].dtype).double()
        gaps, scale = (card - lab).abs(), lab.abs() + lab.abs().mean()
        if not (gaps <= tolerance * scale).all():
            raise FailedError(f"{solution}, {graded['sizes']}: the card's `{name}` is not the lab's")
        difference = max(difference, (gaps / scale).nan_to_num().max().item())
    row = {"exercise": solution.parent.name, "launch": graded["sizes"], "tolerance": f"{tolerance:g}"}
    row["checksum"] = checksum(value for name in names for value in arguments[name].tolist())
    return row | {"difference": f"{difference:.2g}", "same_output": str(int(difference == 0))}


def measure_exercises() -> list[Row]:
    """Every launch of every solution in Triton."""
    rows = []
    for solution in sorted(BOOK.glob("exercises/*/solution.triton.py")):
        stated = re.search(r"\ntolerance = (\S+)", solution.with_name("exercise.toml").read_text(encoding="utf-8"))
        tolerance = float(stated[1]) if stated else 0
        launches = json.loads(run("warpbook", "grade", solution.parent, solution, "--json").stdout)["launches"]
        rows += [run_graded(solution, graded, tolerance) for graded in launches]
    return rows


def main() -> int:
    """Print the table that the command line names."""
    ways: dict[str, Callable[[], list[Row]]] = {
        "estimates": measure_estimates,
        "exercises": measure_exercises,
        "rivals": measure_rivals,
        "sectors": triton_compiled.measure_sectors,
        "once": triton_compiled.launch_small_adds,
        "ragged": triton_compiled.measure_ragged,
        "rows": triton_compiled.measure_rows,
        "tuning": triton_compiled.measure_tuning,
        "compiled": lambda: triton_compiled.save_compiled(options.out / "triton_compiled"),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=ways)
    parser.add_argument("out", nargs="?", type=Path, default=Path(), help="where `compiled` puts its folder")
    options = parser.parse_args()
    torch.manual_seed(0)
    return print_table(ways[options.way])


if __name__ == "__main__":
    sys.exit(main())

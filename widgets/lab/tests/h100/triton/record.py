"""Runs the kernels beside this file under Triton on a GPU, and prints `recorded.jsonl`.

Usage: python3 record.py > recorded.jsonl. It needs PyTorch and Triton.
The committed lines are from Triton 3.6 on an H100.

A kernel is a function whose parameters are `iota`, `whole` and `real`. It runs as one program on 1,024 numbers of each:
0, 1, 2, … as int32, zeros as int64, and zeros as float32. Zeros at the end of an output are left out.
"""

import ast
import importlib.util
import json
import math
import multiprocessing
import sys
from pathlib import Path

import torch
import triton

ELEMENTS = 1024
PARAMETERS = ["iota", "whole", "real"]


def kernels() -> list[tuple[Path, str]]:
    """Each kernel's file and name."""
    return [
        (file, node.name)
        for file in sorted(Path(__file__).resolve().parent.glob("*.py"))
        for node in ast.parse(file.read_text(encoding="utf-8")).body
        if isinstance(node, ast.FunctionDef) and [parameter.arg for parameter in node.args.args] == PARAMETERS
    ]


def written(buffer: torch.Tensor) -> list[float | str]:
    """A buffer up to its last number that is not zero, with NaNs and infinities as text."""
    values = buffer.tolist()
    while values and values[-1] == 0:
        values.pop()
    return [value if math.isfinite(value) else str(value) for value in values]


def record(kernel: tuple[Path, str]) -> str | None:
    """One kernel's line, or None if Triton refuses it."""
    file, name = kernel
    specification = importlib.util.spec_from_file_location(f"corner_{file.stem}", file)
    assert specification and specification.loader
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    triton.set_allocator(lambda size, _alignment, _stream: torch.empty(size, dtype=torch.int8, device="cuda"))
    iota = torch.arange(ELEMENTS, dtype=torch.int32, device="cuda")
    whole, real = (torch.zeros(ELEMENTS, dtype=kind, device="cuda") for kind in (torch.int64, torch.float32))
    try:
        getattr(module, name)[(1,)](iota, whole, real)
        line = {"file": file.name, "kernel": name, "whole": written(whole), "real": written(real)}
    except (triton.TritonError, RuntimeError) as error:
        print(f"{file.name}: {name}: {error}", file=sys.stderr)
        return None
    return json.dumps(line, separators=(",", ":"))


if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool(4) as pool:
        lines = pool.map(record, kernels())
    print("\n".join(filter(None, lines)))
    sys.exit(0 if all(lines) else "some kernels did not run, so the record is not whole")

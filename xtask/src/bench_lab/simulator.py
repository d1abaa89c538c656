"""Transposes random numbers in Numba's CUDA simulator, checks it, and prints the seconds that the launch alone took.

Usage: NUMBA_ENABLE_CUDASIM=1 python simulator.py FILE N
"""

import runpy
import sys
import time
from pathlib import Path

import numpy


def main() -> None:
    path, n = Path(sys.argv[1]), int(sys.argv[2])
    kernel = runpy.run_path(str(path))[path.stem]
    source = numpy.random.default_rng(0).random(n * n, dtype=numpy.float32)
    result = numpy.zeros_like(source)
    start = time.perf_counter()
    kernel[(n // 32, n // 32), (32, 8)](source, result, n)
    seconds = time.perf_counter() - start
    if not numpy.array_equal(result.reshape(n, n), source.reshape(n, n).T):
        sys.exit("the simulator's transpose is wrong")
    print(seconds)


if __name__ == "__main__":
    main()

"""Measures how builds grow: each kind of book at a usual size and at ten times that, by processor time and peak memory.

Usage: python3 xtask/src/bench/growth.py WARPBOOK [SCALE...]

Work that grows in step with the book takes about ten times as long at scale 10; quadratic work takes a hundred times.
"""

import os
import random
import string
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

Files = dict[str, str]


def chapters(texts: list[str]) -> Files:
    summary = "".join(f"- [Chapter {n}](c{n}.md)\n" for n in range(len(texts)))
    return {"src/SUMMARY.md": summary} | {f"src/c{n}.md": text for n, text in enumerate(texts)}


def table(rows: int) -> Files:
    return {"src/t.csv": "n,kernel,ms\n" + "".join(f"{n},tiled{n % 7},{n % 977}.25\n" for n in range(rows))}


def look_up(row: int) -> str:
    return f'{{value}}`cell("t.csv", "ms", "n", {row})`\n\n'


def words(count: int, seed: int) -> list[str]:
    rng = random.Random(seed)
    return ["".join(rng.choices(string.ascii_lowercase, k=12)) for _ in range(count)]


def shared_table(scale: int) -> Files:
    return table(30_000 * scale) | chapters([look_up(n) for n in range(40 * scale)])


def refused_table(scale: int) -> Files:
    return {"src/t.csv": "n,ms\n" + "1,2\n" * 400_000 * scale + "1,2,3\n"} | chapters([look_up(1)])


def many_columns(scale: int) -> Files:
    count = 20_000 * scale
    text = ",".join(f"c{n}" for n in range(count)) + "\n" + ",".join(["1"] * count)
    return {"src/t.csv": text} | chapters(['{value}`rows("t.csv")`'])


def many_look_ups(scale: int) -> Files:
    return table(3_000 * scale) | chapters(["".join(look_up(n) for n in range(3_000 * scale))])


def unknown_terms(scale: int) -> Files:
    glossary = "```{glossary}\n" + "".join(f"{word}\n: A word.\n\n" for word in words(1_500 * scale, 0)) + "```\n"
    texts = [" ".join(f"{{term}}`{word}`" for word in words(30, n + 1)) for n in range(300 * scale)]
    return chapters([glossary, *texts])


def many_redirects(scale: int) -> Files:
    count = 100 * scale
    lines = "".join(f'"/old/{n}.html" = "../c{n % count}.md"\n' for n in range(20 * count))
    return {"book.toml": f"[output.html.redirect]\n{lines}"} | chapters(["Text."] * count)


def measure(warpbook: str, make: Callable[[int], Files], scale: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts from its parent's, so the book is made by another process.
        if (writer := os.fork()) == 0:
            Path(folder, "src").mkdir()
            for name, text in make(scale).items():
                Path(folder, name).write_text(text)
            os._exit(0)
        os.waitpid(writer, 0)
        child = subprocess.Popen([warpbook, "check", folder], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        return "crashed"
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {megabytes:.0f} MB"


def main() -> None:
    scales = [int(scale) for scale in sys.argv[2:]] or [1, 10]
    print("| Book |", " | ".join(f"Scale {scale}" for scale in scales), "|")
    print("| --- |" + " --: |" * len(scales))
    for make in [shared_table, refused_table, many_columns, many_look_ups, unknown_terms, many_redirects]:
        results = [measure(sys.argv[1], make, scale) for scale in scales]
        print(f"| {make.__name__.replace('_', ' ').capitalize()} |", " | ".join(results), "|", flush=True)


if __name__ == "__main__":
    main()

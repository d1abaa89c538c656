#!/usr/bin/env python3
"""Rerun the book's measurements on the NVIDIA card in this machine.

Each table in measurements/ comes from one program in kernels/, either printed by it or read from
Nsight Compute's counters as it runs. Needs nvidia-smi and nvcc; the counters also need ncu.
"""

from __future__ import annotations

import argparse
import csv
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BOOK = Path(__file__).resolve().parent
KERNELS = BOOK / "kernels"
MEASUREMENTS = BOOK / "measurements"
SKIPPED = 77  # the exit status of a program that the card cannot run
TIME_LIMIT_S = 300

TIMED = [
    "stride",
    "misalignment",
    "records",
    "divergence",
    "banks",
    "latency",
    "fma",
    "inflight",
    "occupancy",
    "waves",
    "transpose",
    "conflicts",
    "reduce",
    "pipeline",
    "ladder",
    "aliasing",
    "unrolling",
    "local_memory",
    "spills",
    "footprint",
    "split_k",
    "flash_decode",
    "round_trip",
    "mistakes",
    "scan",
    "ordering",
    "fences",
    "last_block",
    "launches",
    "copies",
    "overlap",
]

REPORT_SECTIONS = {
    "GPU Speed Of Light Throughput": "throughput",
    "Scheduler Statistics": "schedulers",
    "Warp State Statistics": "warps",
    "Occupancy": "occupancy",
}

Row = dict[str, str]


class SkippedError(Exception):
    """This machine cannot make the measurement."""


class FailedError(Exception):
    """A program did not compile, did not finish, or got a wrong result."""


@dataclass(frozen=True)
class Card:
    """The GPU, and the software that drives it."""

    name: str
    driver: str
    capability: int
    cuda: str


@dataclass(frozen=True)
class Job:
    """How one table is made: `measure` takes the `source`, compiled if it is CUDA, and the output folder."""

    table: str
    source: Path
    method: str
    measure: Callable[[Path, Path], list[Row]]
    patterns: Callable[[], str] | None = None


def run(
    *command: str | Path, folder: Path | None = None, allowed: Sequence[int] = (0,)
) -> subprocess.CompletedProcess[str]:
    """Run a command in `folder` until it exits with an `allowed` status, or raise the reason why it did not."""
    words = [str(word) for word in command]
    if not words[0].startswith("./") and shutil.which(words[0]) is None:
        raise SkippedError(f"needs {words[0]} on the PATH")
    try:
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT_S, check=False)
    except subprocess.TimeoutExpired as error:
        raise FailedError(f"{words[0]} took over {TIME_LIMIT_S} s") from error
    if done.returncode == SKIPPED:
        raise SkippedError(done.stderr.strip())
    if "ERR_NVGPUCTRPERM" in done.stdout:
        raise SkippedError("needs permission to read the GPU's counters (ERR_NVGPUCTRPERM)")
    if done.returncode not in allowed:
        said = (done.stdout[-2000:] + done.stderr).strip()
        raise FailedError(f"{Path(words[0]).name} exited with {done.returncode}\n{said}")
    return done


def read_rows(text: str) -> list[Row]:
    """The rows of a CSV table, by column name."""
    return list(csv.DictReader(io.StringIO(text)))


def table_text(rows: Sequence[Row]) -> str:
    """A CSV table, with the first row's columns."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    """Write a CSV table."""
    path.write_text(table_text(rows), encoding="utf-8")


def checksum(values: Iterable[float]) -> str:
    """A sum of a launch's outputs, each weighted by its place, by which tests hold the lab to the card."""
    # Python's `sum` makes up for rounding, and the downloaded programs, which print this too, do not.
    total = 0.0
    for i, value in enumerate(values):
        total += value * (1 + i % 251)
    return f"{total:.15g}"


def print_table(measure: Callable[[], Sequence[Row]]) -> int:
    """Print what a script measures, or why it could not. Gives the exit status by which `run` tells those apart."""
    try:
        rows = measure()
    except (SkippedError, FailedError) as reason:
        print(reason, file=sys.stderr)
        return SKIPPED if isinstance(reason, SkippedError) else 1
    sys.stdout.write(table_text(rows))
    return 0


def find_card(index: int) -> Card:
    """Describe the card that nvidia-smi lists at `index`, and have CUDA programs use it."""
    query = "--query-gpu=name,driver_version,compute_cap,uuid"
    listed = run("nvidia-smi", query, "--format=csv,noheader", f"--id={index}").stdout
    name, driver, capability, uuid = (field.strip() for field in listed.split(","))
    os.environ["CUDA_VISIBLE_DEVICES"] = uuid
    release = re.search(r"release ([\d.]+)", run("nvcc", "--version").stdout)
    return Card(name, driver, int(capability.replace(".", "")), release[1] if release else "")


def build(job: Job, card: Card, scratch: Path) -> Path:
    """Compile a job's program for the card."""
    if job.source.suffix == ".py":
        return job.source
    if job.source.parent.name == "hopper" and card.capability != 90:
        raise SkippedError("needs a Hopper card (compute capability 9.0)")
    folder = scratch / job.table
    folder.mkdir()
    if job.patterns:
        (folder / "patterns.inc").write_text(job.patterns(), encoding="utf-8")
    target = "90a" if card.capability == 90 else str(card.capability)
    flags = [f"-gencode=arch=compute_{target},code=sm_{target}", f"-DCAPABILITY={card.capability}"]
    flags += ["-std=c++17", "-O1", f"-I{folder}"]
    if "<cublas_v2.h>" in job.source.read_text(encoding="utf-8"):
        flags.append("-lcublas")
    run("nvcc", job.source, "-o", folder / "program", *flags)
    return folder / "program"


def printed(program: Path, _out: Path) -> list[Row]:
    """The table that a program prints. What it says on standard error is passed on."""
    done = run(program)
    sys.stderr.write(done.stderr)
    return read_rows(done.stdout)


def profile(program: Path, options: Sequence[str], arguments: Sequence[str] = ()) -> Path:
    """Run a program under Nsight Compute, leaving the card's clocks alone, and give the report."""
    report = program.with_suffix(".ncu-rep")
    run("ncu", "--clock-control=none", "--export", report, *options, program, *arguments)
    return report


def counters(report: Path) -> list[Row]:
    """Every metric of each launch in a report, in base units and without thousands separators."""
    text = run("ncu", "--import", report, "--csv", "--page=raw", "--print-units=base").stdout
    _units, *launches = read_rows(text)
    return [{name: value.replace(",", "") for name, value in row.items()} for row in launches]


@dataclass(frozen=True)
class Counted:
    """A table of access patterns, whose last column is a counter's reading for each."""

    table: str
    space: str
    metric: str

    def rows(self) -> list[Row]:
        """The book's patterns, with the counts last measured."""
        return read_rows((MEASUREMENTS / f"{self.table}.csv").read_text(encoding="utf-8"))

    def patterns(self) -> str:
        """The patterns as counted.cu includes them."""
        return "".join(
            f"PATTERN({self.space}, {row['access'].upper()}, {row['width']}, "
            f"{row.get('offset', 0)}, ({row['index']}), ({row['active']}))\n"
            for row in self.rows()
        )

    def measure(self, program: Path, _out: Path) -> list[Row]:
        """The patterns, with this card's counts."""
        metrics = {"load": f"{self.metric}_ld.sum", "store": f"{self.metric}_st.sum"}
        options = ["--cache-control=none", "--metrics", ",".join(metrics.values())]
        rows, launches = self.rows(), counters(profile(program, options))
        if len(rows) != len(launches):
            raise FailedError(f"{len(rows)} patterns, but {len(launches)} launches")
        return [
            {**row, self.table: f"{float(launch[metrics[row['access']]]):.0f}"}
            for row, launch in zip(rows, launches, strict=True)
        ]


COUNTED = [
    Counted("sectors", "GLOBAL", "l1tex__t_sectors_pipe_lsu_mem_global_op"),
    Counted("wavefronts", "SHARED", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op"),
]


def metric_names() -> dict[str, str]:
    """Nsight Compute's name for each column of the profiles."""
    rows = read_rows((KERNELS / "metrics.csv").read_text(encoding="utf-8"))
    return {row["column"]: row["metric"] for row in rows}


def profile_once(program: Path, *options: str) -> Path:
    """Profile the launches that a program marks when it is given --once."""
    metrics = ",".join(metric_names().values())
    return profile(program, ["--profile-from-start=off", "--metrics", metrics, *options], ["--once"])


def profile_rows(report: Path) -> list[Row]:
    """One row for each launch in a report, named for its kernel."""
    names = metric_names()
    return [
        {
            "kernel": re.sub(r"^\w+::|(_matmul)?\(.*", "", launch["Kernel Name"]),
            **{column: launch[metric] for column, metric in names.items()},
        }
        for launch in counters(report)
    ]


def report_tables(text: str) -> str:
    """The tables of a printed report, each between anchors so that a chapter can include it."""
    tables = []
    for title, body in re.findall(r"^    Section: (.+)\n((?:    (?!INF|OPT)\S.*\n)+)", text, re.MULTILINE):
        if title in REPORT_SECTIONS:
            anchor = REPORT_SECTIONS[title]
            table = f"Section: {title}\n{textwrap.dedent(body)}"
            tables.append(f"# ANCHOR: {anchor}\n{table}# ANCHOR_END: {anchor}\n")
    return "\n".join(tables)


def profile_transposes(program: Path, out: Path) -> list[Row]:
    """Profile the transposes, and keep the report's own text as well."""
    report = profile_once(program, "--set=full")
    (out / "profile").mkdir(exist_ok=True)
    rows = profile_rows(report)
    for row in rows:
        text = run("ncu", "--import", report, "--kernel-name", row["kernel"]).stdout
        (out / "profile" / f"{row['kernel']}.txt").write_text(report_tables(text), encoding="utf-8")
    return rows


def profile_ladder(program: Path, _out: Path) -> list[Row]:
    """Profile the rungs of the matmul ladder, and set the counts against the arithmetic done."""
    rungs = read_rows(run(program, "--once").stdout)
    for rung, counts in zip(rungs, profile_rows(profile_once(program)), strict=True):
        fmas = int(rung["n"]) ** 3
        dram_bytes = float(counts["dram_read_bytes"]) + float(counts["dram_write_bytes"])
        rung["tflops"] = f"{2 * fmas / float(counts['ns']) / 1e3:.4g}"
        rung["intensity"] = f"{2 * fmas / dram_bytes:.4g}"
        rung["wavefronts_per_fma"] = f"{float(counts['l1_wavefronts']) / (fmas / 32):.4g}"
        rung |= counts
    return rungs


def with_traffic(program: Path, out: Path) -> list[Row]:
    """The table that a program prints, with the bytes that each row's launch reads from DRAM and from L2."""
    dram, l2 = "dram__bytes_read.sum", "lts__t_sectors_srcunit_tex_op_read.sum"
    rows = printed(program, out)
    report = profile(program, ["--profile-from-start=off", "--metrics", f"{dram},{l2}"], ["--once"])
    return [
        {**row, "dram_gb": f"{float(launch[dram]) / 1e9:.4g}", "l2_gb": f"{float(launch[l2]) * 32 / 1e9:.4g}"}
        for row, launch in zip(rows, counters(report), strict=True)
    ]


def scripted(*arguments: str) -> Callable[[Path, Path], list[Row]]:
    """Measures by running a script that prints its table."""
    return lambda script, _out: read_rows(run(sys.executable, script, *arguments).stdout)


def listed(table: str, method: str) -> Job:
    """A table that measure_listings.py prints. It is given the output folder, for the texts that chapters quote."""
    script = BOOK / "measure_listings.py"
    return Job(table, script, method, lambda _script, out: read_rows(run(sys.executable, script, table, out).stdout))


def method_of(source: Path) -> str:
    """A program's method: its first comment, up to the first empty line of it."""
    opening = re.match(r"(// .*\n)+", source.read_text(encoding="utf-8"))
    lines = opening[0].splitlines() if opening else []
    return " ".join(line.removeprefix("// ") for line in lines)


def triton_jobs() -> list[Job]:
    """The tables that come from Triton's kernels."""
    timed = "The median of 9 launches, all queued before the first starts, with an event between each pair."
    rested = f"{timed} Normally distributed numbers, after a rest of 0.1 s."
    methods = {
        "estimates_triton": timed,
        "exercises_triton": "Every launch of each solution in Triton, on the exercise's own data, run unchanged.",
        "triton_compiled": "Each kernel's resources, and the instructions of each kind in its PTX.",
        "triton_ragged": f"Vector adds of 256 MiB in tiles of 4 KiB; bytes read plus bytes written. {timed}",
        "triton_rivals": f"{rested} The CUDA kernels are timed as in `estimates`, the add on zeros.",
        "triton_rows": f"The softmax of 256 MiB of floats; bytes read plus bytes written. {timed}",
        "triton_sectors": "Nsight Compute's count of sectors loaded, for one launch of the vector add with 4 warps.",
        "triton_tuning": f"A 4096 matmul in BF16, in steps of 64 along K. {rested}",
    }

    def measure(table: str) -> Callable[[Path, Path], list[Row]]:
        way = table.removeprefix("triton_").removesuffix("_triton")
        return lambda script, out: scripted(way, str(out))(script, out)

    return [Job(table, BOOK / "measure_triton.py", method, measure(table)) for table, method in methods.items()]


def all_jobs() -> list[Job]:
    """Every table that can be measured."""
    programs = [KERNELS / f"{name}.cu" for name in TIMED]
    programs += sorted(KERNELS.glob("costs/*.cu")) + sorted(KERNELS.glob("hopper/*.cu"))
    counted = KERNELS / "counted.cu"
    profiled = "Nsight Compute's counters for one launch of each kernel of {}, caches flushed."
    exercises = BOOK / "measure_exercises.py"
    solved = "Every launch of each solution that is in all three languages, on the exercise's own data, {}."
    timed = "Each launch, compiled with nvcc -O2 and repeated back to back; the median time between events."
    debug = solved.format("compiled with nvcc -G, with Nsight Compute's counters")
    taken = "The program that a reader downloads, for each CUDA solution and each starter that is right but slow."
    layer = "One layer of the shape of Llama 3 8B in PyTorch, in BF16, as a CUDA graph; the median of seven replays."
    attention = "PyTorch's attention in BF16, with two backends; the median of a short burst after a rest."
    ways = {"tile_order": with_traffic, "multicast": with_traffic}
    return [
        *(Job(source.stem, source, method_of(source), ways.get(source.stem, printed)) for source in programs),
        Job("layer", BOOK / "measure_layer.py", layer, scripted()),
        Job("torch_attention", BOOK / "measure_attention.py", attention, scripted()),
        Job("profile", KERNELS / "transpose.cu", profiled.format("transpose"), profile_transposes),
        Job("ladder_profile", KERNELS / "ladder.cu", profiled.format("ladder"), profile_ladder),
        *(Job(c.table, counted, method_of(counted), c.measure, c.patterns) for c in COUNTED),
        Job("estimates", BOOK / "measure_timed.py", timed, scripted()),
        *triton_jobs(),
        Job("exercises", exercises, debug, scripted("cuda")),
        Job("exercises_numba", exercises, solved.format("run unchanged by Numba"), scripted("numba")),
        Job("exercise_programs", exercises, f"{taken} Each time is the mean of 20 launches.", scripted("programs")),
        listed("transcripts", "What whole programs of listings/ print, each of which checks its own result."),
        listed("sanitizer", "Each program of listings/bugs/, run once alone and once under each tool."),
        listed("timelines", "PyTorch's profiler on listings/pytorch/timeline.py; the last of three repeats."),
        Job("hidden_race", exercises, "The program of the starter of hidden-race, run many times.", scripted("race")),
    ]


def record(job: Job, card: Card, rows: list[Row], out: Path) -> None:
    """Write a table, and its line of runs.csv."""
    if not rows:
        raise FailedError("the program printed no rows")
    write_rows(out / f"{job.table}.csv", rows)
    runs = out / "runs.csv"
    earlier = read_rows(runs.read_text(encoding="utf-8")) if runs.exists() else []
    this = {"table": job.table, "card": card.name, "driver": card.driver, "cuda": card.cuda}
    this |= {"date": time.strftime("%Y-%m-%d", time.gmtime())}
    this |= {"method": job.method}
    kept = [row for row in earlier if row["table"] != job.table]
    write_rows(runs, sorted([*kept, this], key=lambda row: row["table"]))


def measure_all(jobs: Sequence[Job], card: Card, out: Path) -> int:
    """Compile side by side, then measure one at a time. Gives the number of failures."""
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            builds = [pool.submit(build, job, card, Path(scratch)) for job in jobs]
        for job, built in zip(jobs, builds, strict=True):
            try:
                rows = job.measure(built.result(), out)
                record(job, card, rows, out)
                print(f"{job.table}: {len(rows)} rows", flush=True)
            except SkippedError as reason:
                print(f"{job.table}: skipped: {reason}", flush=True)
            except FailedError as reason:
                print(f"{job.table}: FAILED: {reason}", file=sys.stderr, flush=True)
                failures += 1
    return failures


def main() -> int:
    """Read the command line, and measure."""
    jobs = {job.table: job for job in all_jobs()}
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"tables: {', '.join(jobs)}")
    parser.add_argument("tables", nargs="*", metavar="TABLE", help="what to measure (default: all)")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write the tables to")
    parser.add_argument("--gpu", type=int, default=0, help="the card's number in nvidia-smi")
    options = parser.parse_args()
    for table in options.tables:
        if table not in jobs:
            parser.error(f"no table is called {table!r}; there are {', '.join(jobs)}")
    try:
        card = find_card(options.gpu)
        options.out.mkdir(parents=True, exist_ok=True)
    except (SkippedError, FailedError, OSError) as reason:
        print(f"cannot measure: {reason}", file=sys.stderr)
        return 1
    print(f"{card.name}, driver {card.driver}, CUDA {card.cuda}", flush=True)
    chosen = [jobs[table] for table in dict.fromkeys(options.tables or jobs)]
    return 1 if measure_all(chosen, card, options.out) else 0


if __name__ == "__main__":
    sys.exit(main())

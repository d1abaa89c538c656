//! Renews the estimates in the book's table of timed launches, and prints how close and how quick they are.

use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use wait4::Wait4;

use crate::bench::median;
use crate::{Result, build_warpbook, command, output, root};

/// Each table, with the GPU that it was timed on.
const TABLES: [(&str, &str); 3] = [
    ("book/measurements/estimates.csv", "h100"),
    ("book/measurements/estimates_h200.csv", "h200"),
    ("book/measurements/estimates_triton.csv", "h100"),
];
const KERNELS: &str = "book/kernels/timed";
/// The run that an estimate's own time is set against.
const YARDSTICK: &str = "lab widgets/lab/tests/reference/kernels/matmul_naive.cu --grid 16,16 --block 16,16 \
                         --arg a=random:65536 --arg b=random:65536 --arg c=zeros:65536 --arg n=256";

/// One launch: each cell under the name of its column.
struct Row(Vec<(String, String)>);

impl Row {
    /// A column that the table lacks is empty.
    fn cell(&self, column: &str) -> &str {
        self.0.iter().find(|cell| cell.0 == column).map_or("", |cell| &cell.1)
    }

    fn number(&self, column: &str) -> f64 {
        self.cell(column).parse().unwrap_or(f64::NAN)
    }

    fn set(&mut self, column: &str, text: String) {
        match self.0.iter_mut().find(|cell| cell.0 == column) {
            Some(cell) => cell.1 = text,
            None => self.0.push((column.into(), text)),
        }
    }

    /// Gives the most memory that the command took, in MiB.
    fn estimate(&mut self, warpbook: &Path, gpu: &str) -> Result<f64> {
        let mut command = command(warpbook, &format!("estimate {KERNELS}/{} --gpu {gpu} --json", self.cell("file")));
        // In Triton, `shared` is what its compiler chose.
        let is_triton = self.cell("block").is_empty();
        let options: &[_] = if is_triton { &["kernel", "grid"] } else { &["kernel", "grid", "block", "shared"] };
        for option in options.iter().filter(|option| !self.cell(option).is_empty()) {
            command.args([&format!("--{option}"), self.cell(option)]);
        }
        for name in ["num_warps", "num_stages"].into_iter().filter(|_| is_triton) {
            command.args(["--arg", &format!("{name}={}", self.cell(name))]);
        }
        command.args(self.cell("arguments").split(' ').flat_map(|argument| ["--arg", argument]));
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let text = std::io::read_to_string(child.stdout.take().ok_or("the command has no output")?)?;
        let done = child.wait4()?;
        if !done.status.success() {
            return Err(format!("`{}` in {} has no estimate", self.cell("kernel"), self.cell("file")).into());
        }
        let answer: serde_json::Value = serde_json::from_str(&text)?;
        self.set("estimated", format!("{:.1}", answer["microseconds"].as_f64().ok_or("the answer has no time")?));
        self.set("limit", answer["limit"].as_str().unwrap_or_default().into());
        Ok(done.rusage.maxrss as f64 / f64::from(1 << 20))
    }

    /// The factor by which the estimate is out.
    fn error(&self) -> f64 {
        let ratio = self.number("estimated") / self.number("measured");
        ratio.max(ratio.recip())
    }
}

fn seconds(action: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    action().map(|()| start.elapsed().as_secs_f64())
}

/// With no `warpbook` command named, it builds one.
pub fn renew(warpbook: Option<&str>) -> Result {
    let warpbook = warpbook.map_or_else(|| build_warpbook("--release"), |path| Ok(std::fs::canonicalize(path)?))?;
    TABLES.iter().try_for_each(|(table, gpu)| renew_table(&warpbook, &root().join(table), gpu))
}

fn renew_table(warpbook: &Path, path: &Path, gpu: &str) -> Result {
    println!("== {}, for {gpu}", path.file_name().unwrap_or_default().display());
    let mut reader = csv::Reader::from_path(path)?;
    let columns = reader.headers()?.clone();
    let row = |cells: csv::StringRecord| {
        Row(columns.iter().zip(&cells).map(|(column, text)| (column.into(), text.into())).collect())
    };
    let mut rows: Vec<_> = reader.records().map(|cells| cells.map(row)).collect::<csv::Result<_>>()?;
    let (mut slowest, mut most_mib) = ((0.0, String::new()), 0.0);
    for row in &mut rows {
        let taken = seconds(|| row.estimate(warpbook, gpu).map(|mib| most_mib = mib.max(most_mib)))?;
        if taken > slowest.0 {
            slowest = (taken, format!("{} in {}", row.cell("kernel"), row.cell("file")));
        }
    }
    let mut table = csv::Writer::from_path(path)?;
    table.write_record(rows.first().ok_or("the table has no rows")?.0.iter().map(|cell| &cell.0))?;
    rows.iter().try_for_each(|row| table.write_record(row.0.iter().map(|cell| &cell.1)))?;
    table.flush()?;

    for set in rows.chunk_by(|a, b| a.cell("set") == b.cell("set")) {
        let pairs = set.iter().flat_map(|fast| set.iter().map(move |slow| (fast, slow)));
        let pairs: Vec<_> = pairs
            .filter(|(fast, slow)| {
                fast.cell("job") == slow.cell("job") && slow.number("measured") >= 1.3 * fast.number("measured")
            })
            .collect();
        println!(
            "The {} set: a median error of {:.2}×; {} of {} within 2×; {} of {} pairs in the right order.",
            set[0].cell("set"),
            median(set.iter().map(Row::error)),
            set.iter().filter(|row| row.error() <= 2.0).count(),
            set.len(),
            pairs.iter().filter(|(fast, slow)| fast.number("estimated") < slow.number("estimated")).count(),
            pairs.len()
        );
    }
    let runs = (0..5).map(|_| seconds(|| output(&mut command(warpbook, YARDSTICK)).map(drop)));
    let yardstick = median(runs.collect::<Result<Vec<_>>>()?.into_iter());
    let (taken, name) = slowest;
    println!(
        "The slowest, {name}, took {taken:.2} s: {:.1} times the lab's naive 256 × 256 matmul.",
        taken / yardstick
    );
    println!("None took more than {most_mib:.0} MiB.");
    Ok(())
}

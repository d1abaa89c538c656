//! The copies that bring one step's pieces from L2 to the blocks of a cluster; and clusters packed into GPCs.

use warpbook_kit::{Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Step, Text, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::cluster::{Cluster, Load, clusters_that_fit};
use warpbook_model::hardware::gpu::{H100, Precision};
use warpbook_model::notation::text::{count, number};

#[derive(Clone, Copy, PartialEq)]
enum View {
    Loads,
    Placement,
}

const VIEWS: Choices<View> = choices![View::Loads => "loads": "Loads", View::Placement => "placement": "Placement"];

parameters! {
    struct Inputs {
        view: View = Parameter::choice("View", VIEWS, "loads")
            .authored()
            .help("The copies for one step of 64 along K, in 2-byte numbers, or the SMs that clusters take."),
        down: usize = Parameter::choice("Blocks down", choices![1, 2, 4], "2").help("The rows of tiles in a cluster."),
        across: usize = Parameter::choice("Blocks across", choices![1, 2, 4], "1")
            .help("The columns of tiles in a cluster."),
        multicast: bool = Parameter::switch("Multicast", true)
            .help("Whether each block fetches a slice for all that need it."),
        height: u32 = Parameter::choice("Tile's rows", choices![64, 128, 256], "128")
            .help("The height of a block's tile of C."),
        width: u32 = Parameter::choice("Tile's columns", choices![64, 128, 256], "256")
            .help("The width of a block's tile of C."),
        size: u32 = Parameter::int("Blocks in a cluster", 1, 16, "2")
            .help("For `placement`, where a block takes a whole SM."),
        gpcs: Text = Parameter::text("SMs in each group", "18, 18, 16, 16, 16, 16, 16, 8, 2, 2, 2, 2")
            .help("The groups that can share a cluster: up to 14, of 1 to 20 SMs. The default is our card's."),
        step: Step = Parameter::step("Copy", 1.5),
    }
}

readouts! {
    struct Report {
        blocks: u32 = Output::number("Blocks").quiet(),
        l2_kb: f64 = Output::number("From L2, for each block").unit("KB"),
        landed_kb: f64 = Output::number("Into each block").unit("KB"),
        saved: f64 = Output::number("Saved").share(),
        intensity: f64 = Output::number("FLOP per byte from L2").quiet(),
        needed: f64 = Output::number("From L2 at an H100's peak").unit("TB/s").quiet(),
        clusters: u32 = Output::number("Clusters at once").quiet(),
        sms: u32 = Output::number("SMs at work").quiet(),
        idle: u32 = Output::number("SMs left over").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "cluster",
    "What the blocks of a cluster read from L2, with and without multicast, and how many clusters fit on a GPU.",
    Inputs,
    Report,
    draw
);

/// How far one step goes along K.
const DEPTH: u32 = 64;
/// The bytes of one row of a piece, whose numbers have 2 bytes.
const ROW_BYTES: u32 = 2 * DEPTH;

/// In a larger cluster, the wires of all the multicasts together would be too many to follow.
const MOST_BLOCKS_WIRED: usize = 4;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (view, height, width) = (inputs.view.get(), inputs.height.get(), inputs.width.get());
    let cluster = Cluster {
        down: inputs.down.get(),
        across: inputs.across.get(),
        piece_bytes: [height * ROW_BYTES, width * ROW_BYTES],
        multicast: inputs.multicast.get(),
    };
    let gpcs = gpc_sizes(inputs)?;
    let size = if view == View::Placement { inputs.size.get() } else { cluster.blocks() as u32 };
    let loads = cluster.loads();
    let arrived = inputs.step.up_to(loads.len() as u32) as usize;

    // Every block reads as much as the first, whose loads are one of A and one of B.
    let (read, landed) = (f64::from(loads[0].bytes + loads[1].bytes), f64::from((height + width) * ROW_BYTES));
    let (l2_kb, landed_kb) = (read / 1024.0, landed / 1024.0);
    let intensity = f64::from(2 * height * width * DEPTH) / read;
    let clusters = clusters_that_fit(&gpcs, size);
    let sms = clusters * size;
    let idle = gpcs.iter().sum::<u32>() - sms;
    let description = match view {
        View::Loads => {
            copies(canvas, &cluster, &loads, arrived);
            let (read, landed) = (number(l2_kb), number(landed_kb));
            format!("Each block of a cluster of {size} reads {read} KB from L2, and receives {landed} KB.")
        }
        View::Placement => {
            placement(canvas, &gpcs, size as usize);
            format!("Clusters of {size} take {}, and leave {}.", count(sms.into(), "SM"), number(idle.into()))
        }
    };
    Ok(Report {
        blocks: size,
        l2_kb,
        landed_kb,
        saved: 1.0 - read / landed,
        intensity,
        needed: H100.peak(Precision::Bf16).unwrap_or(0.0) / intensity,
        clusters,
        sms,
        idle,
        description,
    })
}

/// The SMs in each group that can share a cluster.
fn gpc_sizes(inputs: &Inputs) -> Result<Vec<u32>, Refusal> {
    let sizes = inputs.gpcs.numbers(14, 1.0, 20.0)?;
    match sizes.iter().find(|sms| sms.fract() != 0.0) {
        Some(&sms) => Err(inputs.gpcs.refuse(format!("a GPC has a whole number of SMs, not {}", number(sms)))),
        None => Ok(sizes.iter().map(|&sms| sms as u32).collect()),
    }
}

/// Three rows, with bytes to one scale in all: the pieces in L2, the copies, and the blocks' shared memory.
fn copies(canvas: &mut Canvas, cluster: &Cluster, loads: &[Load], arrived: usize) {
    canvas.gap(18.0);
    let l2 = canvas.band(38.0);
    canvas.gap(60.0);
    let reads = canvas.band(38.0);
    canvas.gap(62.0);
    let blocks = Grid::new(canvas.band(54.0), 1, cluster.blocks(), 10.0);
    let [a_bytes, b_bytes] = cluster.piece_bytes.map(f64::from);
    let gap = (blocks.nth(0).w / 30.0).min(4.0);
    let scale = (blocks.nth(0).w - 3.0 * gap) / (a_bytes + b_bytes);
    let widths = [a_bytes * scale, b_bytes * scale];
    let all_a = cluster.down as f64 * (widths[0] + gap);
    let first = (canvas.width() - all_a - cluster.across as f64 * (widths[1] + gap) + gap) / 2.0;
    let in_l2 = |load: &Load| first + [0.0, all_a][load.matrix] + load.piece as f64 * (widths[load.matrix] + gap);
    let in_block = |load: &Load, rank: usize| blocks.nth(rank).x + gap + [0.0, widths[0] + gap][load.matrix];

    canvas.cell(l2, Tone::Faint, "");
    for rank in 0..cluster.blocks() {
        let block = blocks.nth(rank);
        canvas.cell(block, Tone::Faint, "");
        let name = if block.w > 56.0 { format!("block {rank}") } else { rank.to_string() };
        canvas.note(block.mid_x(), block.bottom() - 11.0, &name).middle();
    }
    // The one block whose wires are drawn, if there are too many: the last to have started a copy.
    let followed = loads[..arrived].last().filter(|_| cluster.multicast && cluster.blocks() > MOST_BLOCKS_WIRED);
    for (at, load) in loads.iter().enumerate() {
        let wired = followed.is_none_or(|last| last.rank == load.rank);
        let name = format!("{}{}", ["A", "B"][load.matrix], load.piece);
        let (offset, width) = (f64::from(load.offset) * scale, f64::from(load.bytes) * scale);
        let slice = |x: f64, y: f64| Rect::new(x + offset, y, (width - 1.0).max(0.5), 26.0);
        let (source, copy) = (slice(in_l2(load), l2.y + 6.0), slice(in_block(load, load.rank), reads.y + 6.0));
        let hue = Tone::Hue(load.matrix);
        // All the copies of a piece light up together. Under multicast each slice has a group of its own, past those
        // of the eight pieces that a cluster can have.
        let group = 2 * load.piece + load.matrix + if cluster.multicast { 8 * at } else { 0 };
        if !load.repeated {
            canvas.cell(source, hue, &name).group(group);
        }
        if at >= arrived {
            continue;
        }
        canvas.secretly(|canvas| {
            let tone = if load.repeated { Tone::Warning } else { Tone::Primary };
            let size = number(f64::from(load.bytes) / 1024.0) + " KB";
            if wired {
                canvas.wire(source.mid_x(), source.bottom(), copy.mid_x(), copy.y, tone).group(group);
            }
            let tip = format!(
                "Block {} reads {size} of {name}, for {}",
                load.rank,
                count(load.receivers.count_ones().into(), "block")
            );
            canvas.cell(copy, tone, &size).group(group).tip(&tip);
            for rank in (0..cluster.blocks()).filter(|rank| load.receivers >> rank & 1 == 1) {
                let target = slice(in_block(load, rank), blocks.frame.y + 5.0);
                if wired {
                    canvas.wire(copy.mid_x(), copy.bottom(), target.mid_x(), target.y, tone).group(group);
                }
                canvas.cell(target, hue, &name).group(group);
            }
        });
    }
    if let Some(last) = followed {
        canvas.note(canvas.width() - 1.0, 8.0, &format!("Wires for block {} only", last.rank)).end().secret();
    }
    canvas.veil(reads, "What must each block read?");
    // The titles come last, to lie over the wires.
    for (y, title) in
        [(8.0, "In L2"), (reads.y - 7.0, "Read from L2"), (blocks.frame.bottom() + 11.0, "In shared memory")]
    {
        canvas.text(1.0, y, title).bold().halo();
    }
    canvas.gap(13.0);
    canvas.add_legend(&[(Tone::Primary, "first read of these bytes"), (Tone::Warning, "read again")]);
}

/// A row of SMs for each GPC, filled from the left with whole clusters.
fn placement(canvas: &mut Canvas, gpcs: &[u32], size: usize) {
    let longest = gpcs.iter().fold(1, |most, &sms| sms.max(most)) as usize;
    canvas.gap(1.0);
    let (names, frame) = canvas.band(264.0).split_left(51.0, 0.0);
    let grid = Grid::new(frame, gpcs.len().max(7), longest, canvas.pick(7.0, 4.0));
    for (gpc, &sms) in gpcs.iter().enumerate() {
        let (sms, row) = (sms as usize, grid.cell(gpc, 0));
        canvas.note(names.x, row.mid_y(), &count(sms as f64, "SM"));
        canvas.cells(&grid, Tone::Idle, gpc * longest..gpc * longest + sms);
        canvas.secretly(|canvas| {
            for first in (0..sms / size).map(|cluster| cluster * size) {
                // A bar joins the SMs of a cluster.
                let span = grid.span(gpc, first, 1, size);
                canvas.rect(Rect { y: span.mid_y() - 3.0, h: 6.0, ..span }, Tone::Primary);
                canvas.cells(&grid, Tone::Primary, gpc * longest + first..gpc * longest + first + size);
            }
        });
    }
    canvas.end_with_legend(
        frame.bottom() + 19.0,
        &[(Tone::Primary, "SMs, joined in clusters"), (Tone::Idle, "an idle SM")],
    );
}

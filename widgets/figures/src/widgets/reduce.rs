//! A block's sum, step by step: where the values go, and which threads move them.

mod block;
mod join;
mod strips;
mod threads;

use block::Block;
use warpbook_kit::{Canvas, Choices, Output, Parameter, Refusal, Step, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::kernels::reduce::{self, Cost, Method, Order, Reduction};
use warpbook_model::notation::text::{count, number};

/// Which sum is drawn: that within a block, or that across the grid's blocks.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Block,
    Grid,
}

const SCOPES: Choices<Scope> = choices![Scope::Block => "block": "One block", Scope::Grid => "grid": "Joining blocks"];

const METHODS: Choices<Method> = choices![
    Method::Interleaved => "interleaved": "Interleaved",
    Method::Strided => "strided": "Strided",
    Method::Sequential => "sequential": "Sequential",
    Method::Shuffle => "shuffle": "Shuffles",
];

const ORDERS: Choices<Order> = choices![
    Order::Together => "together": "Together",
    Order::LowFirst => "low": "Lowest first",
    Order::HighFirst => "high": "Highest first",
];

/// The widest race that the sum has.
#[derive(Clone, Copy, PartialEq)]
enum Race {
    None,
    WithinWarp,
    BetweenWarps,
    BetweenBlocks,
}

const RACES: Choices<Race> = choices![
    Race::None => "none",
    Race::WithinWarp => "within a warp",
    Race::BetweenWarps => "between warps",
    Race::BetweenBlocks => "between blocks",
];

parameters! {
    struct Inputs {
        scope: Scope = Parameter::choice("Show", SCOPES, "block").help("The sum within a block, or across blocks."),
        method: Method = Parameter::choice("Kernel", METHODS, "interleaved").help("Which thread adds which pair."),
        threads: usize = Parameter::choice("Threads", choices![32, 64, 128, 256], "64").help("Threads in a block."),
        missing: usize = Parameter::int("Barrier removed", 0, 8, "0")
            .help("The barrier to take away, counted from 1; 0 keeps them all."),
        order: Order = Parameter::choice("Warps run", ORDERS, "together")
            .help("The order of the warps from one barrier to the next."),
        atomic: bool = Parameter::switch("atomicAdd", false).help("Whether blocks add to the total atomically."),
        blocks: u32 = Parameter::int("Blocks", 2, 8, "6").help("Blocks that add to the total."),
        gap: u32 = Parameter::int("Finishing gap", 0, 400, "100")
            .slider(400.0, 10.0)
            .unit("cycles")
            .help("The time from one block's sum to the next's."),
        step: Step = Parameter::step("Step", 1.5),
    }
}

readouts! {
    struct Report {
        sum: f64 = Output::number("Sum"),
        lost: f64 = Output::number("Lost").quiet(),
        race: Race = Output::choice("Race", RACES).quiet(),
        barriers: usize = Output::number("Barriers"),
        warp_steps: u32 = Output::number("Warp steps"),
        divergent: u32 = Output::number("Divergent"),
        wavefronts: u32 = Output::number("Wavefronts"),
        conflicts: u32 = Output::number("Conflicts"),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "reduce",
    "A block adds up a 1 from each of its threads, with or without its barriers; then blocks join their sums.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let threads = inputs.threads.get();
    let mut kernel = Reduction::new(inputs.method.get(), threads);
    let missing = inputs.missing.up_to(kernel.barriers());
    let unguarded = missing.checked_sub(1).and_then(|barrier| kernel.remove_barrier(barrier));
    let outcome = kernel.run(&vec![1; threads], inputs.order.get());

    let (sum, blocks) = match inputs.scope.get() {
        Scope::Block => {
            let done = inputs.step.up_to(kernel.steps.len() as u32) as usize;
            Block { kernel: &kernel, outcome: &outcome, unguarded, done }.draw(inputs, canvas);
            (outcome.sum as f64, 1)
        }
        Scope::Grid => (join::draw(inputs, canvas, outcome.sum as f64), inputs.blocks.get()),
    };
    let race = match kernel.race() {
        _ if inputs.scope.is(Scope::Grid) && !inputs.atomic.get() => Race::BetweenBlocks,
        reduce::Race::None => Race::None,
        reduce::Race::WithinWarp => Race::WithinWarp,
        reduce::Race::BetweenWarps => Race::BetweenWarps,
    };

    let (ones, cost) = (threads as f64 * f64::from(blocks), total_cost(&kernel));
    Ok(Report {
        sum,
        lost: ones - sum,
        race,
        barriers: kernel.barriers(),
        warp_steps: cost.warps,
        divergent: cost.divergent,
        wavefronts: cost.wavefronts,
        conflicts: cost.conflicts,
        description: format!(
            "The sum of {} ones comes to {}; a block needs {} and {}.",
            number(ones),
            number(sum),
            count(kernel.barriers() as f64, "barrier"),
            count(cost.wavefronts.into(), "wavefront")
        ),
    })
}

fn total_cost(kernel: &Reduction) -> Cost {
    let mut total = Cost::default();
    for step in &kernel.steps {
        let cost = step.cost(kernel.threads);
        total.warps += cost.warps;
        total.divergent += cost.divergent;
        total.wavefronts += cost.wavefronts;
        total.conflicts += cost.conflicts;
    }
    total
}

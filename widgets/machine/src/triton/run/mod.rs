//! Runs a tile program: one program of the grid after another, each to its end unless it waits for a later one.
//!
//! | Job | Files |
//! | --- | --- |
//! | Following the instructions | `execute` |
//! | Computing | `elementwise`, `arrange`, `folds`, `dot` |
//! | Loads, stores and atomics | `access`, `runs` (an access as stretches of neighbouring elements), `memory` |
//! | Races between programs | `races`, `plane` (a number for each element of a tensor) |
//! | Putting things into words | `faults`, `print` |

mod access;
mod arrange;
mod dot;
mod elementwise;
mod execute;
mod faults;
mod folds;
mod memory;
mod plane;
mod print;
mod races;
mod runs;

use std::collections::VecDeque;

use warpbook_model::hardware::memory::LANES;

use self::memory::Memory;
pub use self::memory::locate;
use self::races::{Races, Standing};
use super::kernel::{Kernel, Value};
use super::observer::Observer;
use crate::diagnostic::Result;
use crate::launch::{Argument, Options};
use crate::limits;
use crate::report::{Counters, Fault, FaultKind, Line, Report, TileLaunch};

/// The most programs along the grid's second and third axes.
const MINOR_AXIS_PROGRAMS: u32 = 65_535;

/// The elements of a value.
#[derive(Clone, Default)]
pub struct Register {
    pub bits: Vec<u64>,
    /// For each element that is undefined, one more than the number of the instruction that made it so, and for any
    /// other 0. It is empty if all are defined.
    origins: Vec<u32>,
    /// For the debugger, whether a load masked each element off. It is empty if none was.
    masked: Vec<bool>,
}

impl Register {
    /// An element, where a short operand repeats.
    #[inline]
    fn at(&self, element: usize) -> u64 {
        self.bits[element & (self.bits.len() - 1)]
    }

    #[inline]
    pub fn origin(&self, element: usize) -> u32 {
        if self.origins.is_empty() { 0 } else { self.origins[element & (self.origins.len() - 1)] }
    }

    pub fn is_masked(&self, element: usize) -> bool {
        !self.masked.is_empty() && self.masked[element & (self.masked.len() - 1)]
    }

    fn set_masked(&mut self, element: usize, is_masked: bool) {
        if is_masked {
            self.masked.resize(self.bits.len(), false);
            self.masked[element] = true;
        }
    }

    fn set_origin(&mut self, element: usize, origin: u32) {
        if origin != 0 {
            self.origins.resize(self.bits.len(), 0);
            self.origins[element] = origin;
        }
    }
}

/// A loop that a program is in.
struct Loop {
    next: u64,
    step: u64,
    turns_left: u64,
    weight: f64,
    /// The machine's changes and the program's polls when this turn began.
    seen: Option<(u64, u64)>,
    /// Whether it would go on when it has no turns left.
    is_cut: bool,
}

#[derive(Default)]
struct Program {
    id: [u32; 3],
    /// The instruction that it has reached.
    at: usize,
    registers: Vec<Register>,
    loops: Vec<Loop>,
    steps: u64,
    /// Its atomics and volatile loads so far, through which it may learn what others have done.
    polls: u64,
    standing: Standing,
    /// In a sample, the faults that had been found when its values ceased to be those of a real run.
    sure_faults: Option<usize>,
    /// Its [`digest`](Self::digest) when it last waited.
    last_state: Option<u64>,
}

impl Program {
    /// A hash of all that its next turn depends on, but for memory.
    fn digest(&self) -> u64 {
        let numbers = self.registers.iter().flat_map(|it| &it.bits).chain(self.loops.iter().map(|it| &it.next));
        numbers.fold(self.at as u64, |hash, &bits| (hash ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
    }
}

/// Why a program does not go on.
enum Halt {
    /// The whole run is over.
    Stop,
    /// It needs another program to do something first.
    Wait,
}

type Step<T = ()> = std::result::Result<T, Halt>;

struct Machine<'a> {
    kernel: &'a Kernel,
    grid: [u32; 3],
    memory: Memory<'a>,
    /// A sample has none.
    races: Option<Races>,
    observer: &'a mut dyn Observer,
    program: Program,
    most_turns: u64,
    most_steps: u64,
    steps: u64,
    /// Stores so far, and atomics that changed something.
    changes: u64,
    /// The functions of custom reductions that are running. Their work is told as a whole.
    applying: u32,
    lines: Vec<Counters>,
    faults: Vec<Fault>,
    output: String,
    /// Those of the present access.
    runs: Vec<runs::Run>,
    scratch: [Vec<u64>; 2],
}

/// Runs every program of a grid.
#[inline(never)]
pub fn run(
    kernel: &Kernel,
    grid: [u32; 3],
    arguments: &[Argument],
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Report> {
    let programs = grid.iter().fold(1_u64, |count, &length| count.saturating_mul(length.into()));
    let tiles = Some(TileLaunch { programs, num_warps: kernel.num_warps, num_stages: kernel.num_stages });
    let report = Report { kernel: kernel.name.clone(), warnings: kernel.warnings.clone(), tiles, ..Report::default() };
    let bytes = kernel.tensors.iter().fold(0_u64, |bytes, tensor| bytes.saturating_add(tensor.bytes()));
    let excesses = [(programs, limits::PROGRAMS, "programs"), (bytes, limits::GLOBAL_BYTES, "bytes of buffers")];
    let excess = excesses.iter().find(|(count, most, _)| count > most);
    let excess = excess.map(|(count, most, what)| format!("the launch has {count} {what}, and the lab allows {most}"));
    if let Some(fault) = refusal(kernel, grid, excess) {
        return Ok(Report { faults: vec![fault], ..report });
    }
    let mut machine = Machine::new(kernel, grid, Memory::filled(kernel, arguments)?, options.max_steps, observer);
    machine.races = Some(Races::new(kernel));
    let id = |number: u32| [number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]];
    let _ = machine.schedule(&mut (0..programs as u32).map(id));
    let (mut totals, mut lines) = (Counters::default(), Vec::new());
    for (mut counters, &(file, line)) in machine.lines.into_iter().zip(&kernel.lines) {
        counters.lane_instructions = counters.warp_instructions * LANES as u64;
        totals.add(&counters);
        if counters.warp_instructions > 0 {
            let file = kernel.files.get((file as usize).wrapping_sub(1)).cloned();
            lines.push(Line { line, file, counters, worst_warp: None });
        }
    }
    let buffers = machine.memory.into_buffers(kernel);
    Ok(Report { totals, lines, buffers, faults: machine.faults, output: machine.output, ..report })
}

/// The faults that a sample meets.
#[derive(Default)]
pub struct Sampled {
    /// Those that a real run has too.
    pub faults: Vec<Fault>,
    /// Those that may come only of what the sample leaves out: turns, products and stores.
    pub doubts: Vec<Fault>,
}

/// Runs some programs of a launch of any size, with at most so many turns of each loop. Loads read what the arguments
/// would hold, stores are dropped, and races are not looked for. A fault ends only its own program.
pub fn sample(
    kernel: &Kernel,
    grid: [u32; 3],
    arguments: &[Argument],
    programs: &[[u32; 3]],
    most_turns: u64,
    observer: &mut dyn Observer,
) -> Result<Sampled> {
    if let Some(fault) = refusal(kernel, grid, None) {
        return Ok(Sampled { faults: vec![fault], doubts: Vec::new() });
    }
    let mut machine = Machine::new(kernel, grid, Memory::imagined(kernel, arguments)?, limits::STEPS, observer);
    machine.most_turns = most_turns.max(1);
    let mut doubts = Vec::new();
    for &id in programs {
        if machine.schedule(&mut std::iter::once(id)).is_err() {
            // It may have stopped inside an instruction, with a register taken out.
            machine.program.registers.clear();
            machine.applying = 0;
        }
        doubts.extend(machine.faults.drain(machine.program.sure_faults.unwrap_or(machine.faults.len())..));
    }
    Ok(Sampled { faults: machine.faults, doubts })
}

fn refusal(kernel: &Kernel, grid: [u32; 3], excess: Option<String>) -> Option<Fault> {
    let is_too_long = grid[1].max(grid[2]) > MINOR_AXIS_PROGRAMS;
    let too_long = || format!("a GPU allows {MINOR_AXIS_PROGRAMS} programs along the grid's second and third axes");
    let message = is_too_long.then(too_long).or(excess)?;
    Some(Fault::on_line(FaultKind::Limit, kernel.span.line, kernel.file(kernel.span), message))
}

impl<'a> Machine<'a> {
    fn new(kernel: &'a Kernel, grid: [u32; 3], memory: Memory<'a>, steps: u32, observer: &'a mut dyn Observer) -> Self {
        Self {
            kernel,
            grid,
            memory,
            races: None,
            observer,
            program: Program::default(),
            most_turns: u64::MAX,
            most_steps: steps.into(),
            steps: 0,
            changes: 0,
            applying: 0,
            lines: vec![Counters::default(); kernel.lines.len()],
            faults: Vec::new(),
            output: kernel.printed.clone(),
            runs: Vec::new(),
            scratch: Default::default(),
        }
    }

    /// Starts new programs while there is room, and otherwise gives those that wait a turn each. It is a deadlock when
    /// a whole round of turns changes nothing.
    fn schedule(&mut self, ids: &mut dyn Iterator<Item = [u32; 3]>) -> Step {
        let elements = self.kernel.registers.iter().map(|&length| length as u64 + 8).sum::<u64>().max(1);
        let room = ((limits::LIVE_TILE_ELEMENTS / elements) as usize).clamp(1, limits::WAITING_PROGRAMS);
        let (mut waiting, mut idle_turns, mut ids) = (VecDeque::new(), 0, ids.peekable());
        loop {
            if let Some(id) = ids.next_if(|_| waiting.len() < room) {
                self.start(id);
            } else if let Some(program) = waiting.pop_front() {
                self.program = program;
            } else {
                return Ok(());
            }
            let changes = self.changes;
            self.observer.program(self.program.id);
            match self.execute() {
                Ok(()) => idle_turns = 0,
                Err(Halt::Stop) => return Err(Halt::Stop),
                Err(Halt::Wait) => {
                    self.spend(elements / LANES as u64)?;
                    let state = Some(self.program.digest());
                    let is_idle =
                        std::mem::replace(&mut self.program.last_state, state) == state && self.changes == changes;
                    idle_turns = if is_idle { idle_turns + 1 } else { 0 };
                    if idle_turns > waiting.len() {
                        return Err(self.deadlock(ids.peek().map(|_| room)));
                    }
                    waiting.push_back(std::mem::take(&mut self.program));
                }
            }
        }
    }

    /// A new program takes over the registers of the last, unless that one still needs them.
    fn start(&mut self, id: [u32; 3]) {
        let mut registers = std::mem::take(&mut self.program.registers);
        if registers.is_empty() {
            let register = |&length: &usize| Register { bits: vec![0; length], ..Register::default() };
            registers = self.kernel.registers.iter().map(register).collect();
        }
        let standing = self.races.as_mut().map(|races| races.admit(id)).unwrap_or_default();
        self.program = Program { id, registers, standing, ..Program::default() };
    }

    #[inline]
    fn read(&self, value: Value) -> &Register {
        &self.program.registers[self.kernel.tiles[value].register]
    }

    /// Takes a result's register out to be filled, with every element defined and none masked off.
    #[inline]
    fn open(&mut self, value: Value) -> Register {
        let mut register = std::mem::take(&mut self.program.registers[self.kernel.tiles[value].register]);
        register.origins.clear();
        register.masked.clear();
        register
    }

    #[inline]
    fn close(&mut self, value: Value, register: Register) {
        self.program.registers[self.kernel.tiles[value].register] = register;
    }

    fn is_sample(&self) -> bool {
        self.most_turns != u64::MAX
    }

    /// From here on, the program's values may not be those of a real run.
    fn begin_guessing(&mut self) {
        self.program.sure_faults.get_or_insert(self.faults.len());
    }

    fn weight(&self) -> f64 {
        self.program.loops.last().map_or(1.0, |it| it.weight)
    }
}

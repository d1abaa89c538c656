//! The rules for a `wgmma`'s registers. From its start until it is waited for, they are the tensor cores': a thread may
//! neither use its sums nor overwrite them or its A. And what a thread has done to them before needs a `wgmma.fence`.
//!
//! The source keeps them in arrays, and copies them in and out of each `asm` statement. A compiler turns all that into
//! the same registers, so here a copy is no access: it only hands the value's [`History`] on.

use warpbook_model::hardware::fragments::Matrix;
use warpbook_model::hardware::tensor_core::Product;

use crate::ir::{
    Body, FaultKind, Instruction, Location, MatrixOp, NamedVariable, Op, Register, Space, Unary, address, array_of,
};
use crate::machine::Machine;
use crate::machine::job::Scene;
use crate::machine::warp::Warp;

/// A `wgmma` that a warp has started.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Started {
    at: usize,
    operation: u64,
}

/// What last made a value.
#[derive(Clone, Copy, Default)]
struct History {
    /// The instruction, and the fences that the warp had passed. A value that is older than the first fence has 0.
    at: usize,
    fences: u32,
    /// The operation, if it was a `wgmma`.
    operation: Option<u64>,
    /// The word of local memory that it was last loaded from.
    home: Option<usize>,
}

impl History {
    fn sum_of(self) -> Option<Started> {
        self.operation.map(|operation| Started { at: self.at, operation })
    }
}

/// A word of local memory.
#[derive(Clone, Copy, Default)]
struct Word {
    history: History,
    /// The array that it was last used as a part of. Arrays that are never alive together share their memory.
    array: usize,
    /// The last `wgmma` that took it as a part of A.
    reader: Option<Started>,
}

/// What a warp remembers, from its first fence on. Its lanes all do the same to these registers, so they count as one.
pub struct Accumulators {
    fences: u32,
    registers: Vec<History>,
    words: Vec<Word>,
    /// The operations whose sums were used since the last fence, each with an instruction that did so.
    used: Vec<(u64, usize)>,
    /// For each instruction, whether it assigns to one of the source's variables, once that has been asked.
    assigns: Vec<Option<bool>>,
}

impl Accumulators {
    pub(super) fn of<'w>(warp: &'w mut Warp, kernel: &Body) -> &'w mut Self {
        warp.accumulators.get_or_insert_with(|| {
            let registers = vec![History::default(); kernel.registers];
            let words = vec![Word::default(); kernel.local_bytes.div_ceil(4) as usize];
            Box::new(Self { fences: 0, registers, words, used: Vec::new(), assigns: vec![None; kernel.code.len()] })
        })
    }

    pub(super) fn fence(&mut self) {
        self.fences += 1;
        self.used.clear();
    }

    fn load(&mut self, word: usize, pointer: u64) -> History {
        self.words[word].array = array_of(pointer);
        History { home: Some(word), ..self.words[word].history }
    }

    fn made_at(&self, at: usize) -> History {
        History { at, fences: self.fences, ..History::default() }
    }
}

impl Machine<'_> {
    /// Does to the histories what an instruction is about to do to the values.
    #[inline(never)]
    pub(in crate::machine) fn track_accumulators(&mut self, warp: &mut Warp, at: usize) {
        let Some(mut state) = warp.accumulators.take() else { return };
        let instruction = &self.scene.kernel.code[at];
        let ([a, b, ..], made) = (instruction.inputs, state.made_at(at));
        // To copy a constant is to set the register.
        let presets = self.scene.kernel.presets.len();
        let copy_of = |state: &Accumulators, it: Register| {
            if (it as usize) < presets { made } else { state.registers[it as usize] }
        };
        let result = match instruction.op {
            Op::Matrix(MatrixOp::GroupMultiply(_)) | Op::Note(_) => None,
            Op::Move => Some(copy_of(&state, a)),
            Op::Unary(Unary::Wrap, ty) if ty.size() >= 4 => Some(copy_of(&state, a)),
            Op::Convert(from, to) if !from.is_float() && !to.is_float() && to.size() >= 4 => Some(copy_of(&state, a)),
            Op::Undefined(..) => Some(History::default()),
            Op::Load(_) => Some(self.local_word(warp, a).map_or(made, |word| state.load(word, warp.first_value(a)))),
            Op::Store(ty) => {
                let history = copy_of(&state, b);
                (0..ty.size().div_ceil(4)).for_each(|word| self.store_history(warp, &mut state, at, word, history));
                None
            }
            Op::Copy(width) => {
                for word in 0..width.div_ceil(4) {
                    let from = self.local_word(warp, b).and_then(|first| state.words.get(first + word as usize));
                    let history = from.map_or(made, |from| from.history);
                    self.store_history(warp, &mut state, at, word, history);
                }
                None
            }
            Op::Forget(_) => {
                let (first, count) = (self.local_word(warp, a).unwrap_or(usize::MAX), warp.first_value(b).div_ceil(4));
                state.words.iter_mut().skip(first).take(count as usize).for_each(|word| *word = Word::default());
                None
            }
            _ => {
                for input in instruction.reads() {
                    if let Some(sum) = state.registers[input as usize].sum_of() {
                        self.use_sum(warp, &mut state, at, sum);
                    }
                }
                Some(made)
            }
        };
        if let Some(history) = result {
            self.set_histories(warp, &mut state, (at, instruction), history);
        }
        warp.accumulators = Some(state);
    }

    /// The word of local memory that the running lanes point to, if they do.
    #[inline]
    fn local_word(&self, warp: &Warp, pointers: Register) -> Option<usize> {
        let pointer = warp.first_value(pointers);
        let is_local = self.scene.program.arrays.get(array_of(pointer))?.space == Space::Local;
        (is_local && address(pointer) < self.scene.kernel.local_bytes).then_some(address(pointer) as usize / 4)
    }

    #[inline]
    fn set_histories(
        &mut self,
        warp: &Warp,
        state: &mut Accumulators,
        (at, instruction): (usize, &Instruction),
        new: History,
    ) {
        for output in instruction.writes().filter(|&output| output != 0) {
            let old = std::mem::replace(&mut state.registers[output as usize], new);
            // Most registers only held a copy on its way, and take turns. One that holds a variable is the accumulator.
            let is_it =
                |it: &NamedVariable| it.location == Location::Register(output) && it.range.contains(&(at as u32));
            if let Some(sum) = old.sum_of().filter(|_| new.operation.is_none() && old.home.is_none())
                && *state.assigns[at].get_or_insert_with(|| self.scene.kernel.variables.iter().any(is_it))
                && self.is_unfinished(warp, sum.operation)
            {
                self.report_missing_wait(warp, at, sum, "overwrites a sum");
            }
        }
    }

    /// An instruction stores a value, so many words past its pointer.
    #[inline]
    fn store_history(&mut self, warp: &Warp, state: &mut Accumulators, at: usize, skipped: u32, history: History) {
        let pointers = self.scene.kernel.code[at].inputs[0];
        let index = self.local_word(warp, pointers).map(|first| first + skipped as usize);
        let Some(word) = index.and_then(|index| state.words.get_mut(index)) else {
            return history.sum_of().into_iter().for_each(|sum| self.use_sum(warp, state, at, sum));
        };
        if history.home == index && (history.at, history.operation) == (word.history.at, word.history.operation) {
            return;
        }
        let array = array_of(warp.first_value(pointers));
        let old = std::mem::replace(word, Word { history, array, reader: None });
        let sum = old.history.sum_of().filter(|_| history.operation.is_none());
        let Some(owner) = old.reader.or(sum).filter(|owner| self.is_unfinished(warp, owner.operation)) else { return };
        // A declaration that is met again makes a new array, which a compiler gives other registers.
        let declared = self.scene.program.arrays[array].span;
        if old.array == array && (declared.file, declared.line) != self.scene.line(at) {
            let what = if old.reader.is_some() { "overwrites a register of A" } else { "overwrites a sum" };
            self.report_missing_wait(warp, at, owner, what);
        }
    }

    fn use_sum(&mut self, warp: &Warp, state: &mut Accumulators, at: usize, sum: Started) {
        if self.is_unfinished(warp, sum.operation) {
            self.report_missing_wait(warp, at, sum, "uses a sum");
        } else if !state.used.iter().any(|used| used.0 == sum.operation) {
            state.used.push((sum.operation, at));
        }
    }

    /// Checks the registers that a `wgmma` takes, and marks them and its results as its own.
    pub(super) fn hand_over_registers(&mut self, warp: &mut Warp, at: usize, product: &Product, operation: u64) {
        let (Scene { kernel, program, .. }, instruction) = (self.scene, &self.scene.kernel.code[at]);
        Accumulators::of(warp, kernel);
        let Some(mut state) = warp.accumulators.take() else { return };
        if state.fences == 0 {
            let what =
                "starts a `wgmma` with no `wgmma.fence` before it: put `wgmma.fence.sync.aligned` before the first";
            self.report_race(warp, at, None, what);
        }
        for (index, &register) in instruction.arguments().iter().enumerate() {
            let (history, is_a) = (state.registers[register as usize], index < product.registers(Matrix::A) as usize);
            let is_chained = !is_a
                && matches!(kernel.code[history.at].op, Op::Matrix(MatrixOp::GroupMultiply(other))
                    if program.products[usize::from(other)].shape(Matrix::D) == product.shape(Matrix::D));
            let used = state.used.iter().find(|used| Some(used.0) == history.operation).map(|used| (used.1, "read"));
            let set = (history.fences == state.fences && !is_chained).then_some((history.at, "set"));
            match (history.sum_of(), set.or(used)) {
                (Some(sum), _) if is_a && self.is_unfinished(warp, sum.operation) => {
                    self.report_missing_wait(warp, at, sum, "uses a sum");
                }
                (_, Some((other, verb))) if state.fences > 0 => {
                    let (which, line) =
                        (if is_a { "a register of A" } else { "a sum" }, self.scene.describe_line(other));
                    let what = format!(
                        "gives this `wgmma` {which} that it {verb} on {line}, with no `wgmma.fence` since: put \
                         `wgmma.fence.sync.aligned` between the two"
                    );
                    self.report_race(warp, at, Some(other), &what);
                }
                _ => {}
            }
            if let Some(word) = history.home.filter(|_| is_a).map(|home| &mut state.words[home]) {
                word.reader = Some(Started { at, operation });
            }
        }
        let sum = History { operation: Some(operation), ..state.made_at(at) };
        instruction.writes().for_each(|output| state.registers[output as usize] = sum);
        warp.accumulators = Some(state);
    }

    #[cold]
    fn report_missing_wait(&mut self, warp: &Warp, at: usize, owner: Started, verb: &str) {
        let what = format!(
            "{verb} of the `wgmma` on {}, which may still be running: first commit that with `wgmma.commit_group`, and \
             wait for its group with `wgmma.wait_group`",
            self.scene.describe_line(owner.at)
        );
        self.report_race(warp, at, Some(owner.at), &what);
    }

    #[cold]
    fn report_race(&mut self, warp: &Warp, at: usize, other: Option<usize>, what: &str) {
        if self.findings.is_new(FaultKind::Race, self.scene.line(at)) {
            let finding = self.scene.finding(FaultKind::Race, self.site(warp, at, warp.mask), what);
            self.findings.0.push(match other {
                Some(other) => self.scene.with_other(finding, other),
                None => finding,
            });
        }
    }
}

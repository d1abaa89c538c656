//! Runs code while it is being compiled, for constant expressions and the first contents of variables.

use std::collections::BTreeMap;

use super::{Builder, Instruction, Location, Mark, Op, Preset, Register, Scalar, Space, Value, array_of, pointer};

/// The bytes that count as one instruction when memory is filled or copied.
const BYTES_IN_A_STEP: usize = 256;

/// What the code since a mark has computed and stored.
struct Evaluation {
    mark: Mark,
    /// Whether it may store to the program's arrays, as well as to its own local ones.
    sets_contents: bool,
    registers: BTreeMap<Register, u64>,
    /// The first bytes of each array that it has stored to.
    arrays: BTreeMap<usize, Vec<u8>>,
}

impl Builder<'_> {
    /// Runs the code written since the mark, loops and all. If it needs nothing but constants, read-only arrays and
    /// local arrays of its own, drops it and gives `value` as a constant.
    pub fn evaluate(&mut self, mark: Mark, value: Value) -> Option<Value> {
        let mut values = [value];
        self.evaluate_all(mark, &mut values).map(|()| values[0])
    }

    /// Like [`evaluate`](Self::evaluate), for several values, which it replaces.
    pub fn evaluate_all(&mut self, mark: Mark, values: &mut [Value]) -> Option<()> {
        let run = self.run_since(mark, false)?;
        let constant = |value: &Value| {
            let bits = self.value_in(&run, *value)?;
            // Without the code, a pointer to one of its local arrays would point to nothing.
            (value.ty != Scalar::U64 || !self.is_own_local(mark, bits)).then(|| Value::from_bits(value.ty, bits))
        };
        let constants = values.iter().map(constant).collect::<Option<Vec<_>>>()?;
        values.copy_from_slice(&constants);
        self.discard(mark);
        Some(())
    }

    /// Runs the code likewise, makes its stores to the program's arrays their first contents, and drops it. Says
    /// whether it could; if not, nothing has changed.
    pub fn initialise(&mut self, mark: Mark) -> bool {
        let Some(run) = self.run_since(mark, true) else { return false };
        for (index, bytes) in run.arrays {
            let array = &mut self.program.arrays[index];
            if array.space != Space::Local {
                array.contents = bytes;
            }
        }
        self.discard(mark);
        true
    }

    fn run_since(&mut self, mark: Mark, sets_contents: bool) -> Option<Evaluation> {
        let mut run = Evaluation { mark, sets_contents, registers: BTreeMap::new(), arrays: BTreeMap::new() };
        let mut next = mark.code;
        while let Some(&Instruction { op, output, inputs, .. }) = self.draft.body.code.get(next) {
            self.spend(1)?;
            let [a, b, c, d] = inputs.map(|input| self.register_in(&run, input));
            let inputs = [a?, b?, c?, d?];
            next = match op {
                Op::Branch(when, _) if (inputs[0] != 0) != when => next + 1,
                Op::Jump(label) | Op::Branch(_, label) => {
                    let inside = mark.code..=self.draft.body.code.len();
                    Some(self.draft.labels[label as usize] as usize).filter(|target| inside.contains(target))?
                }
                Op::Excuse | Op::Note(_) => next + 1,
                // If an older variable changes, the code is needed.
                _ if (1..mark.registers).contains(&output) => return None,
                _ => {
                    let result = self.perform(&mut run, op, inputs)?;
                    run.registers.insert(output, result);
                    next + 1
                }
            };
        }
        Some(run)
    }

    fn perform(&mut self, run: &mut Evaluation, op: Op, inputs: [u64; 4]) -> Option<u64> {
        let [a, b, ..] = inputs;
        let stored = match op {
            Op::Load(ty) => return Some(ty.read(&self.read_bytes(run, a, ty.size())?)),
            Op::LocalAddress(index) => return Some(pointer(index as usize, self.program.arrays[index as usize].start)),
            Op::Undefined(ty, _) => return Some(ty.wrap(u64::MAX)),
            Op::Store(ty) => b.to_le_bytes()[..ty.size() as usize].to_vec(),
            Op::Copy(size) => self.read_bytes(run, b, size)?,
            Op::Forget(_) => vec![u8::MAX; self.place_of(a, b).map(|_| b as usize)?],
            _ => return op.compute(inputs),
        };
        self.write_bytes(run, a, &stored).map(|()| 0)
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.evaluations = self.evaluations.checked_sub(steps)?;
        Some(())
    }

    fn register_in(&self, run: &Evaluation, register: Register) -> Option<u64> {
        match self.draft.presets[register as usize] {
            Some(Preset::Constant(bits)) => Some(bits),
            _ => run.registers.get(&register).copied(),
        }
    }

    fn value_in(&self, run: &Evaluation, value: Value) -> Option<u64> {
        match value.location {
            Location::Constant(bits) => Some(bits),
            Location::Register(register) => run.registers.get(&register).copied(),
        }
    }

    /// Whether a pointer points into a local array that was declared since the mark.
    fn is_own_local(&self, mark: Mark, pointer: u64) -> bool {
        let index = array_of(pointer);
        index >= mark.arrays && self.program.arrays.get(index).is_some_and(|array| array.space == Space::Local)
    }

    fn read_bytes(&mut self, run: &Evaluation, pointer: u64, size: u32) -> Option<Vec<u8>> {
        let (index, offset) = self.place_of(pointer, size.into())?;
        self.spend(size as usize / BYTES_IN_A_STEP)?;
        let array = &self.program.arrays[index];
        let is_known = array.is_read_only || self.is_own_local(run.mark, pointer);
        let known = run.arrays.get(&index).or(is_known.then_some(&array.contents))?;
        let byte = |at| known.get(at).copied().unwrap_or(unwritten_byte(array.space));
        Some((offset..offset + size as usize).map(byte).collect())
    }

    fn write_bytes(&mut self, run: &mut Evaluation, pointer: u64, bytes: &[u8]) -> Option<()> {
        let (index, offset) = self.place_of(pointer, bytes.len() as u64)?;
        let array = &self.program.arrays[index];
        let is_allowed = match array.space {
            Space::Local => self.is_own_local(run.mark, pointer),
            Space::Shared => false,
            _ => {
                let mut words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
                run.sets_contents && !words.any(|word| self.is_own_local(run.mark, word))
            }
        };
        let (end, unwritten) = (offset + bytes.len(), unwritten_byte(array.space));
        let held = run.arrays.get(&index).map_or(0, Vec::len);
        let added = end.max(array.contents.len()).saturating_sub(held);
        self.spend((bytes.len() + added) / BYTES_IN_A_STEP).filter(|()| is_allowed)?;
        let held = run.arrays.entry(index).or_insert_with(|| self.program.arrays[index].contents.clone());
        held.resize(held.len().max(end), unwritten);
        held[offset..end].copy_from_slice(bytes);
        Some(())
    }
}

fn unwritten_byte(space: Space) -> u8 {
    if space == Space::Local { u8::MAX } else { 0 }
}

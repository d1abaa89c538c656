//! Makes the builder's code quick to interpret: drops needless moves and unused arithmetic, and shares registers.
//!
//! No load, store or check is ever removed, so the counters are those of the source as written.

use super::{Body, Instruction, Location, Op, Preset, Register};

/// Resolves labels, tidies the code and numbers its registers.
pub fn finish(body: &mut Body, presets: &[Option<Preset>], labels: &[u32]) {
    let last = body.code.len() as u32 - 1;
    retarget(&mut body.code, |label| labels[label as usize].min(last));
    end_at_last_return(&mut body.code);
    drop_idle_excuses(body);
    forward_copies(body, presets);
    drop_unused(body, presets.len());
    // A loop sets its variables after the copies that read them, so those are idle only now.
    drop_unused(body, presets.len());
    write_in_place(body, presets.len());
    share_registers(body, presets);
}

fn retarget(code: &mut [Instruction], new: impl Fn(u32) -> u32) {
    for instruction in code {
        if let Op::Jump(target) | Op::Branch(_, target) = &mut instruction.op {
            *target = new(*target);
        }
    }
}

fn remove(body: &mut Body, removed: &[bool]) {
    // The new place of each instruction, and of the end.
    let mut places = vec![0];
    for (at, &is_removed) in removed.iter().enumerate() {
        places.push(places[at] + u32::from(!is_removed));
    }
    let mut removed = removed.iter();
    body.code.retain(|_| removed.next() == Some(&false));
    retarget(&mut body.code, |target| places[target as usize]);
    for variable in &mut body.variables {
        variable.range = places[variable.range.start as usize]..places[variable.range.end as usize];
    }
}

/// A `return` that is the kernel's last statement changes nothing, so it must not hide a barrier in a branch.
fn end_at_last_return(code: &mut [Instruction]) {
    let Some(last) = code[..code.len() - 1].iter().rposition(|it| !matches!(it.op, Op::Note(_))) else { return };
    let is_skipped = code.iter().any(|instruction| instruction.op.target() > Some(last as u32));
    if code[last].op == Op::Exit && !is_skipped {
        code[last].op = Op::End;
    }
}

/// Keeps only the excuses of threads that leave a function while a barrier of it is still ahead.
fn drop_idle_excuses(body: &mut Body) {
    // The places of the barriers, and of the jumps back to them.
    let (mut meetings, mut barrier) = (Vec::new(), None);
    for (at, instruction) in (0..).zip(&body.code) {
        if matches!(instruction.op, Op::Barrier | Op::GridBarrier) {
            barrier = Some(at);
        }
        if barrier == Some(at) || instruction.op.target().is_some_and(|top| Some(top) <= barrier) {
            meetings.push(at);
        }
    }
    let (mut removed, mut skips_meeting) = (vec![false; body.code.len()], false);
    for (at, instruction) in body.code.iter().enumerate().rev() {
        if let Op::Jump(target) = instruction.op {
            let next = meetings.get(meetings.partition_point(|&meeting| meeting <= at as u32));
            skips_meeting = next.is_some_and(|&meeting| meeting < target);
        }
        removed[at] = instruction.op == Op::Excuse && !skips_meeting;
    }
    remove(body, &removed);
}

/// For each instruction that is jumped back to, the last one from which it can be reached again.
pub fn loop_ends(code: &[Instruction]) -> Vec<Option<usize>> {
    let mut ends = vec![None; code.len()];
    for (at, instruction) in code.iter().enumerate() {
        if let Some(top) = instruction.op.target().filter(|&top| top as usize <= at) {
            ends[top as usize] = Some(at);
        }
    }
    // Loops made with `goto` may overlap, and then the earlier one lasts as long as the later.
    let mut later: Vec<(usize, usize)> = Vec::new();
    for (top, end) in ends.iter_mut().enumerate().rev() {
        let Some(end) = end else { continue };
        while let Some((_, inner_end)) = later.pop_if(|(inner_top, _)| *inner_top <= *end) {
            *end = inner_end.max(*end);
        }
        later.push((top, *end));
    }
    ends
}

/// For each register, the last instruction at which it may still be needed. A register that is older than a
/// loop which uses it is needed until that loop ends.
fn last_needs(code: &[Instruction], registers: usize) -> Vec<usize> {
    let loop_ends = loop_ends(code);
    let (mut first, mut last) = (vec![usize::MAX; registers], vec![0; registers]);
    // The loops around the present instruction, from the outermost in.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (at, instruction) in code.iter().enumerate() {
        while open.pop_if(|(_, end)| *end < at).is_some() {}
        open.extend(loop_ends[at].map(|end| (at, end)));
        for register in instruction.reads().chain(instruction.writes()).map(|register| register as usize) {
            first[register] = first[register].min(at);
            let younger = open.partition_point(|&(top, _)| top <= first[register]);
            last[register] = last[register].max(open.get(younger).map_or(at, |&(_, end)| end));
        }
    }
    last
}

/// Where a register is set once, from one that then holds still while it is needed, uses that one instead.
fn forward_copies(body: &mut Body, presets: &[Option<Preset>]) {
    let last = last_needs(&body.code, presets.len());
    let mut writes = vec![Vec::new(); presets.len()];
    for (at, instruction) in body.code.iter().enumerate() {
        instruction.writes().filter(|&output| output != 0).for_each(|output| writes[output as usize].push(at));
    }
    let mut stand_ins: Vec<Register> = (0..presets.len() as Register).collect();
    for (at, instruction) in body.code.iter_mut().enumerate() {
        instruction.reads_mut().for_each(|input| *input = stand_ins[*input as usize]);
        let (to, from) = (instruction.output as usize, instruction.inputs[0]);
        if instruction.op == Op::Move && writes[to].len() == 1 && presets[to].is_none() {
            let changes = &writes[from as usize];
            let next_change = changes.get(changes.partition_point(|&change| change <= at));
            if next_change.is_none_or(|&change| change >= last[to]) {
                stand_ins[to] = from;
            }
        }
    }
    for variable in &mut body.variables {
        let Location::Register(register) = variable.location else { continue };
        let (stand_in, start) = (stand_ins[register as usize], variable.range.start);
        // A stand-in that is assigned again holds the variable only for as long as the code needs it.
        let is_reassigned = stand_in != register && writes[stand_in as usize].len() > 1;
        let end = if is_reassigned { last[register as usize] + 1 } else { body.code.len() };
        (variable.location, variable.range) = (Location::Register(stand_in), start..start.max(end as u32));
    }
}

fn count_reads(code: &[Instruction], registers: usize) -> Vec<u32> {
    let mut reads = vec![0; registers];
    code.iter().flat_map(Instruction::reads).for_each(|input| reads[input as usize] += 1);
    reads
}

fn drop_unused(body: &mut Body, registers: usize) {
    let mut reads = count_reads(&body.code, registers);
    let mut removed = vec![false; body.code.len()];
    for (at, instruction) in body.code.iter().enumerate().rev() {
        // With operands of zero, `compute` also declines a division, which may be a fault.
        let only_computes = matches!(instruction.op, Op::Undefined(..) | Op::LocalAddress(_) | Op::SharedPointer)
            || instruction.op.compute([0; 4]).is_some();
        let is_idle = only_computes && reads[instruction.output as usize] == 0;
        if is_idle || instruction.op == Op::Jump(at as u32 + 1) {
            removed[at] = true;
            instruction.reads().for_each(|input| reads[input as usize] -= 1);
        }
    }
    remove(body, &removed);
}

/// Turns `t = a + b; x = t` into `x = a + b`.
fn write_in_place(body: &mut Body, registers: usize) {
    let code = &mut body.code;
    let reads = count_reads(code, registers);
    let (mut is_target, mut removed) = (vec![false; code.len()], vec![false; code.len()]);
    code.iter().filter_map(|instruction| instruction.op.target()).for_each(|target| is_target[target as usize] = true);
    for at in (1..code.len()).rev() {
        let Instruction { op, output, inputs: [from, ..], .. } = code[at];
        if op == Op::Move && from != 0 && from == code[at - 1].output && reads[from as usize] == 1 && !is_target[at] {
            code[at - 1].output = output;
            removed[at] = true;
        }
    }
    remove(body, &removed);
}

/// Numbers the preset registers first, and lets the others take turns.
fn share_registers(body: &mut Body, presets: &[Option<Preset>]) {
    let (reads, last) = (count_reads(&body.code, presets.len()), last_needs(&body.code, presets.len()));
    let mut numbers = vec![None; presets.len()];
    for (register, preset) in presets.iter().enumerate() {
        if let Some(preset) = preset.filter(|_| register == 0 || reads[register] > 0) {
            numbers[register] = Some(body.presets.len() as Register);
            body.presets.push(preset);
        }
    }
    let (mut total, mut free) = (body.presets.len() as Register, Vec::new());
    let mut ending = vec![Vec::new(); body.code.len()];
    for (at, instruction) in body.code.iter_mut().enumerate() {
        let mut renumber = |register: &mut Register| {
            let old = *register as usize;
            *register = *numbers[old].get_or_insert_with(|| {
                let number = free.pop().unwrap_or(total);
                total = total.max(number + 1);
                ending[last[old]].push(number);
                number
            });
        };
        instruction.reads_mut().for_each(&mut renumber);
        instruction.writes_mut().for_each(&mut renumber);
        free.append(&mut ending[at]);
    }
    body.registers = total as usize;
    let length = body.code.len() as u32;
    for variable in &mut body.variables {
        let (start, end) = (variable.range.start, variable.range.end);
        let (location, end) = match variable.location {
            Location::Constant(bits) => (Location::Constant(bits), length),
            Location::Register(old) => match (presets[old as usize], numbers[old as usize]) {
                (Some(Preset::Constant(bits)), _) => (Location::Constant(bits), length),
                (Some(_), Some(new)) => (Location::Register(new), length),
                (None, Some(new)) => (Location::Register(new), end.min(last[old as usize] as u32 + 1)),
                (_, None) => (Location::Register(0), start),
            },
        };
        (variable.location, variable.range) = (location, start..start.max(end));
    }
}

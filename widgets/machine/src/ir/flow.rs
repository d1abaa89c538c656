//! Control flow. Only a loop jumps backwards; `break`, `continue` and an inlined `return` jump forwards to a label.

use super::{Builder, Op, Value};

/// A place in the code, which may be named before it is reached.
#[derive(Clone, Copy, Debug)]
pub struct Label(u32);

/// An `if` that has begun.
#[must_use]
pub struct Branch(Label);

/// A loop that has begun.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    top: Label,
    /// Where `continue` goes.
    pub next: Label,
    /// Where `break` goes.
    pub end: Label,
}

impl Builder<'_> {
    pub fn label(&mut self) -> Label {
        self.draft.labels.push(u32::MAX);
        Label(self.draft.labels.len() as u32 - 1)
    }

    /// Puts the label here. Lanes that jumped to it wait here for the rest.
    pub fn place(&mut self, label: Label) {
        self.draft.labels[label.0 as usize] = self.draft.body.code.len() as u32;
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Op::Jump(label.0), 0, &[]);
    }

    /// Jumps where the truth of `condition`, a `Bool`, is `when`.
    pub fn jump_if(&mut self, condition: Value, when: bool, label: Label) {
        match condition.constant() {
            Some(bits) if (bits != 0) == when => self.jump(label),
            Some(_) => {}
            None => self.emit(Op::Branch(when, label.0), 0, &[condition]),
        }
    }

    /// What follows runs where the condition holds. `a && b` is an `if` that sets a variable.
    pub fn begin_if(&mut self, condition: Value) -> Branch {
        let otherwise = self.label();
        self.jump_if(condition, false, otherwise);
        Branch(otherwise)
    }

    pub fn end_if(&mut self, branch: Branch) {
        self.place(branch.0);
    }

    /// Write the test (a jump to `end`), the body, [`begin_step`](Self::begin_step), any step, and then
    /// [`end_loop`](Self::end_loop).
    pub fn begin_loop(&mut self) -> Loop {
        let repeat = Loop { top: self.label(), next: self.label(), end: self.label() };
        self.place(repeat.top);
        repeat
    }

    pub fn begin_step(&mut self, repeat: Loop) {
        self.place(repeat.next);
    }

    pub fn end_loop(&mut self, repeat: Loop) {
        self.jump(repeat.top);
        self.place(repeat.end);
    }
}

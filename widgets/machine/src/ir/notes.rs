//! What a debugger is told of the source: where each statement starts, and what every variable in scope holds there.
//!
//! A note is an instruction that reads those variables. To the passes it is a use like any other, so they can neither
//! drop a variable nor give its register to another while a note may still show it. Only code that is compiled for the
//! debugger has notes.

use super::{Builder, Op, Scalar, Value};

/// The variables that one note lists, and the registers that one of them may take.
const MOST_VARIABLES: usize = 96;
const MOST_VALUES: usize = 64;

/// The entry in [`Body::notes`](super::Body::notes) that an [`Op::Note`] names.
#[derive(Clone, Debug)]
pub struct Note {
    pub kind: NoteKind,
    /// In the order declared. Their values are the instruction's list of inputs, one variable after another.
    pub variables: Vec<Described>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// A statement, or a loop's next turn, is about to start.
    Statement,
    /// A call has returned, and the rest of its statement is to come.
    Returned,
    /// The kernel's last statement is done.
    End,
    /// The lanes may now be left idle, so their variables are taken down. The debugger does not stop here.
    Parting,
}

/// A variable as the source has it.
#[derive(Clone, Debug)]
pub struct Described {
    pub name: String,
    /// Tells it from others of its name in the same call.
    pub declaration: usize,
    /// Its type, in the source's own language.
    pub type_name: String,
    pub layout: Layout,
    pub storage: Storage,
    /// Whether its last value is a truth value that says whether it has been assigned yet.
    pub has_flag: bool,
    /// How many of the note's inputs are its own. [`Builder::note`] sets this.
    pub values: usize,
}

impl Described {
    pub fn new(name: &str, declaration: usize, type_name: String, layout: Layout, storage: Storage) -> Self {
        Self { name: name.into(), declaration, type_name, layout, storage, has_flag: false, values: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Its values are the numbers in it, in order.
    Registers,
    /// Its value is the pointer to it.
    Memory,
}

/// The parts of a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    Number(Scalar),
    /// With the size of what it points to.
    Pointer(u32),
    Array {
        element: Box<Layout>,
        length: u32,
        stride: u32,
    },
    /// Each field with what the source writes after the variable's name to reach it, such as `.x`, and its offset.
    Record(Vec<(String, u32, Layout)>),
}

impl Layout {
    /// The offset and the type of the first number in it.
    pub fn first_number(&self) -> Option<(u32, Scalar)> {
        match self {
            Self::Number(ty) => Some((0, *ty)),
            Self::Pointer(_) => Some((0, Scalar::U64)),
            Self::Array { element, .. } => element.first_number(),
            Self::Record(fields) => {
                fields.iter().find_map(|(_, start, it)| it.first_number().map(|(at, ty)| (start + at, ty)))
            }
        }
    }
}

impl Builder<'_> {
    /// Says that the code is for the debugger. Call it before any is written.
    pub fn for_debugger(mut self, is_debugged: bool) -> Self {
        self.is_debugged = is_debugged;
        self
    }

    /// Whether the present body should have notes.
    pub fn wants_notes(&self) -> bool {
        self.is_debugged && !self.is_host()
    }

    /// The notes written so far in the present body.
    pub fn note_count(&self) -> usize {
        self.draft.body.notes.len()
    }

    /// The calls that have been inlined so far in the present body.
    pub fn call_count(&self) -> usize {
        self.draft.body.calls.len()
    }

    /// Writes a note at the present span. The variables come innermost first, and one hides any later one of its name.
    pub fn note(&mut self, kind: NoteKind, in_scope: Vec<(Described, Vec<Value>)>) {
        let mut shown: Vec<(Described, Vec<Value>)> = Vec::new();
        for (variable, mut values) in in_scope {
            if shown.len() < MOST_VARIABLES && shown.iter().all(|inner| inner.0.name != variable.name) {
                values.truncate(if variable.has_flag { usize::MAX } else { MOST_VALUES });
                shown.push((Described { values: values.len(), ..variable }, values));
            }
        }
        let (variables, values): (Vec<_>, Vec<_>) = shown.into_iter().rev().unzip();
        self.produce_many(Op::Note(self.note_count() as u32), &[], &values.concat(), &[]);
        self.draft.body.notes.push(Note { kind, variables });
    }
}

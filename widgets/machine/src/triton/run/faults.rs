//! Faults in Triton's terms: a program, an element of its tile, and a place in a tensor.

use super::access::Access;
use super::races::Rival;
use super::{Halt, Machine, locate};
use crate::limits;
use crate::report::{Fault, FaultKind};
use crate::source::Span;
use crate::syntax::counted;
use crate::triton::kernel::{Op, Route, Value, bracketed};
use crate::triton::number_of;
use crate::triton::observer::AccessKind;

fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Load => "loads",
        AccessKind::Store => "stores to",
        AccessKind::Atomic => "atomically updates",
    }
}

impl Machine<'_> {
    /// As many of a program's numbers as the grid has axes.
    fn name_of(&self, [x, y, z]: [u32; 3]) -> String {
        match self.grid {
            [_, 1, 1] => format!("program {x}"),
            [_, _, 1] => format!("program ({x}, {y})"),
            _ => format!("program ({x}, {y}, {z})"),
        }
    }

    fn span(&self) -> Span {
        self.kernel.code.get(self.program.at).map_or(self.kernel.span, |instruction| instruction.span)
    }

    fn line_name(&self, span: Span) -> String {
        match self.kernel.file(span) {
            _ if span.file == self.span().file => format!("line {}", span.line),
            Some(file) => format!("line {} of {file}", span.line),
            None => format!("line {} of the main file", span.line),
        }
    }

    /// A fault of the present instruction, about an element of a value. `what` follows the program's name.
    fn fault(&self, kind: FaultKind, element: Option<(Value, usize)>, what: &str) -> Fault {
        let element = element.map_or(Vec::new(), |(value, element)| self.kernel.tiles[value].indices(element));
        let (span, who) = (self.span(), self.name_of(self.program.id));
        let place = if element.is_empty() {
            String::new()
        } else {
            format!(", in element {} of its tile,", bracketed(&element))
        };
        let fault = Fault::on_line(kind, span.line, self.kernel.file(span), format!("{who}{place} {what}"));
        Fault { program: Some(self.program.id), element, is_from_newer_check: false, ..fault }
    }

    fn with_address(&self, fault: Fault, pointer: u64) -> Fault {
        let (tensor, offset) = locate(self.kernel, pointer);
        Fault { address: tensor.map(|tensor| (self.kernel.tensors[tensor].name.clone(), offset)), ..fault }
    }

    /// Whether a fault that lets the run go on is worth reporting. Each pair of lines is reported once.
    fn is_news(&self, kind: FaultKind, other: Span) -> bool {
        let [own, other] = [self.span(), other].map(|span| (self.kernel.file(span), span.line));
        let is_same = |it: &Fault| {
            let lines = [(it.file.as_deref(), it.line), (it.other_file.as_deref(), it.other_line.unwrap_or(0))];
            lines == [own, other] || lines == [other, own]
        };
        self.faults.len() + 1 < limits::FAULTS && !self.faults.iter().any(|it| it.kind == kind && is_same(it))
    }

    fn report(&mut self, fault: Fault) {
        let depth = self.kernel.code.get(self.program.at).map_or(0, |instruction| instruction.depth);
        self.observer.fault(&fault, depth);
        self.faults.push(fault);
    }

    fn add(&mut self, fault: Fault, other: Span) {
        let other_file = self.kernel.file(other).map(String::from);
        self.report(Fault { other_line: Some(other.line), other_file, ..fault });
    }

    /// Ends the run with a fault.
    pub(super) fn stop(&mut self, kind: FaultKind, element: Option<(Value, usize)>, what: &str) -> Halt {
        self.report(self.fault(kind, element, what));
        Halt::Stop
    }

    /// Where a pointer points, as in `x[12]`.
    fn place_name(&self, pointer: u64) -> String {
        let (Some(tensor), offset) = locate(self.kernel, pointer) else { return "an address".into() };
        let size = self.kernel.element(tensor).size();
        format!("`{}[{}]`", self.kernel.tensors[tensor].name, offset.div_euclid(size.into()))
    }

    pub(super) fn wrong_address(&mut self, access: &Access, element: usize, pointer: u64) -> Halt {
        let (verb, place, size) = (verb(access.kind), self.place_name(pointer), access.ty.size());
        let (kind, what) = match locate(self.kernel, pointer) {
            (None, _) => (FaultKind::OutOfBounds, format!("{verb} an address that is in no tensor: check its offsets")),
            (Some(_), offset) if offset % i64::from(size) != 0 => (
                FaultKind::Misaligned,
                format!("{verb} {size} bytes at byte {offset}, in {place}: that must be a multiple of {size}"),
            ),
            (Some(tensor), _) => {
                let array = &self.kernel.tensors[tensor];
                let length = counted((array.bytes() / u64::from(array.element.size)) as usize, "element");
                let advice = match access.route {
                    Route::Pointers if access.kind == AccessKind::Atomic => "its `mask` must be false there",
                    Route::Pointers if access.mask.is_some() => "the `mask` is true there, and must be false",
                    Route::Pointers => "pass a `mask` that is false there",
                    Route::BlockPointer => "name the axis in `boundary_check`, and check the shape and the strides",
                    Route::Descriptor => "the descriptor's shape and strides reach beyond the tensor",
                };
                (FaultKind::OutOfBounds, format!("{verb} {place}, but `{}` has {length}: {advice}", array.name))
            }
        };
        self.report(self.with_address(self.fault(kind, Some((access.pointers, element)), &what), pointer));
        Halt::Stop
    }

    pub(super) fn undefined(&mut self, element: (Value, usize), pointer: Option<u64>, origin: u32, verb: &str) {
        let source = &self.kernel.code[origin as usize - 1];
        let kind = if matches!(source.op, Op::Binary(_)) { FaultKind::Arithmetic } else { FaultKind::Undefined };
        if !self.is_news(kind, source.span) {
            return;
        }
        let line = self.line_name(source.span);
        let cause = match source.op {
            Op::Binary(_) => format!("an integer division by zero on {line}"),
            Op::Atomic(..) => {
                format!("an element that the atomic operation on {line} masked off: replace it with `tl.where`")
            }
            Op::Load { route: Route::Pointers, .. } => {
                format!(
                    "an element that the load on {line} masked off: mask it here too, or give that load an `other`, \
                    such as 0 for a sum or `-float(\"inf\")` for a maximum"
                )
            }
            _ => format!("an element beyond the boundary of the load on {line}: give it `padding_option=\"zero\"`"),
        };
        let what = format!("{verb} an undefined value, which comes from {cause}");
        self.add(self.with_address(self.fault(kind, Some(element), &what), pointer.unwrap_or(0)), source.span);
    }

    pub(super) fn race(&mut self, access: &Access, element: usize, pointer: u64, rival: Rival) {
        let other = &self.kernel.code[rival.site];
        if !self.is_news(FaultKind::Race, other.span) {
            return;
        }
        let kind = match other.op {
            Op::Load { .. } => AccessKind::Load,
            Op::Store(_) => AccessKind::Store,
            _ => AccessKind::Atomic,
        };
        let advice = match (access.kind, kind) {
            (AccessKind::Atomic, AccessKind::Atomic) => "`scope=\"cta\"` is atomic only within one program",
            (AccessKind::Store, AccessKind::Store) => {
                "give each program its own elements, or use an atomic such as `tl.atomic_add`"
            }
            _ => "use an atomic such as `tl.atomic_add`, another tensor, or a second launch",
        };
        let (place, who, line) = (self.place_name(pointer), self.name_of(rival.program), self.line_name(other.span));
        let what = format!(
            "{} {place}, which {who} {} on {line}, and programs run in any order: {advice}",
            verb(access.kind),
            verb(kind)
        );
        let other_thread = Some((number_of(rival.program, self.grid), 0));
        let fault = Fault { other_thread, ..self.fault(FaultKind::Race, Some((access.pointers, element)), &what) };
        self.add(self.with_address(fault, pointer), other.span);
    }

    /// Two elements of one store have one address, and different values.
    pub(super) fn collision(&mut self, access: &Access, [first, second]: [usize; 2], pointer: u64) {
        if self.is_news(FaultKind::Race, self.span()) {
            let (place, other) =
                (self.place_name(pointer), bracketed(&self.kernel.tiles[access.pointers].indices(second)));
            let what = format!(
                "stores to {place}, and element {other} stores another value there, so either may win: \
                give each element its own address, or use an atomic such as `tl.atomic_add`"
            );
            let fault = self.fault(FaultKind::Race, Some((access.pointers, first)), &what);
            self.add(self.with_address(fault, pointer), self.span());
        }
    }

    /// `room` is the number of programs that can wait at once, if others have yet to start.
    pub(super) fn deadlock(&mut self, room: Option<usize>) -> Halt {
        let cause = match room {
            Some(room) => format!("only {room} programs can wait at once, and the rest start when one ends"),
            None => "every other program has ended or waits too".into(),
        };
        self.stop(FaultKind::Deadlock, None, &format!("waits in this loop for a change that never comes: {cause}"))
    }

    #[cold]
    pub(super) fn out_of_steps(&mut self) -> Halt {
        let what = match self.steps > self.most_steps {
            true => format!("was running when the launch had taken {} steps: make it smaller", self.most_steps),
            false => format!(
                "has taken {} steps, which is the most for one program: check that its loops \
                end, or give it less to do",
                self.most_steps / limits::BLOCK_SHARE
            ),
        };
        self.stop(FaultKind::Limit, None, &what)
    }

    pub(super) fn too_much_to_remember(&mut self) -> Halt {
        self.stop(FaultKind::Limit, None, "touches more than the check for races can remember: make the launch smaller")
    }
}

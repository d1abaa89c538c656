//! Finds the stops at which a fault happened, and at which an element was last written.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::stops::{Frame, Progress};
use super::window::access_key;
use super::{Subject, TileCause};
use crate::debug::{MOST_ACCESSES, Position, Role};
use crate::triton::{AccessKind, Moment, Observer, Place, TileAccess, number_of};
use crate::{Fault, FaultKind};

/// How far each program that is under way has come.
struct Programs<'a> {
    subject: &'a Subject,
    live: BTreeMap<u32, Progress>,
}

/// An access, and the statement that makes it.
#[derive(Clone, Copy)]
struct Site<'a> {
    program: u32,
    frame: Frame,
    line: u32,
    file: Option<&'a str>,
    kind: AccessKind,
}

impl<'a> Programs<'a> {
    fn pass(&mut self, moment: &Moment) {
        let program = number_of(moment.program, self.subject.grid);
        self.live.entry(program).or_default().pass(moment);
        if moment.is_end {
            self.live.remove(&program);
        }
    }

    fn site(&mut self, access: &TileAccess) -> Option<Site<'a>> {
        let (program, file) = (number_of(access.program, self.subject.grid), self.subject.kernel.file(access.span));
        let frame = self.live.get_mut(&program)?.access(access.depth)?;
        Some(Site { program, frame, line: access.span.line, file, kind: access.kind })
    }

    /// The last element of an access that covers a byte of a tensor, among those that are or are not masked off.
    fn element_at(&self, access: &TileAccess, (tensor, byte): (&str, i64), is_active: bool) -> Option<usize> {
        let tensor = self.subject.kernel.tensors.iter().position(|it| it.name == tensor)?;
        let covers = |place: &Place| {
            (place.tensor, place.is_active) == (Some(tensor), is_active)
                && (0..access.element.size().into()).contains(&byte.wrapping_sub(place.offset))
        };
        access.places().enumerate().filter(|(_, place)| covers(place)).last().map(|(element, _)| element)
    }
}

impl Site<'_> {
    fn cause(self, element: usize) -> TileCause {
        let Frame { step, accesses, .. } = self.frame;
        TileCause {
            position: Position { block: self.program, warp: 0, step },
            element: (accesses < MOST_ACCESSES).then(|| (access_key(accesses), element)),
            line: self.line,
            file: self.file.map(String::from),
            role: if self.kind == AccessKind::Load { Role::Reads } else { Role::Writes },
        }
    }
}

/// Waits for a fault that an earlier run found.
struct Detective<'a> {
    programs: Programs<'a>,
    fault: &'a Fault,
    program: u32,
    /// The faulting program's last access, and that tile's shape.
    latest: Option<(Site<'a>, Vec<u32>)>,
    /// The other side of a race, or the load that left a value undefined, so far.
    other: Option<TileCause>,
    found: Vec<TileCause>,
}

impl Detective<'_> {
    /// The fault's element, counted row by row in a tile of this shape.
    fn element_in(&self, shape: &[u32]) -> Option<usize> {
        let axes = shape.iter().zip(&self.fault.element);
        let fits = shape.len() == self.fault.element.len() && axes.clone().all(|(length, index)| index < length);
        fits.then(|| axes.fold(0, |before, (&length, &index)| before * length as usize + index as usize))
    }
}

impl Observer for Detective<'_> {
    fn statement(&mut self, moment: &Moment) -> ControlFlow<()> {
        self.programs.pass(moment);
        if self.found.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn access(&mut self, access: &TileAccess) {
        let Some(site) = self.programs.site(access) else { return };
        if site.program == self.program {
            self.latest = Some((site, access.shape.into()));
        }
        if (self.fault.other_line, self.fault.other_file.as_deref()) != (Some(site.line), site.file) {
            return;
        }
        let cause = match (self.fault.kind, &self.fault.address) {
            (FaultKind::Race, Some((tensor, byte))) if self.fault.other_thread == Some((site.program, 0)) => {
                self.programs.element_at(access, (tensor, *byte), true).map(|element| site.cause(element))
            }
            (FaultKind::Undefined, _) if site.program == self.program && site.kind != AccessKind::Store => {
                let is_masked = |&element: &usize| access.places().nth(element).is_some_and(|it| !it.is_active);
                let first = || access.places().position(|place| !place.is_active);
                let element = self.element_in(access.shape).filter(is_masked).or_else(first);
                element.map(|element| TileCause { role: Role::Origin, ..site.cause(element) })
            }
            _ => None,
        };
        self.other = cause.or(self.other.take());
    }

    fn fault(&mut self, fault: &Fault, depth: u32) {
        if fault != self.fault || !self.found.is_empty() {
            return;
        }
        let Some(frame) = self.programs.live.get_mut(&self.program).and_then(|it| it.access(depth)) else {
            return;
        };
        let is_at_access = !matches!(fault.kind, FaultKind::Assertion | FaultKind::Deadlock | FaultKind::Limit);
        let latest = self.latest.as_ref().filter(|(site, _)| is_at_access && site.frame.step == frame.step);
        let position = Position { block: self.program, warp: 0, step: frame.step };
        let role = if fault.kind == FaultKind::Deadlock { Role::Waits } else { Role::Faults };
        let own = latest.and_then(|(site, shape)| Some(site.cause(self.element_in(shape)?)));
        let (line, file) = (fault.line, fault.file.clone());
        self.found.push(own.unwrap_or(TileCause { position, element: None, line, file, role }));
        self.found.extend(self.other.take());
    }
}

pub fn of_fault(subject: &Subject, message: &str, line: u32) -> Vec<TileCause> {
    let faults = subject.replay(&mut ()).map(|report| report.faults).unwrap_or_default();
    let on_line = || faults.iter().find(|it| it.line == line && it.file.is_none());
    let fault = faults.iter().find(|it| it.message == message).or_else(on_line);
    let Some((fault, program)) = fault.and_then(|fault| Some((fault, fault.program?))) else { return Vec::new() };
    let (programs, program) = (Programs { subject, live: BTreeMap::new() }, number_of(program, subject.grid));
    let mut detective = Detective { programs, fault, program, latest: None, other: None, found: Vec::new() };
    subject.replay(&mut detective).map(|_| detective.found).unwrap_or_default()
}

/// Watches the stores and atomics that point at one byte.
struct Watcher<'a> {
    programs: Programs<'a>,
    byte: (&'a str, i64),
    written: Option<TileCause>,
    masked: Option<TileCause>,
}

impl Observer for Watcher<'_> {
    fn statement(&mut self, moment: &Moment) -> ControlFlow<()> {
        self.programs.pass(moment);
        ControlFlow::Continue(())
    }

    fn access(&mut self, access: &TileAccess) {
        let Some(site) = self.programs.site(access).filter(|site| site.kind != AccessKind::Load) else { return };
        let cause = |is_active| self.programs.element_at(access, self.byte, is_active).map(|it| site.cause(it));
        self.written = cause(true).or(self.written.take());
        // An earlier one is more likely the overhang of the row before, which is rightly masked off.
        self.masked = cause(false).map(|cause| TileCause { role: Role::Masked, ..cause }).or(self.masked.take());
    }
}

pub fn last_write(subject: &Subject, tensor: &str, element: u64) -> Option<TileCause> {
    let size = subject.kernel.tensors.iter().find(|it| it.name == tensor)?.element.size;
    let byte = (tensor, i64::try_from(element.checked_mul(size.into())?).ok()?);
    let programs = Programs { subject, live: BTreeMap::new() };
    let mut watcher = Watcher { programs, byte, written: None, masked: None };
    subject.replay(&mut watcher).ok()?;
    watcher.written.or(watcher.masked)
}

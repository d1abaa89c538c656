//! Puts each fault into words: which thread, which address, and what to do about it.

use super::access::{Findings, Request};
use super::shadow::{self, Stamp, Touch};
use super::warp::{Group, Site, Warp};
use super::{Machine, Stop, coordinates, lanes};
use crate::ir::{Program, Space, array_of};
use crate::launch::Launch;
use crate::limits;
use crate::report::{Fault, FaultKind};

/// The fault of a launch that no GPU, or that the lab, will not start.
pub fn oversized(program: &Program, launch: &Launch) -> Option<Fault> {
    let product = |size: [u32; 3]| size.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    let threads = product(launch.grid).saturating_mul(product(launch.block));
    let global = program.arrays.iter().filter(|array| array.space == Space::Global);
    let global = global.map(|array| array.bytes()).fold(0, u64::saturating_add);
    let shared = program.kernels[0].static_shared_bytes + u64::from(launch.shared_bytes.unwrap_or(0));
    let checks = [
        (product(launch.block), limits::BLOCK_THREADS, "threads in a block", "a GPU"),
        (launch.block[2].into(), 64, "threads along a block's z", "a GPU"),
        (launch.grid[1].max(launch.grid[2]).into(), 65_535, "blocks along y or z", "a GPU"),
        (shared, limits::SHARED_BYTES, "bytes of shared memory in a block", "an H100"),
        (threads, limits::LAUNCH_THREADS, "threads", "the lab"),
        (global, limits::GLOBAL_BYTES, "bytes of buffers", "the lab"),
    ];
    let message = match checks.into_iter().find(|check| check.0 > check.1) {
        Some((size, most, what, who)) => format!("the launch has {size} {what}, and {who} allows at most {most}"),
        None if threads == 0 => "the launch has no threads: each size must be 1 or more".into(),
        None => return None,
    };
    let line = program.kernels[0].span.line;
    Some(Fault { kind: FaultKind::Limit, line, other_line: None, thread: None, address: None, message })
}

/// A thread's or a block's number, with as many coordinates as the launch uses.
fn label(number: u32, size: [u32; 3]) -> String {
    match (coordinates(number, size), size) {
        ([x, ..], [_, 1, 1]) => x.to_string(),
        ([x, y, _], [_, _, 1]) => format!("({x}, {y})"),
        ([x, y, z], _) => format!("({x}, {y}, {z})"),
    }
}

fn verb(touch: Touch) -> &'static str {
    ["reads", "writes", "atomically updates"][touch as usize]
}

impl Machine<'_> {
    fn who(&self, block: u32, thread: u32) -> String {
        format!("thread {} of block {}", label(thread, self.launch.block), label(block, self.launch.grid))
    }

    fn line(&self, at: usize) -> u32 {
        self.program.kernels[0].code[at].span.line
    }

    fn fault(&self, kind: FaultKind, site: Site, what: &str) -> Fault {
        Fault {
            kind,
            line: self.line(site.at),
            other_line: None,
            thread: Some((coordinates(self.block, self.launch.grid), coordinates(site.thread, self.launch.block))),
            address: None,
            message: format!("{} {what}", self.who(self.block, site.thread)),
        }
    }

    /// A fault that ends the run. `what` says what the thread does.
    pub(super) fn stop(&self, kind: FaultKind, site: Site, what: &str) -> Stop {
        Stop::Fault(Box::new(self.fault(kind, site, what)))
    }

    /// A fault about one lane's access: "thread … reads `a[3]`" and then `rest`.
    fn access_fault(&self, kind: FaultKind, warp: &Warp, request: Request, lane: usize, rest: &str) -> Fault {
        let (pointer, site) =
            (warp.registers[request.pointers][lane], Site { at: request.at, thread: warp.thread(lane) });
        let (index, verb) = (array_of(pointer), verb(request.touch));
        let Some(array) = self.program.arrays.get(index) else {
            return self.fault(kind, site, &format!("{verb} through a null or invalid pointer ({pointer:#x})"));
        };
        let (offset, size) =
            (pointer.wrapping_sub(self.regions[index].origin) as i64, array.element.size.max(1).into());
        let (mut element, mut indices) = (offset.div_euclid(size), String::new());
        for (axis, &length) in array.shape.iter().enumerate().rev() {
            let length = if axis == 0 { i64::MAX } else { length.max(1) as i64 };
            indices.insert_str(0, &format!("[{}]", if axis == 0 { element } else { element.rem_euclid(length) }));
            element = element.div_euclid(length);
        }
        let place = match offset % size == 0 && i64::from(request.width) == size {
            true => format!("`{}{indices}`", array.name),
            false => format!("{} bytes at byte {offset} of `{}`", request.width, array.name),
        };
        Fault {
            address: Some((array.name.clone(), offset)),
            ..self.fault(kind, site, &format!("{verb} {place}{rest}"))
        }
    }

    pub(super) fn bad_address(&self, warp: &Warp, request: Request, lane: usize) -> Stop {
        let (pointer, width) = (warp.registers[request.pointers][lane], u64::from(request.width));
        let (index, mut kind) = (array_of(pointer), FaultKind::OutOfBounds);
        let rest = match self.regions.get(index).zip(self.program.arrays.get(index)) {
            Some((region, _)) if pointer < region.origin => ", before the array's start: test the index first".into(),
            Some((region, array)) if pointer - region.origin + width > region.length => {
                let (elements, bytes) = (region.length / u64::from(array.element.size.max(1)), region.length);
                let is_dynamic = self.program.kernels[0].dynamic_shared == Some(index);
                let fix = if is_dynamic { "launch with more dynamic shared memory" } else { "test the index first" };
                format!(", past the end of its {elements} elements ({bytes} bytes): {fix}")
            }
            _ => {
                kind = if index < self.regions.len() { FaultKind::Misaligned } else { kind };
                format!(", but an access of {width} bytes needs an address that is a multiple of {width}")
            }
        };
        Stop::Fault(Box::new(self.access_fault(kind, warp, request, lane, &rest)))
    }

    pub(super) fn wrong_space(&self, warp: &Warp, request: Request, mask: u32) -> Stop {
        let (lane, rest) = (mask.trailing_zeros() as usize, ", which is in neither global nor shared memory");
        Stop::Fault(Box::new(self.access_fault(FaultKind::OutOfBounds, warp, request, lane, rest)))
    }

    /// Reports each race once for a pair of lines, and each unwritten read once for a line. The run goes on.
    #[inline]
    pub(super) fn note(&mut self, warp: &Warp, request: Request, findings: Findings) {
        if let Some((lane, earlier)) = findings.race {
            self.note_race(warp, request, lane, earlier);
        }
        if let Some(lane) = findings.unwritten {
            let line = self.line(request.at);
            let mut known = self.faults.iter().chain(&self.suspects);
            if !known.any(|fault| fault.line == line || fault.other_line == Some(line)) && self.has_room() {
                let rest = ", which no thread of its block has written: shared memory starts with no defined value";
                self.suspects.push(self.access_fault(FaultKind::Uninitialized, warp, request, lane, rest));
            }
        }
    }

    fn has_room(&self) -> bool {
        self.faults.len() < limits::FAULTS && self.suspects.len() < limits::FAULTS
    }

    fn note_race(&mut self, warp: &Warp, request: Request, lane: usize, (touch, stamp): (Touch, Stamp)) {
        let (other, block) = (shadow::site(stamp), self.clock.block(stamp));
        let (line, other_line) = (self.line(request.at), self.line(other.at));
        if touch != Touch::Write {
            self.suspects.retain(|suspect| suspect.line != other_line);
        }
        let pairs = [(line, Some(other_line)), (other_line, Some(line))];
        if self.faults.iter().any(|fault| pairs.contains(&(fault.line, fault.other_line))) || !self.has_room() {
            return;
        }
        let why = match other.thread / 32 == warp.index {
            _ if block != self.block => "blocks run in any order, so give each its own addresses or use atomics",
            _ if touch == request.touch => "either may be last, so give each its own address or use atomics",
            true => "even the lanes of one warp need a barrier between the two",
            false => "with no barrier between the two, either may come first",
        };
        let rest = format!(", and {} {} it on line {other_line}: {why}", self.who(block, other.thread), verb(touch));
        let fault = self.access_fault(FaultKind::Race, warp, request, lane, &rest);
        self.faults.push(Fault { other_line: Some(other_line), ..fault });
    }

    pub(super) fn confirm_suspects(&mut self) {
        self.faults.append(&mut self.suspects);
    }

    pub(super) fn split_barrier(&self, one: Site, other: Site) -> Stop {
        self.deadlock(one, "at this barrier", other, "every thread of a block must reach the same barrier, or return")
    }

    /// The fault of lanes whose mask names others that wait elsewhere.
    pub(super) fn stranded(&self, warp: &Warp, group: Group) -> Stop {
        let members = self.members(warp, group);
        let missing = lanes(group.mask).fold(0, |mask, lane| mask | members[lane] as u32) & !group.mask;
        let other = warp.at_barrier.iter().chain(&warp.at_collective).find(|other| other.mask & missing != 0);
        let other = other.map_or(group, |other| Group { at: other.at, mask: other.mask & missing });
        let fix = "the mask must name only lanes that come here";
        self.deadlock(warp.site(group), "here for the lanes in its mask", warp.site(other), fix)
    }

    fn deadlock(&self, one: Site, place: &str, other: Site, fix: &str) -> Stop {
        let (thread, line) = (label(other.thread, self.launch.block), self.line(other.at));
        let what = format!("waits {place}, while thread {thread} waits at another, on line {line}: {fix}");
        Stop::Fault(Box::new(Fault { other_line: Some(line), ..self.fault(FaultKind::Barrier, one, &what) }))
    }

    pub(super) fn out_of_steps(&self, site: Site) -> Stop {
        let most = u64::from(self.options.max_steps);
        let (most, whole, fix) = match self.steps > most {
            true => (most, "launch", "try a smaller problem"),
            false => (most / limits::BLOCK_SHARE, "block", "look for a loop that never ends"),
        };
        let what = format!("is still running at the limit of {most} warp instructions for one {whole}: {fix}");
        self.stop(FaultKind::Limit, site, &what)
    }
}

//! Puts each fault into words: which thread, which address, and what to do about it.

use super::access::Request;
use super::job::{Scene, coordinates};
use super::memory::Region;
use super::warp::Warp;
use super::{Machine, Stop, first_lane};
use crate::device::{Kind, Touch};
use crate::ir::{FaultKind, Space, rank_of, with_rank};
use crate::limits;
use crate::report::Fault;
use crate::source::Span;
use crate::syntax::grouped;

/// One thread at one instruction.
#[derive(Clone, Copy)]
pub struct Site {
    pub at: usize,
    pub block: u32,
    pub thread: u32,
}

/// A file's number and a line in it.
pub type SourceLine = (u32, u32);

/// A fault, with the lines by which a second report of it is known.
pub struct Finding {
    pub fault: Fault,
    pub line: SourceLine,
    pub other_line: Option<SourceLine>,
}

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Self::Fault(Box::new(finding))
    }
}

/// The faults after which the run has gone on.
#[derive(Default)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    pub fn has_room(&self) -> bool {
        self.0.len() < limits::FAULTS
    }

    /// Whether a fault of this kind at this line would be worth adding.
    pub fn is_new(&self, kind: FaultKind, line: SourceLine) -> bool {
        self.has_room() && !self.0.iter().any(|known| known.fault.kind == kind && known.line == line)
    }

    /// The report's faults, which always have room for the one that stopped the run.
    pub fn into_faults(mut self, last: Option<Finding>) -> Vec<Fault> {
        self.0.truncate(limits::FAULTS - usize::from(last.is_some()));
        self.0.into_iter().chain(last).map(|finding| finding.fault).collect()
    }
}

/// A thread's or a block's number, with as many coordinates as the launch uses.
pub fn label(number: u32, size: [u32; 3]) -> String {
    match (coordinates(number, size), size) {
        ([x, ..], [_, 1, 1]) => x.to_string(),
        ([x, y, _], [_, _, 1]) => format!("({x}, {y})"),
        ([x, y, z], _) => format!("({x}, {y}, {z})"),
    }
}

impl Scene<'_> {
    pub fn who(self, site: Site) -> String {
        format!("thread {} of block {}", label(site.thread, self.job.block), label(site.block, self.job.grid))
    }

    pub fn span(self, at: usize) -> Span {
        self.kernel.blame(at)
    }

    pub fn line(self, at: usize) -> SourceLine {
        let Span { file, line, .. } = self.span(at);
        (file, line)
    }

    /// "line 3", or "line 3 of tile.cuh".
    pub fn describe_line(self, at: usize) -> String {
        self.program.describe_line(self.span(at))
    }

    /// A fault whose message is "thread … of block …" and then `what`.
    pub fn finding(self, kind: FaultKind, site: Site, what: &str) -> Finding {
        let mut fault = Fault::at(self.program, kind, self.span(site.at), format!("{} {what}", self.who(site)));
        fault.thread = Some((coordinates(site.block, self.job.grid), coordinates(site.thread, self.job.block)));
        Finding { fault, line: self.line(site.at), other_line: None }
    }

    /// Adds the second instruction that a fault is about.
    pub fn with_other(self, Finding { fault, line, .. }: Finding, other: usize) -> Finding {
        Finding { fault: fault.with_other(self.program, self.span(other)), line, other_line: Some(self.line(other)) }
    }

    /// A fault about one lane's access: "thread … reads `a[3]`" and then `rest`.
    pub fn access_finding(self, kind: FaultKind, site: Site, touch: Touch, place: Place, rest: &str) -> Finding {
        let mut finding =
            self.sync_finding(kind, site, &format!("{} {}{rest}", touch.verb(), self.describe_place(place)));
        finding.fault.address = Some((place.region.name.to_string(), place.offset()));
        finding
    }

    /// "`a[3]`", or "8 bytes at byte 4 of `a`" for an access that is not of one element.
    pub fn describe_place(self, place: Place) -> String {
        let (Place { region, width, .. }, offset) = (place, place.offset());
        let (size, shape) = self.layout(place);
        let owner = region.rank.map_or(String::new(), |rank| format!(" in the block of rank {rank}"));
        if region.name.is_empty() {
            let line = self.program.describe_line(region.span);
            return format!("{width} bytes at byte {offset} of the memory allocated on {line}");
        }
        if offset % size != 0 || i64::from(width) != size {
            return format!("{width} bytes at byte {offset} of `{}`{owner}", region.name);
        }
        let (mut element, mut indices) = (offset / size, String::new());
        for (axis, &length) in shape.iter().enumerate().rev() {
            let length = length.max(1) as i64;
            indices.insert_str(0, &format!("[{}]", if axis == 0 { element } else { element.rem_euclid(length) }));
            element = element.div_euclid(length);
        }
        format!("`{}{indices}`{owner}", region.name)
    }

    /// The size of an array's elements, and its shape. Memory with no declaration is taken to hold what is accessed.
    fn layout(&self, place: Place) -> (i64, &[u64]) {
        match self.program.arrays.get(place.region.number) {
            Some(array) => (array.element.size.max(1).into(), &array.shape),
            None => (place.width.into(), &[0]),
        }
    }
}

/// The bytes that one lane touches, which may lie outside the array.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub region: &'a Region,
    pub pointer: u64,
    pub width: u32,
}

impl Place<'_> {
    pub fn offset(self) -> i64 {
        let is_remote = self.region.is_distributed && rank_of(self.pointer).is_some();
        let pointer = if is_remote { with_rank(self.pointer, None) } else { self.pointer };
        pointer.wrapping_sub(self.region.origin) as i64
    }
}

impl Machine<'_> {
    /// The first of some lanes, at an instruction of the running block.
    pub(super) fn site(&self, warp: &Warp, at: usize, mask: u32) -> Site {
        Site { at, block: self.block, thread: warp.thread(first_lane(mask)) }
    }

    /// A fault that ends the run. `what` says what the thread does.
    pub(super) fn stop(&self, kind: FaultKind, site: Site, what: &str) -> Stop {
        self.scene.finding(kind, site, what).into()
    }

    #[cold]
    pub(super) fn bad_address(&mut self, warp: &Warp, request: Request, lane: usize) -> Stop {
        self.bad_pointer(self.site(warp, request.at, 1 << lane), request, warp.registers[request.pointers][lane])
    }

    pub(super) fn bad_pointer(&mut self, site: Site, Request { width, touch, .. }: Request, pointer: u64) -> Stop {
        let Some(region) = self.memory.find(pointer).map(|place| &self.memory.regions[place]) else {
            return self.out_of_reach(site, touch, pointer);
        };
        let (place, mut kind) = (Place { region, pointer, width }, FaultKind::OutOfBounds);
        let rest = if pointer < region.origin {
            ", before the array's start: test the index first".into()
        } else if pointer - region.origin + u64::from(width) > region.length {
            let (elements, bytes) = (region.length / self.scene.layout(place).0 as u64, region.length);
            let fix = if self.scene.kernel.dynamic_shared == Some(region.number) {
                "launch with more dynamic shared memory"
            } else if region.number >= self.scene.program.arrays.len() {
                let line = self.scene.program.describe_line(region.span);
                &format!("test the index first, and check that the size on {line} counts bytes, not elements")
            } else {
                "test the index first"
            };
            let noun = if elements == 1 { "element" } else { "elements" };
            format!(", past the end of its {} {noun} ({} bytes): {fix}", grouped(elements), grouped(bytes))
        } else {
            kind = FaultKind::Misaligned;
            format!(", but an access of {width} bytes needs an address that is a multiple of {width}")
        };
        self.scene.access_finding(kind, site, touch, place, &rest).into()
    }

    /// The fault of a pointer to the host's memory, to freed memory, or to nothing.
    fn out_of_reach(&self, site: Site, touch: Touch, pointer: u64) -> Stop {
        let (program, verb) = (self.scene.program, touch.verb());
        let Some(allocation) = self.memory.device.allocation(pointer).filter(|it| it.kind != Kind::Private) else {
            return self.stop(
                FaultKind::OutOfBounds,
                site,
                &format!("{verb} through a null or invalid pointer ({pointer:#x}): give it allocated memory first"),
            );
        };
        let rest = match allocation.freed_at {
            Some(freed) if allocation.kind != Kind::Stack => {
                format!("was freed on {}: free it only after its last use", program.describe_line(freed))
            }
            _ => {
                let from = if allocation.name.is_empty() {
                    "".into()
                } else {
                    format!(" ({})", program.describe_line(allocation.span))
                };
                format!(
                    "is in the host's memory{from}: give the kernel a copy made with `cudaMalloc` and `cudaMemcpy`, or use `cudaMallocManaged`"
                )
            }
        };
        let mut finding = self.scene.finding(
            FaultKind::Host,
            site,
            &format!("{verb} {}, which {rest}", allocation.describe(program)),
        );
        finding.fault = finding.fault.with_other(program, allocation.freed_at.unwrap_or(allocation.span));
        finding.fault.address = Some((allocation.name.to_string(), allocation.offset(pointer)));
        finding.into()
    }

    #[cold]
    pub(super) fn wrong_space(&mut self, warp: &Warp, request: Request, mask: u32) -> Stop {
        let (site, pointer) = (self.site(warp, request.at, mask), warp.registers[request.pointers][first_lane(mask)]);
        let Some(region) = self.memory.find(pointer).map(|place| &self.memory.regions[place]) else {
            return self.out_of_reach(site, request.touch, pointer);
        };
        let rest = match region.space {
            Space::Global => ", which is constant",
            Space::Local => &format!(
                ", which is in neither global nor shared memory, as each thread has its own: to share it, {}",
                self.scene.program.how_to_share
            ),
            _ => ", which is in neither global nor shared memory",
        };
        let place = Place { region, pointer, width: request.width };
        self.scene.access_finding(FaultKind::OutOfBounds, site, request.touch, place, rest).into()
    }
}

//! The bytes that a launch or a copy has touched, for finding races with what is not ordered with it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Allocation;
use crate::source::Span;

/// How memory is touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    /// An atomic operation, which races with reads and writes but not with its like.
    Atomic,
}

impl Touch {
    const ALL: [Self; 3] = [Self::Read, Self::Write, Self::Atomic];

    /// Whether two touches of one byte make a race, if nothing orders them.
    pub fn conflicts_with(self, other: Self) -> bool {
        self != other || self == Self::Write
    }

    /// "reads", "writes" or "atomically updates".
    pub fn verb(self) -> &'static str {
        ["reads", "writes", "atomically updates"][self as usize]
    }
}

/// The bytes that one page of a [`ByteSet`] covers.
const PAGE: u64 = 1 << 15;
const PAGE_WORDS: usize = PAGE as usize / 64;

/// A set of offsets in an allocation, a bit for each. Only pages that hold some take room.
#[derive(Clone, Debug, Default)]
pub struct ByteSet {
    pages: Vec<Option<Box<[u64; PAGE_WORDS]>>>,
}

/// The words of a set that a range covers, each with the range's bits in it.
fn words(range: Range<u64>) -> impl Iterator<Item = (usize, u64)> {
    (range.start / 64..range.end.div_ceil(64)).map(move |word| {
        let (from, to) = (range.start.saturating_sub(word * 64), (range.end - word * 64).min(64));
        (word as usize, u64::MAX << from & u64::MAX >> (64 - to))
    })
}

impl ByteSet {
    #[inline]
    pub fn insert(&mut self, range: Range<u64>) {
        for (word, bits) in words(range) {
            let page = word / PAGE_WORDS;
            if page >= self.pages.len() {
                self.pages.resize(page + 1, None);
            }
            self.pages[page].get_or_insert_with(|| Box::new([0; PAGE_WORDS]))[word % PAGE_WORDS] |= bits;
        }
    }

    fn word(&self, word: usize) -> u64 {
        self.pages.get(word / PAGE_WORDS).and_then(Option::as_ref).map_or(0, |page| page[word % PAGE_WORDS])
    }

    /// The first of its offsets among some words' bits.
    fn first_among(&self, words: impl Iterator<Item = (usize, u64)>) -> Option<u64> {
        let (word, bits) = words.map(|(word, bits)| (word, bits & self.word(word))).find(|&(_, bits)| bits != 0)?;
        Some(word as u64 * 64 + u64::from(bits.trailing_zeros()))
    }

    /// The first of its offsets in a range.
    pub fn first_in(&self, range: Range<u64>) -> Option<u64> {
        self.first_among(words(range.start..range.end.min(self.pages.len() as u64 * PAGE)))
    }

    /// The first offset that both sets hold.
    pub fn first_shared_with(&self, other: &Self) -> Option<u64> {
        let pages = other.pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.as_ref()?)));
        self.first_among(pages.flat_map(|(index, page)| (index * PAGE_WORDS..).zip(page.iter().copied())))
    }
}

/// The touches of one sort in one allocation.
#[derive(Clone, Debug, Default)]
struct Touches {
    bytes: ByteSet,
    /// The places in the source that made them, each with the least range that holds its bytes.
    sources: Vec<(Span, Range<u64>)>,
}

impl Touches {
    fn source_of(&self, offset: u64) -> Span {
        self.sources.iter().find(|source| source.1.contains(&offset)).map_or(Span::default(), |source| source.0)
    }
}

/// A touch in a footprint that races with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The first byte that both touch.
    pub pointer: u64,
    pub touch: Touch,
    /// The first place in the source whose touches of that sort span the byte.
    pub span: Span,
}

/// Exactly which bytes were read, written and atomically updated.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// By the pointer to the allocation's start, and then by [`Touch`].
    allocations: BTreeMap<u64, [Touches; 3]>,
}

impl Footprint {
    /// Adds `length` bytes at a pointer, which the caller has checked, as for a copy.
    pub fn add(&mut self, allocation: &Allocation, touch: Touch, pointer: u64, length: u64, span: Span) {
        let start = allocation.offset(pointer) as u64;
        self.bytes_mut(allocation.origin, touch, start..start + length, span).insert(start..start + length);
    }

    /// The set to which to add offsets that lie within `bounds`, in the allocation that starts at `origin`.
    pub fn bytes_mut(&mut self, origin: u64, touch: Touch, bounds: Range<u64>, span: Span) -> &mut ByteSet {
        let Touches { bytes, sources } = &mut self.allocations.entry(origin).or_default()[touch as usize];
        let is_same_line = |other: Span| (other.file, other.line) == (span.file, span.line);
        match sources.iter_mut().rev().find(|source| is_same_line(source.0)) {
            Some((_, known)) => *known = known.start.min(bounds.start)..known.end.max(bounds.end),
            None => sources.push((span, bounds)),
        }
        bytes
    }

    pub fn is_empty(&self) -> bool {
        self.allocations.is_empty()
    }

    /// The touch here that would race with one of `length` bytes at a pointer.
    pub fn conflict_at(&self, allocation: &Allocation, touch: Touch, pointer: u64, length: u64) -> Option<Conflict> {
        let start = allocation.offset(pointer) as u64;
        self.conflict(allocation.origin, touch, |bytes| bytes.first_in(start..start.saturating_add(length)))
    }

    /// A touch here and one in the other footprint that would race.
    pub fn conflict_with(&self, other: &Self) -> Option<(Conflict, Conflict)> {
        let mut all = other.allocations.iter().flat_map(|(&origin, touches)| {
            Touch::ALL.into_iter().map(move |touch| (origin, touch, &touches[touch as usize]))
        });
        all.find_map(|(origin, touch, theirs)| {
            let ours = self.conflict(origin, touch, |bytes| bytes.first_shared_with(&theirs.bytes))?;
            Some((ours, Conflict { pointer: ours.pointer, touch, span: theirs.source_of(ours.pointer - origin) }))
        })
    }

    fn conflict(&self, origin: u64, other: Touch, overlap: impl Fn(&ByteSet) -> Option<u64>) -> Option<Conflict> {
        let all = Touch::ALL.into_iter().zip(self.allocations.get(&origin)?);
        all.filter(|(touch, touches)| touch.conflicts_with(other) && !touches.sources.is_empty()).find_map(
            |(touch, touches)| {
                let offset = overlap(&touches.bytes)?;
                Some(Conflict { pointer: origin + offset, touch, span: touches.source_of(offset) })
            },
        )
    }
}

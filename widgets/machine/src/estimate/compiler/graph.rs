//! The optimised form: basic blocks of nodes, each of which is one value or one effect.

use std::ops::{Index, IndexMut};

use super::costs::Cost;
use crate::device::Touch;
use crate::ir::{ARRAY_NUMBERS, MatrixOp, Op, Scalar, Space, Special, Synchronise, pointer};

/// A place in [`Graph::nodes`]. A node comes after its inputs, unless it is a [`Kind::Phi`]. Node 0 is the constant 0.
pub type Id = u32;

/// Where the lanes go that leave the kernel.
pub const NOWHERE: usize = usize::MAX;

/// The values that are looked at to find where a pointer came from.
const MOST_SOURCES: usize = 64;

/// The array that a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Global, shared, constant or local.
    pub space: Space,
    /// The pointer to its first byte.
    pub origin: u64,
    pub length: u64,
}

/// Stands for the array of a pointer that was made from a bare shared address.
pub const ALL_SHARED: Extent = Extent { space: Space::Shared, origin: pointer(ARRAY_NUMBERS + 2, 0), length: 1 << 24 };

impl Extent {
    pub fn may_overlap(self, other: Self) -> bool {
        self == other || (self.space == other.space && (self == ALL_SHARED || other == ALL_SHARED))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Constant(u64),
    /// A parameter, with its bits in this launch.
    Parameter(u64),
    Special(Special),
    /// Arithmetic, which may stand wherever its inputs are known.
    Pure(Op),
    /// Has one input for each predecessor of its block.
    Phi,
    /// Its inputs are a pointer, and then any operands.
    Access(Access),
    /// Any other instruction, with its inputs as they were. The words of a tensor map may follow them.
    Effect(Op),
    /// A further result of the effect that is its input.
    Result,
}

/// A load, a store or an atomic, of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The operation of the intermediate form.
    pub op: Op,
    pub touch: Touch,
    pub size: u32,
    /// The bytes to add to the pointer.
    pub offset: i64,
    /// The power of two of which the source promises that the address is a multiple.
    pub alignment: u32,
    /// Whether it continues what the source wrote as one wide access.
    pub is_later_piece: bool,
    /// Whether no store through another parameter can touch it.
    pub is_restricted: bool,
    /// The access that does its work: itself, or a neighbour with which it was merged.
    pub leader: Id,
    /// A leader's request: the bytes to add to the pointer, and the bytes for each lane.
    pub request: (i64, u32),
    /// Whether it was moved to where it may run although the source's would not.
    pub is_speculative: bool,
}

impl Access {
    /// Whether it may be dropped, moved or merged.
    pub fn is_plain(self) -> bool {
        matches!(self.op, Op::Load(_) | Op::Store(_))
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub ty: Scalar,
    pub inputs: Vec<Id>,
    /// The instruction that it came from.
    pub at: usize,
    pub block: usize,
    /// The first block in which its inputs are known.
    pub earliest: usize,
    pub facts: Facts,
    pub is_live: bool,
    /// Whether it only names bits that are there already, or is part of another instruction.
    pub is_free: bool,
    pub cost: Cost,
    /// The arithmetic nodes of which it is the latest input, among which an equal one is looked for.
    pub users: Vec<Id>,
}

/// What a compiler can tell of a value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// The array, if it is a pointer into a known one.
    pub array: Option<Extent>,
    /// Its lowest bits that are zero.
    pub zeros: u32,
    /// Whether it is an index that cannot be negative.
    pub is_natural: bool,
    /// Whether it is the same in every lane.
    pub is_uniform: bool,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// In the order in which they run. Arithmetic joins them only once it is placed.
    pub nodes: Vec<Id>,
    pub condition: Option<Id>,
    /// The next block where the condition is false or absent, and where it is true.
    pub next: [usize; 2],
    /// Each block that leads here, with the place in its `next`.
    pub predecessors: Vec<(usize, usize)>,
    pub dominator: usize,
    /// The innermost loop around it, in [`Graph::loops`].
    pub in_loop: Option<usize>,
    /// The instruction that ends it.
    pub at: usize,
    /// Whether it is issued under a predicate whenever its dominator runs, with no branch.
    pub is_predicated: bool,
    /// What it costs to leave it.
    pub exit_cost: Cost,
}

/// A loop that was not unrolled in full. Its blocks are consecutive, and the one before them leads only to it.
#[derive(Clone, Debug, Default)]
pub struct Loop {
    pub header: usize,
    pub last: usize,
    pub parent: Option<usize>,
    /// The source's turns in each of its own.
    pub unrolled: u32,
    /// The instruction that jumps back.
    pub at: usize,
    /// Each value that grows by the same amount in every turn, with its value for the next turn.
    pub counters: Vec<(Id, Id)>,
    /// The arithmetic that is linear in those, in order.
    pub linear: Vec<Id>,
    /// The comparisons of linear values.
    pub tests: Vec<Id>,
    /// Whether those alone decide when it ends.
    pub is_counted: bool,
}

impl Loop {
    pub fn contains(&self, block: usize) -> bool {
        (self.header..=self.last).contains(&block)
    }
}

/// Only a loop jumps backwards, so lanes that part meet again if the earliest block always runs first.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    /// An outer loop comes before those inside it.
    pub loops: Vec<Loop>,
    /// The bytes of the local arrays that stay in memory.
    pub local_bytes: u64,
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }
}

impl IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}

impl Graph {
    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.nodes.len() as Id
    }

    pub fn constant(&self, id: Id) -> Option<u64> {
        if let Kind::Constant(bits) = self[id].kind { Some(bits) } else { None }
    }

    pub fn access(&self, id: Id) -> Option<Access> {
        if let Kind::Access(access) = self[id].kind { Some(access) } else { None }
    }

    /// The array that an access touches, if that is known.
    pub fn array_touched(&self, id: Id) -> Option<Extent> {
        self[self[id].inputs[0]].facts.array
    }

    /// The space that a pointer is in. One that is chosen among arrays is taken to be in that of the nearest.
    pub fn space_of(&self, pointer: Id) -> Option<Space> {
        let mut sources = vec![pointer];
        for index in 0..MOST_SOURCES {
            let node = &self[*sources.get(index)?];
            if let Some(array) = node.facts.array {
                return Some(array.space);
            }
            let inputs = match node.kind {
                Kind::Pure(Op::Offset(_)) => &node.inputs[..1],
                Kind::Pure(Op::Select) => &node.inputs[1..],
                Kind::Pure(_) | Kind::Phi => &node.inputs[..],
                _ => &[],
            };
            for input in inputs {
                if !sources.contains(input) {
                    sources.push(*input);
                }
            }
        }
        None
    }

    /// The last block through which every path to both must pass.
    pub fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            (a, b) = (a.min(b), self.blocks[a.max(b)].dominator);
        }
        a
    }

    /// The loop of which a block is the first.
    pub fn loop_headed_by(&self, block: usize) -> Option<usize> {
        self.blocks[block].in_loop.filter(|&index| self.loops[index].header == block)
    }

    /// Whether two accesses may touch the same bytes in one thread.
    pub fn may_alias(&self, a: Id, b: Id) -> bool {
        let (Some(one), Some(other)) = (self.access(a), self.access(b)) else { return true };
        if self[a].inputs[0] == self[b].inputs[0] {
            let gap = other.offset.wrapping_sub(one.offset);
            return -i64::from(other.size) < gap && gap < one.size.into();
        }
        match (self.array_touched(a), self.array_touched(b)) {
            (Some(first), Some(second)) if !first.may_overlap(second) => {
                (first.space, second.space) == (Space::Global, Space::Global)
                    && !(one.is_restricted || other.is_restricted)
            }
            _ => true,
        }
    }

    /// Whether a node may change what an access finds in memory.
    pub fn clobbers(&self, node: Id, access: Id) -> bool {
        let space = self.array_touched(access).map(|array| array.space);
        match self[node].kind {
            Kind::Access(other) => other.touch != Touch::Read && self.may_alias(node, access),
            Kind::Effect(op) => orders_memory(op) && !matches!(space, Some(Space::Constant | Space::Local)),
            _ => false,
        }
    }
}

/// Whether no access may be moved across an effect.
pub fn orders_memory(op: Op) -> bool {
    match op {
        Op::Collective(kind) => kind == crate::ir::Collective::Sync,
        Op::Matrix(op) => matches!(op, MatrixOp::Store { .. }),
        Op::ActiveMask | Op::Fail(..) | Op::Sync(Synchronise::Commit(_)) => false,
        _ => true,
    }
}

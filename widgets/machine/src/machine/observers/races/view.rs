//! Vector clocks that are cheap to copy and to join, however many threads they mention.
//!
//! A lock's clock comes to name every thread that has held it, and each holder takes a copy. So a clock is an immutable
//! tree whose copies share their branches, and a join skips the branches that both sides share. The tree is the
//! big-endian Patricia tree of Okasaki and Gill's "Fast Mergeable Integer Maps" (1998).

use std::rc::Rc;

use super::order::Stamp;

/// A map from agents to the time before which their accesses are known to have happened.
#[derive(Clone, Default)]
pub struct View(Option<Rc<Node>>);

struct Node {
    /// The bits, above `bit`, that all its keys have. A leaf has the whole key.
    prefix: u64,
    /// The bit by which its sides differ, or 0 in a leaf.
    bit: u64,
    contents: Contents,
}

enum Contents {
    Time(Stamp),
    Sides([Rc<Node>; 2]),
}

impl Node {
    fn may_hold(&self, key: u64) -> bool {
        (key ^ self.prefix) < self.bit << 1
    }

    fn side_of(&self, key: u64) -> usize {
        usize::from(key & self.bit != 0)
    }

    fn has_sides(&self, sides: &[Rc<Self>; 2]) -> bool {
        matches!(&self.contents, Contents::Sides(own) if Rc::ptr_eq(&own[0], &sides[0]) && Rc::ptr_eq(&own[1], &sides[1]))
    }
}

impl View {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether it is a copy of another.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    /// An agent's time, or 0.
    pub fn time_of(&self, key: u64) -> Stamp {
        let Some(mut node) = self.0.as_deref() else { return 0 };
        loop {
            match &node.contents {
                Contents::Time(time) => return if node.prefix == key { *time } else { 0 },
                Contents::Sides(sides) => node = &sides[node.side_of(key)],
            }
        }
    }

    /// Raises one agent's time.
    pub fn raise(&mut self, key: u64, time: Stamp, work: &mut u64) {
        self.join(&Self(Some(Rc::new(Node { prefix: key, bit: 0, contents: Contents::Time(time) }))), work);
    }

    /// Raises every agent's time to the other view's. `work` counts the nodes that were looked at.
    #[inline]
    pub fn join(&mut self, other: &Self, work: &mut u64) {
        if let Some(other) = &other.0 {
            self.0 = Some(self.0.as_ref().map_or_else(|| other.clone(), |own| join(own, other, work)));
        }
    }
}

/// Where the result equals one of the two, it is that very node, so that later joins can skip it.
fn join(a: &Rc<Node>, b: &Rc<Node>, work: &mut u64) -> Rc<Node> {
    if Rc::ptr_eq(a, b) {
        return a.clone();
    }
    *work += 1;
    let (wide, narrow) = if a.bit > b.bit { (a, b) } else { (b, a) };
    let sides = match (&wide.contents, &narrow.contents) {
        (Contents::Time(one), Contents::Time(other)) if a.prefix == b.prefix => {
            return if one >= other { wide } else { narrow }.clone();
        }
        (Contents::Sides(one), Contents::Sides(other)) if (a.prefix, a.bit) == (b.prefix, b.bit) => {
            [0, 1].map(|side| join(&other[side], &one[side], work))
        }
        (Contents::Sides(sides), _) if wide.may_hold(narrow.prefix) => {
            let (mut sides, side) = (sides.clone(), wide.side_of(narrow.prefix));
            sides[side] = join(&sides[side], narrow, work);
            sides
        }
        _ => {
            let bit = 1 << (a.prefix ^ b.prefix).ilog2();
            let sides = if a.prefix & bit == 0 { [a, b] } else { [b, a] }.map(Rc::clone);
            return Rc::new(Node { prefix: a.prefix & !(2 * bit - 1), bit, contents: Contents::Sides(sides) });
        }
    };
    match [wide, narrow].into_iter().find(|node| node.has_sides(&sides)) {
        Some(node) => node.clone(),
        None => Rc::new(Node { prefix: wide.prefix, bit: wide.bit, contents: Contents::Sides(sides) }),
    }
}

#[cfg(test)]
mod tests {
    use super::View;

    #[test]
    fn views_agree_with_plain_vector_clocks() {
        let mut rng = fastrand::Rng::with_seed(1);
        let keys: Vec<u64> = (0..40).map(|index| (rng.u64(..1 << 20) >> rng.u32(..20)) << 6 | index).collect();
        let mut clocks = vec![(View::default(), [0; 40]); 8];
        for time in 1..2000 {
            let (other, own) = (clocks[rng.usize(..8)].clone(), &mut clocks[rng.usize(..8)]);
            match rng.u32(..20) {
                0 => *own = (View::default(), [0; 40]),
                1..10 => {
                    let (agent, time) = (rng.usize(..40), rng.u64(1..=time));
                    own.0.raise(keys[agent], time, &mut 0);
                    own.1[agent] = own.1[agent].max(time);
                }
                _ => {
                    own.0.join(&other.0, &mut 0);
                    own.1 = std::array::from_fn(|agent| own.1[agent].max(other.1[agent]));
                }
            }
            assert_eq!(keys.iter().map(|&key| own.0.time_of(key)).collect::<Vec<_>>(), own.1);
        }
    }
}

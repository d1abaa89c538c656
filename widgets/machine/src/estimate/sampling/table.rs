//! A hash table of whole numbers. It is quicker than a tree, and unlike the standard one needs no source of randomness.

#[derive(Clone, Default)]
pub struct Table {
    /// Each key plus one, with its value. The length is a power of two.
    entries: Vec<(u64, u32)>,
    count: usize,
}

pub fn scramble(bits: u64) -> u64 {
    let mixed = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}

impl Table {
    fn place(&self, key: u64) -> usize {
        let last = self.entries.len() - 1;
        let mut place = scramble(key) as usize & last;
        while ![0, key + 1].contains(&self.entries[place].0) {
            place = (place + 1) & last;
        }
        place
    }

    /// A key is below `u64::MAX`.
    pub fn get(&self, key: u64) -> Option<u32> {
        let (found, value) = *self.entries.get(if self.count == 0 { 0 } else { self.place(key) })?;
        (found == key + 1).then_some(value)
    }

    pub fn insert(&mut self, key: u64, value: u32) {
        if 2 * self.count >= self.entries.len() {
            let larger = vec![(0, 0); (2 * self.entries.len()).max(64)];
            for entry in std::mem::replace(&mut self.entries, larger).into_iter().filter(|entry| entry.0 != 0) {
                let place = self.place(entry.0 - 1);
                self.entries[place] = entry;
            }
        }
        let place = self.place(key);
        self.count += usize::from(self.entries[place].0 == 0);
        self.entries[place] = (key + 1, value);
    }

    pub fn len(&self) -> usize {
        self.count
    }
}

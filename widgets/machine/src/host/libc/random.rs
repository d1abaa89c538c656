//! The numbers of glibc's `rand`: each is the sum of those made 3 and 31 places earlier, less its lowest bit.

const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;

pub struct Random {
    sums: [u32; LONG_LAG],
    /// The place of the oldest.
    oldest: usize,
}

impl Default for Random {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Random {
    pub fn new(seed: u32) -> Self {
        let mut sums = [seed.max(1); LONG_LAG];
        for index in 1..LONG_LAG {
            sums[index] = (16_807 * i64::from(sums[index - 1] as i32)).rem_euclid(i32::MAX.into()) as u32;
        }
        let mut random = Self { sums, oldest: SHORT_LAG };
        for _ in 0..10 * LONG_LAG {
            random.next();
        }
        random
    }

    pub fn next(&mut self) -> u32 {
        let sum = self.sums[self.oldest].wrapping_add(self.sums[(self.oldest + LONG_LAG - SHORT_LAG) % LONG_LAG]);
        self.sums[self.oldest] = sum;
        self.oldest = (self.oldest + 1) % LONG_LAG;
        sum >> 1
    }
}

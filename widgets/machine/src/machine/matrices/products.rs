//! A warp's share of a product: takes the factors out of its registers, and puts the sums back.

use warpbook_model::hardware::fragments::Matrix;
use warpbook_model::hardware::memory::LANES;
use warpbook_model::hardware::tensor_core::{Factors, Product};

use crate::ir::{Instruction, Register};
use crate::machine::observers::Event;
use crate::machine::unset::COMPUTED;
use crate::machine::warp::Warp;
use crate::machine::{Lanes, Machine, Step, lanes};

/// The operations that take about as long as one ordinary instruction, so that the limit on steps still bounds time.
const FLOPS_IN_A_STEP: u64 = 64;

/// A or B, as lines that run along K: the rows of A, or the columns of B.
#[derive(Default)]
pub struct Operand {
    pub factors: Factors,
    /// For each line, where an undefined value in it came from, or 0. Empty if there is none.
    origins: Vec<u32>,
}

/// The inputs of the product that is being done. They are kept only for their memory.
pub type Operands = [Operand; 2];

impl Operand {
    pub fn begin(&mut self, lines: usize, product: &Product) {
        self.factors.resize(lines * product.k as usize);
        self.origins.clear();
    }

    pub fn mark_undefined(&mut self, line: usize, origin: u32) {
        self.origins.resize(self.origins.len().max(line + 1), 0);
        self.origins[line] = origin;
    }

    fn origin(&self, line: usize) -> u32 {
        self.origins.get(line).copied().unwrap_or(0)
    }

    /// Takes the warp's share of A or B from its registers.
    pub fn gather(&mut self, warp: &Warp, product: &Product, matrix: Matrix, registers: &[Register]) {
        let (number, depth) = (product.number(matrix), product.k as usize);
        self.begin(LANES * product.values(matrix) as usize / depth, product);
        let index = |lane: usize, value: u32| {
            let (row, column) = product.element(matrix, lane as u32, value);
            (if matrix == Matrix::A { row * product.k + column } else { column * product.k + row }) as usize
        };
        let firsts: [usize; LANES] = std::array::from_fn(|lane| index(lane, 0));
        for value in 0..product.values(matrix) {
            let register = registers[(value / number.per_register()) as usize];
            let (offset, shift) = (index(0, value), value % number.per_register() * number.bits());
            for (first, bits) in firsts.iter().zip(&warp.registers[register]) {
                self.factors.set(first + offset, number, bits >> shift);
            }
            for lane in lanes(warp.unset.lanes(register)) {
                self.mark_undefined((firsts[lane] + offset) / depth, warp.unset.origin(register, lane));
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn multiply(&mut self, warp: &mut Warp, at: usize, product: &Product) -> Step {
        let instruction = &self.scene.kernel.code[at];
        let (a, rest) = instruction.arguments().split_at(product.registers(Matrix::A) as usize);
        let (b, c) = rest.split_at(product.registers(Matrix::B) as usize);
        self.operands[0].gather(warp, product, Matrix::A, a);
        self.operands[1].gather(warp, product, Matrix::B, b);
        self.add_products(warp, instruction, product, c);
        self.emit(Event::Multiplied { at, block: self.block, warp: warp.index, product, descriptors: [0; 2] })
    }

    /// Sets an instruction's results to the product of the operands, plus the registers of `c`, if there are any.
    pub(super) fn add_products(
        &mut self,
        warp: &mut Warp,
        instruction: &Instruction,
        product: &Product,
        c: &[Register],
    ) {
        self.steps += product.flops() / u64::from(product.threads()) * LANES as u64 / FLOPS_IN_A_STEP;
        let [a, b] = &self.operands;
        let firsts: [_; LANES] = std::array::from_fn(|lane| product.element(Matrix::D, lane as u32, 0));
        // Only Volta's shape may have a C of another type than D, and each type has a map of its own.
        let regrouped = (product.c != product.d).then(|| regroup(warp, product, c));
        let may_be_unset = warp.unset.is_tracking || !a.origins.is_empty() || !b.origins.is_empty();
        let mut results = Vec::with_capacity(product.registers(Matrix::D) as usize);
        for register in 0..product.registers(Matrix::D) {
            let (mut sums, mut origins) = ([0; LANES], [0; LANES]);
            for part in 0..product.d.per_register() {
                let value = register * product.d.per_register() + part;
                let (down, across) = product.element(Matrix::D, 0, value);
                let source = c.get((value / product.c.per_register()) as usize).copied().unwrap_or(0);
                let old = regrouped.as_ref().map_or(&warp.registers[source], |values| &values[value as usize]);
                let shift = part * product.d.bits();
                for lane in 0..LANES {
                    let (row, column) = ((firsts[lane].0 + down) as usize, (firsts[lane].1 + across) as usize);
                    sums[lane] |= product.sum((&a.factors, row), (&b.factors, column), old[lane] >> shift) << shift;
                    if may_be_unset {
                        let inputs = a.origin(row).max(b.origin(column)).max(warp.unset.origin(source, lane));
                        origins[lane] = origins[lane].max(if inputs == 0 { 0 } else { inputs | COMPUTED });
                    }
                }
            }
            results.push((sums, origins));
        }
        for (output, (sums, origins)) in instruction.writes().zip(&results) {
            *warp.registers.lanes_mut(output) = *sums;
            if may_be_unset {
                warp.unset.assign_from(output, origins);
            }
        }
    }
}

/// The values of an FP16 C, each with the lane and the number that its element has in D.
#[cold]
fn regroup(warp: &Warp, product: &Product, c: &[Register]) -> Vec<Lanes> {
    let (mut of_c, mut elements) = (*product, [[0; LANES]; LANES]);
    of_c.d = product.c;
    let values = 0..product.values(Matrix::D);
    for (lane, value) in (0..LANES).flat_map(|lane| values.clone().map(move |value| (lane, value))) {
        let (row, column) = of_c.element(Matrix::D, lane as u32, value);
        elements[row as usize][column as usize] = warp.registers[c[value as usize / 2]][lane] >> (value % 2 * 16);
    }
    let held = |value, lane: usize| {
        let (row, column) = product.element(Matrix::D, lane as u32, value);
        elements[row as usize][column as usize]
    };
    values.map(|value| std::array::from_fn(|lane| held(value, lane))).collect()
}

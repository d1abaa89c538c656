//! Rewrites a module so that it keeps to its own limits, wherever it runs.
//!
//! A browser cannot interrupt WebAssembly, so the limits go into the code: the memory gets a maximum, and the code
//! counts its work down from [`MODULE_FUEL`] and traps below zero. Code can only repeat by entering a function or a loop,
//! so each of those pays on entry for all the instructions that it holds outside its inner loops. An instruction that
//! fills or copies pays for its length too, and one for which a browser calls its runtime pays more.

use wasmparser::{
    BinaryReader, BinaryReaderError, CodeSectionReader, FunctionBody, MemorySectionReader, Operator, Parser,
};

use crate::limits::{MODULE_FUEL, MODULE_MEMORY_BYTES};

/// The global that holds the fuel that is left, as the rewritten module exports it.
pub(super) const FUEL: &str = "warpbook_fuel";

pub(super) const PAGE_BYTES: usize = 1 << 16;

// The numbers of sections, types and instructions in WebAssembly's binary format.
const CUSTOM_SECTION: u8 = 0;
const MEMORY_SECTION: u8 = 5;
const GLOBAL_SECTION: u8 = 6;
const EXPORT_SECTION: u8 = 7;
const CODE_SECTION: u8 = 10;
const HAS_MAXIMUM: u8 = 1;
const MUTABLE_I32: [u8; 2] = [0x7f, 1];
const GLOBAL_EXPORT: u8 = 3;
const GLOBAL_GET: u8 = 0x23;
const GLOBAL_SET: u8 = 0x24;
const I32_CONST: u8 = 0x41;
const I32_LT_S: u8 = 0x48;
const I32_SUB: u8 = 0x6b;
const I32_SHL: u8 = 0x74;
const I32_SHR_U: u8 = 0x76;
const END: u8 = 0x0b;
/// `if unreachable end`.
const TRAP_IF: [u8; 4] = [0x04, 0x40, 0x00, END];

/// The instructions of one payment, which are paid for too.
const PAYMENT_COST: u32 = 8;
/// A unit of fuel fills or copies two to this power bytes.
const BYTES_PER_UNIT_LOG2: u32 = 3;
/// Filling or copying an entry of a table costs two to this power. A length that overflows lies outside every table, and traps.
const UNITS_PER_ENTRY_LOG2: u32 = 5;
/// Growing the memory, or touching a table. A loop of these at the usual cost would hold a page for minutes.
const RUNTIME_CALL_COST: u32 = 10_000;

/// The module with its limits in it, and without its custom sections.
///
/// `module` must be valid, so that its own code cannot name the globals that are added. It must have exports and no imports.
pub(super) fn with_limits(module: &[u8]) -> Result<Vec<u8>, BinaryReaderError> {
    let mut rewritten = module[..8].to_vec();
    let mut globals = None;
    for payload in Parser::new(0).parse_all(module) {
        let Some((id, range)) = payload?.as_section() else { continue };
        let mut reader = BinaryReader::new(&module[range.clone()], range.start);
        let content = match id {
            CUSTOM_SECTION => continue,
            MEMORY_SECTION => capped_memories(reader)?,
            GLOBAL_SECTION => {
                let added = globals.insert(Globals { fuel: reader.read_var_u32()? });
                added.section(&module[reader.original_position()..range.end])
            }
            EXPORT_SECTION => {
                if globals.is_none() {
                    push_section(&mut rewritten, GLOBAL_SECTION, &globals.insert(Globals::default()).section(&[]));
                }
                let count = reader.read_var_u32()?;
                globals.unwrap_or_default().exports(count, &module[reader.original_position()..range.end])
            }
            CODE_SECTION => globals.unwrap_or_default().code(module, reader)?,
            _ => module[range].to_vec(),
        };
        push_section(&mut rewritten, id, &content);
    }
    Ok(rewritten)
}

fn capped_memories(section: BinaryReader) -> Result<Vec<u8>, BinaryReaderError> {
    let memories = MemorySectionReader::new(section)?;
    let mut content = unsigned(memories.count());
    for memory in memories {
        let memory = memory?;
        let most = memory.maximum.unwrap_or(u64::MAX).min((MODULE_MEMORY_BYTES / PAGE_BYTES) as u64);
        content.push(HAS_MAXIMUM);
        content.extend([unsigned(memory.initial as u32), unsigned(most as u32)].concat());
    }
    Ok(content)
}

/// The two globals that are added after the module's own: the fuel, and one that holds a length for a moment.
#[derive(Clone, Copy, Default)]
struct Globals {
    /// The index of the first.
    fuel: u32,
}

impl Globals {
    /// The global section, with these after the `own` entries.
    fn section(self, own: &[u8]) -> Vec<u8> {
        let global = |value| [&MUTABLE_I32[..], &constant(value), &[END]].concat();
        [&unsigned(self.fuel + 2), own, &global(MODULE_FUEL), &global(0)].concat()
    }

    /// The export section, with the fuel after the `count` entries in `own`.
    fn exports(self, count: u32, own: &[u8]) -> Vec<u8> {
        let name = [&unsigned(FUEL.len() as u32), FUEL.as_bytes()].concat();
        [&unsigned(count + 1), own, &name, &[GLOBAL_EXPORT], &unsigned(self.fuel)].concat()
    }

    fn code(self, module: &[u8], section: BinaryReader) -> Result<Vec<u8>, BinaryReaderError> {
        let bodies = CodeSectionReader::new(section)?;
        let mut content = unsigned(bodies.count());
        for body in bodies {
            let body = body?;
            let (mut paid, mut copied) = (Vec::new(), body.range().start);
            for (offset, charge) in charges(&body)? {
                paid.extend(&module[copied..offset]);
                paid.extend(self.instructions(charge));
                copied = offset;
            }
            paid.extend(&module[copied..body.range().end]);
            content.extend(unsigned(paid.len() as u32));
            content.extend(paid);
        }
        Ok(content)
    }

    /// The instructions that make a charge, which leave the stack as they found it.
    fn instructions(self, charge: Charge) -> Vec<u8> {
        let access = |opcode: u8, global: u32| [vec![opcode], unsigned(global)].concat();
        let (get_fuel, set_fuel) = (access(GLOBAL_GET, self.fuel), access(GLOBAL_SET, self.fuel));
        let pay = |amount: &[u8]| {
            [&get_fuel, amount, &[I32_SUB], &set_fuel, &get_fuel, &constant(0), &[I32_LT_S], &TRAP_IF].concat()
        };
        let by_length = |shift: u8, places: u32| {
            let (get_length, set_length) = (access(GLOBAL_GET, self.fuel + 1), access(GLOBAL_SET, self.fuel + 1));
            let units = [&get_length[..], &constant(places), &[shift]].concat();
            [set_length, pay(&units), get_length].concat()
        };
        match charge {
            Charge::Fixed(cost) => pay(&constant(cost)),
            Charge::ByBytes => by_length(I32_SHR_U, BYTES_PER_UNIT_LOG2),
            Charge::ByEntries => by_length(I32_SHL, UNITS_PER_ENTRY_LOG2),
        }
    }
}

#[derive(Clone, Copy)]
enum Charge {
    Fixed(u32),
    /// For the bytes of memory whose number is on top of the stack.
    ByBytes,
    /// Likewise for the entries of a table.
    ByEntries,
}

/// What a function must pay, each with the offset in the module at which it does so, ascending.
fn charges(body: &FunctionBody) -> Result<Vec<(usize, Charge)>, BinaryReaderError> {
    // A call sets each local to zero.
    let locals = body.get_locals_reader()?.into_iter().map(|group| Ok(group?.0)).sum::<Result<u32, _>>()?;
    let mut operators = body.get_operators_reader()?;
    let mut charges = vec![(operators.original_position(), Charge::Fixed(PAYMENT_COST + locals))];
    // For each block that is open, the index of the charge that pays for its instructions.
    let mut payers = vec![0];
    while let Some(&payer) = payers.last() {
        let (operator, offset) = operators.read_with_offset()?;
        if let Charge::Fixed(cost) = &mut charges[payer].1 {
            *cost += 1;
        }
        match operator {
            Operator::Loop { .. } => {
                payers.push(charges.len());
                charges.push((operators.original_position(), Charge::Fixed(PAYMENT_COST)));
            }
            Operator::Block { .. } | Operator::If { .. } => payers.push(payer),
            Operator::End => drop(payers.pop()),
            Operator::MemoryFill { .. } | Operator::MemoryCopy { .. } | Operator::MemoryInit { .. } => {
                charges.push((offset, Charge::ByBytes));
            }
            Operator::TableFill { .. } | Operator::TableCopy { .. } | Operator::TableInit { .. } => {
                charges.extend([(offset, Charge::Fixed(RUNTIME_CALL_COST)), (offset, Charge::ByEntries)]);
            }
            Operator::MemoryGrow { .. }
            | Operator::TableGrow { .. }
            | Operator::TableGet { .. }
            | Operator::TableSet { .. } => {
                charges.push((offset, Charge::Fixed(RUNTIME_CALL_COST)));
            }
            _ => {}
        }
    }
    Ok(charges)
}

fn push_section(module: &mut Vec<u8>, id: u8, content: &[u8]) {
    module.push(id);
    module.extend(unsigned(content.len() as u32));
    module.extend(content);
}

/// `i32.const`, of a number below 2³¹. The highest of a signed number's last seven bits is its sign.
fn constant(number: u32) -> Vec<u8> {
    [vec![I32_CONST], leb128(number, 0x40)].concat()
}

fn unsigned(number: u32) -> Vec<u8> {
    leb128(number, 0x80)
}

/// Seven bits to a byte, lowest first, until what is left is below `last_below`.
fn leb128(mut number: u32, last_below: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= last_below {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

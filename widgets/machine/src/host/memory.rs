//! The host's checked accesses to memory, and the words for those that are wrong.

use warpbook_model::notation::text::{count, number, prefixed};

use super::{Flow, Host, Stop};
use crate::device::{Allocation, BadAccess, Kind, OutOfMemory, Side, Touch};
use crate::ir::{FaultKind, Scalar};

/// Below this, an address is taken for a null pointer with an index or a field added.
const NEAR_NULL: u64 = 1 << 32;

impl Host<'_> {
    pub(super) fn read(&mut self, pointer: u64, length: u64) -> Flow<&[u8]> {
        if length == 0 {
            return Ok(&[]);
        }
        self.check(Touch::Read, pointer, length)?;
        Ok(self.device.bytes(None, pointer, length).unwrap_or_default())
    }

    pub(super) fn write(&mut self, pointer: u64, length: u64) -> Flow<&mut [u8]> {
        if length == 0 {
            return Ok(&mut []);
        }
        self.check(Touch::Write, pointer, length)?;
        Ok(self.device.bytes_mut(None, pointer, length).unwrap_or_default())
    }

    pub(super) fn load(&mut self, pointer: u64, ty: Scalar) -> Flow<u64> {
        Ok(ty.read(self.read(pointer, ty.size().into())?))
    }

    pub(super) fn store(&mut self, pointer: u64, ty: Scalar, bits: u64) -> Flow {
        ty.write(bits, self.write(pointer, ty.size().into())?);
        Ok(())
    }

    /// Copies as `memmove` does.
    pub(super) fn copy(&mut self, to: u64, from: u64, length: u64) -> Flow {
        self.read(from, length)?;
        self.write(to, length)?;
        // Both sides have just been checked.
        let _ = self.device.copy(None, to, from, length);
        Ok(())
    }

    /// The C string at a pointer, without its zero, or its first `most` bytes.
    pub(super) fn text_within(&mut self, pointer: u64, most: u64) -> Flow<Vec<u8>> {
        let room = self.device.allocation(pointer).map_or(0, |it| it.length.saturating_sub(it.offset(pointer) as u64));
        let bytes = self.device.bytes(Some(Side::Host), pointer, room.min(most)).unwrap_or_default();
        let length = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
        Ok(self.read(pointer, most.min(length as u64 + 1))?[..length].to_vec())
    }

    pub(super) fn text(&mut self, pointer: u64) -> Flow<Vec<u8>> {
        self.text_within(pointer, u64::MAX)
    }

    /// Writes a text and a zero after it.
    pub(super) fn store_text(&mut self, pointer: u64, text: &[u8]) -> Flow {
        let bytes = self.write(pointer, text.len() as u64 + 1)?;
        bytes[..text.len()].copy_from_slice(text);
        bytes[text.len()] = 0;
        Ok(())
    }

    fn check(&mut self, touch: Touch, pointer: u64, length: u64) -> Flow {
        if let Some(error) = self.refusal(Some(Side::Host), touch, pointer, length) {
            return Err(self.crash(format!("{} {}", self.actor(), self.explain(error, touch, pointer, length))));
        }
        self.charge_for_bytes(length);
        self.check_host_race(touch, pointer, length)
    }

    /// Why an access may not be made, if it may not.
    pub(super) fn refusal(&mut self, side: Option<Side>, touch: Touch, pointer: u64, length: u64) -> Option<BadAccess> {
        match touch {
            Touch::Read => self.device.bytes(side, pointer, length).err(),
            _ => self.device.bytes_mut(side, pointer, length).err(),
        }
    }

    pub(super) fn describe(&self, pointer: u64) -> String {
        self.device.allocation(pointer).map_or("no allocation".into(), |it| it.describe(self.program))
    }

    pub(super) fn kind_of(&self, pointer: u64) -> Option<Kind> {
        self.device.allocation(pointer).map(|allocation| allocation.kind)
    }

    /// What is wrong with an access and how to mend it, as the rest of a sentence that began with who makes it.
    pub(super) fn explain(&self, error: BadAccess, touch: Touch, pointer: u64, length: u64) -> String {
        let verb = touch.verb();
        let Some(allocation) = self.device.allocation(pointer) else {
            return match pointer < NEAR_NULL {
                true => format!("{verb} through a null pointer: allocate the memory first, and test that it was given"),
                false => format!("{verb} through a pointer that points to nothing: allocate the memory first"),
            };
        };
        let name = allocation.describe(self.program);
        match error {
            BadAccess::Freed if allocation.kind == Kind::Stack => {
                format!("{verb} {name}, a local variable of a function that has returned: allocate it with `new`")
            }
            BadAccess::Freed => {
                let line = self.program.describe_line(allocation.freed_at.unwrap_or_default());
                format!("{verb} {name}, which was freed on {line}: free it after its last use")
            }
            BadAccess::ReadOnly => format!("{verb} {name}, which is constant: copy it to an array of your own first"),
            BadAccess::WrongSide if allocation.array.is_some() => format!(
                "{verb} {name}, which is a variable on the GPU: use `cudaMemcpyToSymbol` and `cudaMemcpyFromSymbol`"
            ),
            BadAccess::WrongSide => format!(
                "{verb} {name}, which is in the GPU's memory: copy it with `cudaMemcpy`, or allocate it with \
                 `cudaMallocManaged`"
            ),
            BadAccess::OutOfBounds | BadAccess::NoAllocation => {
                format!("{verb} {}", self.explain_overrun(allocation, allocation.offset(pointer), length))
            }
        }
    }

    fn explain_overrun(&self, allocation: &Allocation, offset: i64, length: u64) -> String {
        let (name, size) = (allocation.describe(self.program), allocation.length);
        let (asked, room) = (count(length as f64, "byte"), count(size as f64, "byte"));
        let place = if offset == 0 { String::new() } else { format!(" at byte {}", number(offset as f64)) };
        let origin = match &*allocation.name {
            "" => String::new(),
            _ => format!(" ({})", self.program.describe_line(allocation.span)),
        };
        let is_multiple = offset == 0 && [2, 4, 8, 16].iter().any(|&element| size * element == length);
        let fix = match allocation.array {
            None if is_multiple => "an allocation's size is in bytes, so multiply the count by `sizeof` the element",
            None if offset >= 0 && length <= 16 => {
                "check the index, and that the allocation's size is the count times `sizeof` the element"
            }
            _ if length <= 16 || offset < 0 => "check the index",
            _ => "check both sizes, which are in bytes",
        };
        format!("{asked}{place} of {name}, which has only {room}{origin}: {fix}")
    }

    /// The `limit` of an allocation that a real machine would grant.
    pub(super) fn out_of_memory(&self, error: OutOfMemory, bytes: u64, side: &str) -> Stop {
        let message = match error {
            OutOfMemory::Allocations => "about a million allocations are alive: free those that are done with".into(),
            OutOfMemory::Bytes(most) => format!(
                "with these {} the program would hold more than the {} MiB that the lab gives {side}: reduce the size \
                 from which this allocation is worked out, to a million elements or so",
                prefixed(bytes as f64, "B"),
                most >> 20
            ),
        };
        self.stop(FaultKind::Limit, message)
    }
}

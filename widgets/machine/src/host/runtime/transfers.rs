//! Copies and fills, of memory and of symbols.

use std::collections::BTreeMap;

use warpbook_model::notation::text::number;

use super::errors::{Call, CudaError};
use super::graphs::Work;
use crate::device::{Footprint, Kind, Touch};
use crate::diagnostic::Diagnostic;
use crate::host::Host;
use crate::ir::Scalar;
use crate::source::Span;

/// The values of `cudaMemcpyKind`. In the first four, bit 0 says that the destination is the device, and bit 1 the source.
const KINDS: [&str; 5] = ["HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice", "Default"];
const DEFAULT_KIND: u64 = 4;

/// `height` rows of `width` bytes, whose starts are `pitch` apart.
#[derive(Clone, Copy)]
pub struct Rows {
    pub start: u64,
    pub pitch: u64,
    pub width: u64,
    pub height: u64,
}

impl Rows {
    pub fn one(start: u64, bytes: u64) -> Self {
        Self { start, pitch: bytes, width: bytes, height: 1 }
    }

    fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    fn starts(self) -> impl Iterator<Item = u64> {
        (0..self.height).map(move |row| self.start + row * self.pitch)
    }
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: Rows,
    pub from: Rows,
    /// A `cudaMemcpyKind`.
    pub kind: u64,
    pub is_async: bool,
}

#[derive(Clone, Copy)]
pub struct Fill {
    pub to: Rows,
    pub value: u8,
    pub is_async: bool,
}

/// For each allocation that was a destination: the warning to give, if every copy to it looked like a count of elements
/// given for a count of bytes.
pub type ShortTransfers = BTreeMap<u64, Option<Diagnostic>>;

impl Host<'_> {
    fn is_pageable(&self, pointer: u64) -> bool {
        matches!(self.kind_of(pointer), Some(Kind::Host | Kind::Stack))
    }

    fn is_on_device(&self, pointer: u64) -> bool {
        matches!(self.kind_of(pointer), Some(Kind::Device | Kind::Constant))
    }

    fn check_rows(&mut self, touch: Touch, rows: Rows) -> Call {
        let Rows { start, pitch, width, height } = rows;
        if width > pitch {
            let what = format!("has rows of {width} bytes and a pitch of only {pitch}: give both in bytes");
            return Err(self.misuse(CudaError::InvalidPitchValue, &what));
        }
        self.check_reach(touch, start, pitch.saturating_mul(height - 1).saturating_add(width))?;
        let before = self.budget.host_steps;
        self.budget.host_steps += height;
        self.charge_for_bytes(width * height);
        self.runtime.timers.untimed_steps += self.budget.host_steps - before;
        Ok(())
    }

    /// Whether a pointer is to a variable on the GPU, and so was got by taking its address in host code.
    pub(super) fn is_bare_symbol(&self, pointer: u64) -> bool {
        let variable = self.device.allocation(pointer).filter(|it| it.array.is_some() && self.is_on_device(pointer));
        variable.is_some_and(|it| !self.runtime.exposed_symbols.contains(&it.origin))
    }

    pub(super) fn check_no_bare_symbol(&self, pointer: u64) -> Call {
        if !self.is_bare_symbol(pointer) {
            return Ok(());
        }
        let what = format!(
            "is given {}, a variable on the GPU, whose address host code cannot take: use `cudaGetSymbolAddress`, \
             `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol`",
            self.describe(pointer)
        );
        Err(self.misuse(CudaError::InvalidValue, &what))
    }

    /// Explains a copy that overruns a pointer variable, as `cudaMemcpy(&d, h, bytes, …)` does.
    fn check_no_stray_ampersand(&mut self, rows: Rows) -> Call {
        let is_variable = self.device.allocation(rows.start).is_some_and(|it| it.array.is_some() && it.length == 8);
        if !is_variable || rows.width <= 8 {
            return Ok(());
        }
        let held = self.device.bytes(None, rows.start, 8).map_or(0, |bytes| Scalar::U64.read(bytes));
        if self.device.allocation(held).is_none() {
            return Ok(());
        }
        let what = format!("is given the address of the pointer {}: drop the `&`", self.describe(rows.start));
        Err(self.misuse(CudaError::InvalidValue, &what))
    }

    /// CUDA refuses a direction only where it calls ordinary host memory the device's.
    fn check_direction(&mut self, Transfer { to, from, kind, .. }: Transfer) -> Call {
        let Some(name) = KINDS.get(kind as usize).filter(|_| kind <= DEFAULT_KIND) else {
            return Err(self.misuse(CudaError::InvalidMemcpyDirection, "has no direction: use `cudaMemcpyDefault`"));
        };
        for (rows, role, bit) in [(to, "destination", 1), (from, "source", 2)] {
            let is_said_to_be_device = kind & bit != 0;
            let place = match is_said_to_be_device {
                true if self.is_pageable(rows.start) => "host memory",
                false if kind != DEFAULT_KIND && self.is_on_device(rows.start) => "the GPU's memory",
                _ => continue,
            };
            let what =
                format!("is told `cudaMemcpy{name}`, but its {role}, {}, is in {place}", self.describe(rows.start));
            let fix = "the destination comes first and the source second, and the direction must match them";
            if is_said_to_be_device {
                return Err(self.misuse(CudaError::InvalidValue, &format!("{what}: {fix}")));
            }
            self.warn(format!("{} {what}", self.actor()), fix);
        }
        Ok(())
    }

    fn add_rows(&self, footprint: &mut Footprint, touch: Touch, rows: Rows, span: Span) {
        // The runtime is done with pageable memory when the call returns.
        let is_tracked = self.runtime.may_race && !self.is_pageable(rows.start);
        if let Some(allocation) = self.device.allocation(rows.start).filter(|_| is_tracked) {
            rows.starts().for_each(|start| footprint.add(allocation, touch, start, rows.width, span));
        }
    }

    pub(super) fn run_copy(&mut self, stream: usize, transfer: Transfer, span: Span) -> Call {
        let Transfer { to, from, is_async, .. } = transfer;
        if to.is_empty() {
            return Ok(());
        }
        self.check_no_stray_ampersand(to)?;
        self.check_no_stray_ampersand(from)?;
        self.check_direction(transfer)?;
        self.check_rows(Touch::Write, to)?;
        self.check_rows(Touch::Read, from)?;
        let mut footprint = Footprint::default();
        self.add_rows(&mut footprint, Touch::Read, from, span);
        self.add_rows(&mut footprint, Touch::Write, to, span);
        self.enqueue(stream, footprint, "the copy".into(), span)?;
        let stays_on_device = self.is_on_device(to.start) && self.is_on_device(from.start);
        self.occupy_gpu_moving(to.width * to.height * if stays_on_device { 2 } else { 1 }, stays_on_device);
        if self.is_pageable(to.start) || !(is_async || stays_on_device) {
            self.wait_for_stream(stream)?;
        }
        for (to_row, from_row) in to.starts().zip(from.starts()) {
            // Every row has been checked.
            let _ = self.device.copy(None, to_row, from_row, to.width);
        }
        self.look_for_short_transfer("copies", to, from, span);
        Ok(())
    }

    pub(super) fn run_fill(&mut self, stream: usize, Fill { to, value, is_async }: Fill, span: Span) -> Call {
        if to.is_empty() {
            return Ok(());
        }
        if self.is_pageable(to.start) {
            let what = format!("is given {}, which is in host memory: use `memset`", self.describe(to.start));
            return Err(self.misuse(CudaError::InvalidValue, &what));
        }
        self.check_rows(Touch::Write, to)?;
        let mut footprint = Footprint::default();
        self.add_rows(&mut footprint, Touch::Write, to, span);
        self.enqueue(stream, footprint, "the memset".into(), span)?;
        self.occupy_gpu_moving(to.width * to.height, true);
        if !is_async && !self.is_on_device(to.start) {
            self.wait_for_stream(stream)?;
        }
        to.starts().for_each(|row| self.device.bytes_mut(None, row, to.width).unwrap_or_default().fill(value));
        self.look_for_short_transfer("sets", to, to, span);
        Ok(())
    }

    /// To set a quarter or an eighth of an array, or to copy that from one of the same size, is legal, so it gets only
    /// a warning.
    fn look_for_short_transfer(&mut self, verb: &str, to: Rows, from: Rows, span: Span) {
        let (Some(target), Some(source)) = (self.device.allocation(to.start), self.device.allocation(from.start))
        else {
            return;
        };
        let (bytes, size) = (to.width, target.length);
        let are_whole = target.origin == to.start && source.origin == from.start && source.length == size;
        let is_short = are_whole && to.height == 1 && bytes > 8 && (bytes * 4 == size || bytes * 8 == size);
        let warning = is_short.then(|| {
            let (name, [bytes, size]) = (self.describe(to.start), [bytes as f64, size as f64].map(number));
            self.diagnostic_at(span, format!("this {verb} only {bytes} of the {size} bytes of {name}"))
                .with_hint("the size is in bytes, so multiply the count by `sizeof` the element")
        });
        let known = self.runtime.short_transfers.entry(target.origin).or_insert(warning);
        if !is_short {
            *known = None;
        }
    }

    pub(super) fn warn_of_short_transfers(&mut self) {
        for warning in std::mem::take(&mut self.runtime.short_transfers).into_values().flatten() {
            self.add_warning(warning);
        }
    }

    /// A symbol's size.
    fn symbol_at(&self, symbol: u64) -> Call<u64> {
        let variable = self.device.allocation(symbol).filter(|it| it.array.is_some() && it.origin == symbol);
        let variable = variable.filter(|it| matches!(it.kind, Kind::Device | Kind::Constant | Kind::Managed));
        variable.map(|it| it.length).ok_or_else(|| {
            let what = "needs a `__device__` or `__constant__` variable: give the variable itself, with no `&` and no \
                        quotes, or use `cudaMemcpy` for allocated memory";
            self.misuse(CudaError::InvalidSymbol, what)
        })
    }

    pub(super) fn find_symbol(&mut self, symbol: u64, address_out: u64, size_out: u64) -> Call {
        let size = self.symbol_at(symbol)?;
        self.runtime.exposed_symbols.insert(symbol);
        self.answer(address_out, Scalar::U64, symbol)?;
        self.answer(size_out, Scalar::U64, size)
    }

    pub(super) fn copy_symbol(&mut self, symbol: u64, is_to_symbol: bool, transfer: Transfer, stream: u64) -> Call {
        self.symbol_at(symbol)?;
        if transfer.kind < DEFAULT_KIND && transfer.kind & if is_to_symbol { 1 } else { 2 } == 0 {
            let what = "has a direction in which the symbol is not on the device: leave the direction out";
            return Err(self.misuse(CudaError::InvalidMemcpyDirection, what));
        }
        self.submit(stream, Work::Copy(transfer))
    }
}

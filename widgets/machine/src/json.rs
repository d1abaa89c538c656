//! Reports and errors as JSON. It is written by hand because a serialiser would add 30 kB to the download.

use std::fmt::Write;
use std::io;

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::host::{LaunchReport, ProgramReport};
use crate::ir::Scalar;
use crate::report::{Buffer, Counters, Fault, Line, Report};

/// The bytes of a buffer's text that are gathered before they are written.
const CHUNK: usize = 32 << 10;
/// The counters that are listed even when they are zero. Later ones are of instructions that few kernels use.
const ALWAYS_LISTED: usize = 20;

impl Report {
    /// One JSON object. Numbers that JSON cannot hold are the strings `"inf"`, `"-inf"` and `"nan"`.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        let _ = self.write_json(&mut bytes);
        String::from_utf8(bytes).unwrap_or_default()
    }

    /// Writes that object in large pieces, without holding all of it.
    pub fn write_json(&self, sink: &mut dyn io::Write) -> io::Result<()> {
        let mut out = String::new();
        open_report(&mut out, self);
        list(&mut out, ",\"warnings\":[", &self.warnings, diagnostic, "]");
        out.push_str(",\"buffers\":{");
        for (index, buffer) in self.buffers.iter().enumerate() {
            out.push_str(if index > 0 { "," } else { "" });
            string(&mut out, &buffer.name);
            sink.write_all((out + ":[").as_bytes())?;
            numbers(sink, buffer)?;
            out = "]".into();
        }
        sink.write_all((out + "}}").as_bytes())
    }
}

impl ProgramReport {
    /// One JSON object. Its `status` is `null` if the program was stopped.
    pub fn to_json(&self) -> String {
        let mut out = format!("{{\"status\":{}", self.status.map_or("null".into(), |status| status.to_string()));
        text_field(&mut out, "output", Some(&self.output));
        text_field(&mut out, "error_output", Some(&self.error_output));
        list(&mut out, ",\"faults\":[", &self.faults, fault, "]");
        list(&mut out, ",\"warnings\":[", &self.warnings, diagnostic, "]");
        list(&mut out, ",\"notes\":[", &self.notes, diagnostic, "]");
        list(&mut out, ",\"launches\":[", &self.launches, launch, "]}");
        out
    }
}

impl Diagnostic {
    /// One JSON object with `message`, and with `hint`, `file`, `line`, `column` and `length` where it has them.
    pub fn to_json(&self) -> String {
        let mut out = String::new();
        diagnostic(&mut out, self);
        out
    }
}

impl Error {
    /// One JSON object with `message`, and with `line` and `column` where the error has a place.
    pub fn to_json(&self) -> String {
        let mut out = String::from("{\"message\":");
        string(&mut out, &self.message);
        if let Some(position) = self.position {
            field(&mut out, "line", position.line.into());
            field(&mut out, "column", position.column.into());
        }
        out + "}"
    }
}

fn list<T>(out: &mut String, open: &str, items: impl IntoIterator<Item = T>, item: fn(&mut String, T), close: &str) {
    out.push_str(open);
    for (index, value) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(',');
        }
        item(out, value);
    }
    out.push_str(close);
}

fn field(out: &mut String, name: &str, value: u64) {
    let _ = write!(out, ",\"{name}\":{value}");
}

fn text_field(out: &mut String, name: &str, value: Option<&String>) {
    if let Some(value) = value {
        let _ = write!(out, ",\"{name}\":");
        string(out, value);
    }
}

/// Begins a report's object with what every launch has.
fn open_report(out: &mut String, report: &Report) {
    out.push_str("{\"kernel\":");
    string(out, &report.kernel);
    counters(out, &report.totals);
    field(out, "shared_bytes", report.shared_bytes);
    if let Some(tiles) = report.tiles {
        field(out, "programs", tiles.programs);
        field(out, "num_warps", tiles.num_warps.into());
        field(out, "num_stages", tiles.num_stages.into());
    }
    list(out, ",\"lines\":[", &report.lines, line, "]");
    list(out, ",\"faults\":[", &report.faults, fault, "]");
    text_field(out, "output", Some(&report.output));
}

fn launch(out: &mut String, launch: &LaunchReport) {
    open_report(out, &launch.report);
    field(out, "line", launch.span.line.into());
    text_field(out, "file", launch.file.as_ref());
    let ([gx, gy, gz], [bx, by, bz]) = (launch.grid, launch.block);
    let _ = write!(out, ",\"grid\":[{gx},{gy},{gz}],\"block\":[{bx},{by},{bz}]}}");
}

fn diagnostic(out: &mut String, diagnostic: &Diagnostic) {
    out.push_str("{\"message\":");
    string(out, &diagnostic.message);
    text_field(out, "hint", diagnostic.hint.as_ref());
    text_field(out, "file", diagnostic.file.as_ref());
    if let Some(span) = diagnostic.span.filter(|span| span.is_readers()) {
        let _ = write!(out, ",\"line\":{},\"column\":{},\"length\":{}", span.line, span.column, span.length);
    }
    out.push('}');
}

fn counters(out: &mut String, counters: &Counters) {
    for (index, (name, value)) in counters.named().into_iter().enumerate() {
        if index < ALWAYS_LISTED || value != 0 {
            field(out, name, value);
        }
    }
}

fn line(out: &mut String, line: &Line) {
    let _ = write!(out, "{{\"line\":{}", line.line);
    text_field(out, "file", line.file.as_ref());
    counters(out, &line.counters);
    out.push('}');
}

fn fault(out: &mut String, fault: &Fault) {
    let _ = write!(out, "{{\"kind\":\"{}\",\"line\":{}", fault.kind.name(), fault.line);
    text_field(out, "file", fault.file.as_ref());
    if let Some(line) = fault.other_line {
        field(out, "other_line", line.into());
        text_field(out, "other_file", fault.other_file.as_ref());
    }
    if let Some(([bx, by, bz], [x, y, z])) = fault.thread {
        let _ = write!(out, ",\"block\":[{bx},{by},{bz}],\"thread\":[{x},{y},{z}]");
    }
    if let Some([x, y, z]) = fault.program {
        let _ = write!(out, ",\"program\":[{x},{y},{z}]");
        list(out, ",\"element\":[", &fault.element, |out, index| out.push_str(&index.to_string()), "]");
    }
    if let Some((array, offset)) = &fault.address {
        let _ = write!(out, ",\"offset\":{offset},\"array\":");
        string(out, array);
    }
    out.push_str(",\"message\":");
    string(out, &fault.message);
    out.push('}');
}

fn numbers(sink: &mut dyn io::Write, buffer: &Buffer) -> io::Result<()> {
    let mut chunk = String::with_capacity(CHUNK + 64);
    for element in buffer.bytes.chunks_exact(buffer.element.size.max(1) as usize) {
        if chunk.len() > CHUNK {
            sink.write_all(chunk.as_bytes())?;
            chunk.clear();
        }
        for &(offset, ty) in &buffer.element.fields {
            number(&mut chunk, ty, ty.read(&element[offset as usize..]));
            chunk.push(',');
        }
    }
    chunk.pop();
    sink.write_all(chunk.as_bytes())
}

#[inline]
fn number(out: &mut String, ty: Scalar, bits: u64) {
    let start = out.len();
    ty.format(bits, out);
    // Only `inf` and `nan` end in a letter, and JSON can hold those only as strings.
    if out.as_bytes().last().is_some_and(u8::is_ascii_alphabetic) {
        out.insert(start, '"');
        out.push('"');
    }
}

fn string(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\0'..='\x1f' => drop(write!(out, "\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out.push('"');
}

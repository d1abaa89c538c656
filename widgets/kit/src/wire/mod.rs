//! The one format, in JSON, in which widgets are declared, asked and answered: between a module and its host, and
//! between the page's WebAssembly and its script.
//!
//! The JSON is promised, and `docs/widget-modules.md` specifies it. These Rust types are public only for warpbook's own
//! crates: they are no part of the interface, and may change.
//!
//! A module imports nothing, and exports its `memory` and these functions, whose arguments and results are all `i32`.
//! A *text* is the address of a little-endian 32-bit length, followed by that many bytes of UTF-8. It lasts until the
//! next call.
//!
//! | Function | Gives |
//! | --- | --- |
//! | `warpbook_version()` | [`VERSION`] |
//! | `warpbook_declare()` | A text: its [`Declaration`] |
//! | `warpbook_reserve(length)` | The address at which the host then writes a [`Request`] of that many bytes |
//! | `warpbook_draw()` | A text: the [`Answer`] to that request |
//! | `warpbook_panic()` | After a trap, a text: the place and message of the panic, or nothing if it was no panic |
//!
//! A reader of this format ignores fields that it does not know, so fields can be added within a version.

mod answer;
mod check;
mod declaration;
mod element;
pub(crate) mod forms;
mod request;

pub use answer::{Answer, Drawing};
pub use declaration::Declaration;
pub use element::Element;
pub use request::Request;

/// The version of the interface that this kit's modules have.
pub const VERSION: u32 = 1;

/// The most bytes in a declaration or an answer.
pub const MAX_BYTES: usize = 4 << 20;

fn to_json(message: &impl serde::Serialize) -> String {
    serde_json::to_string(message).expect("every map of the format has text for its keys")
}

/// Reads a message that a module wrote. `what` names it in an error.
fn from_module<T: serde::de::DeserializeOwned>(json: &str, what: &str) -> Result<T, String> {
    if json.len() > MAX_BYTES {
        return Err(format!("its {what} is over {} MiB", MAX_BYTES >> 20));
    }
    serde_json::from_str(json)
        .map_err(|error| format!("its {what} cannot be read: {}", excerpt(&error.to_string(), 200)))
}

/// The start of what a module wrote, fit to be quoted on one line.
fn excerpt(text: &str, characters: usize) -> String {
    let start = text.chars().take(characters).map(|character| if character.is_control() { ' ' } else { character });
    start.chain(text.chars().nth(characters).map(|_| '…')).collect()
}

/// The same, in backquotes.
fn quoted(text: &str) -> String {
    ["`", &excerpt(text, 64), "`"].concat()
}

/// An error with this message, unless the condition holds.
fn require(condition: bool, message: impl FnOnce() -> String) -> Result<(), String> {
    if condition { Ok(()) } else { Err(message()) }
}

//! A fenced block, as Markdown finds it and as listings and directives receive it.

use crate::text::Text;

/// A fenced or indented block.
pub struct Block {
    /// The opening fence; empty for indented code.
    pub fence: Text,
    /// What follows the opening fence.
    pub info: Text,
    pub body: Text,
    pub is_closed: bool,
}

/// Whether a character may stand in the name of a directive or an option.
pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// Splits a fence's info, `{name} argument`.
pub fn split_info(info: &str) -> Option<(&str, &str)> {
    let (name, argument) = info.strip_prefix('{')?.split_once('}')?;
    let name = name.trim();
    (name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| is_name_character(c) || c == ':'))
        .then(|| (name, argument.trim()))
}

//! The box of a note or a warning, which both `> [!NOTE]` and a directive can make.

use crate::draft::Fragment;
use crate::language::Words;

/// Each kind, and the key of its title.
const ADMONITIONS: [(&str, &str); 5] = [
    ("note", "boxes.note"),
    ("tip", "boxes.tip"),
    ("important", "boxes.important"),
    ("warning", "boxes.warning"),
    ("caution", "boxes.caution"),
];

/// The kind that `name` means, and the key of its title. An unknown one is a note.
pub fn kind(name: &str) -> (&'static str, &'static str) {
    ADMONITIONS.into_iter().find(|&(kind, _)| kind == name).unwrap_or(ADMONITIONS[0])
}

/// The HTML up to the words of the title.
pub fn opening(kind: &str) -> String {
    format!("<div class=\"admonition {kind}\" role=\"note\"><p class=\"admonition-title\">")
}

/// Opens an admonition with its usual title. `</div>` closes it.
pub fn start(words: &Words, name: &str, out: &mut Fragment) {
    let (kind, title) = kind(name);
    out.push(&opening(kind));
    out.label(words.text(title));
    out.push("</p>\n");
}

//! The headers and macros with which a playground's example is compiled.

use std::path::Path;

use serde_json::{Value, json};
use warpbook_lab::{Header, Headers, Language, Source};
use warpbook_site::diagnostic::Diagnostic;
use warpbook_site::html::escape;
use warpbook_site::include::is_only_marker;
use warpbook_site::listing::is_lab_line;
use warpbook_site::markdown::Renderer;
use warpbook_site::sources::normalise;

use super::manifest::File;

/// What an example needs besides its own file.
pub(super) struct Surroundings {
    /// Each under its name with no folder, which is all that a page knows of it.
    headers: Vec<(String, File)>,
    defines: Vec<(String, String)>,
}

/// A file as the reader sees it, with no lines that only mark a part to include or give a launch.
pub(super) fn without_anchors(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !is_only_marker(line) && !is_lab_line(line)).collect()
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn definition(text: &str) -> Result<(String, String), Diagnostic> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word || !name.starts_with(|c: char| !c.is_ascii_digit()) {
        let error = Diagnostic::error(format!("`{text}` does not define a macro"));
        return Err(error.hint("write NAME=VALUE, with spaces only between one macro and the next"));
    }
    Ok((name.into(), value.into()))
}

impl Surroundings {
    /// Reads two lists with spaces between their items. The paths of `headers` start from the `example`'s folder.
    pub fn read(renderer: &mut Renderer, example: &Path, headers: &str, defines: &str) -> Result<Self, Diagnostic> {
        let read = |path| File::read(renderer, normalise(&example.with_file_name("").join(path)));
        Self::of(headers.split_whitespace().map(read).collect::<Result<_, _>>()?, defines)
    }

    pub fn of(headers: Vec<File>, defines: &str) -> Result<Self, Diagnostic> {
        let mut files = Vec::<(String, File)>::new();
        for header in headers {
            let name = header.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if files.iter().any(|(known, _)| *known == name) {
                let error = Diagnostic::error(format!("two headers are called `{name}`"));
                return Err(error.hint("a page knows a header by its name alone, so rename one"));
            }
            files.push((name, header));
        }
        Ok(Self { headers: files, defines: defines.split_whitespace().map(definition).collect::<Result<_, _>>()? })
    }

    pub fn source<'a>(&'a self, text: &'a str) -> Source<'a> {
        let mut source = Source::new(text);
        source.headers = Some(self);
        source.defines = &self.defines;
        source
    }

    /// The header that the lab names, or else the `main` file.
    pub fn file<'a>(&'a self, header: Option<&str>, main: &'a File) -> &'a File {
        self.headers.iter().find(|(name, _)| Some(name.as_str()) == header).map_or(main, |(_, file)| file)
    }

    /// All that a run depends on.
    pub fn facts(&self) -> String {
        self.opening(Language::Cuda) + &self.attribute()
    }

    /// The lines that come before the example in the editor, where the reader can change them.
    pub fn opening(&self, language: Language) -> String {
        let defines = self.defines.iter().filter(|_| language == Language::Cuda);
        defines.map(|(name, value)| format!("#define {name} {value}\n")).collect()
    }

    /// The attribute that carries the headers to the page.
    pub fn attribute(&self) -> String {
        if self.headers.is_empty() {
            return String::new();
        }
        format!(" data-headers=\"{}\"", escape(&self.headers().to_string()))
    }

    /// The headers, as the page's script takes them.
    pub fn headers(&self) -> Value {
        self.headers.iter().map(|(name, file)| json!({ "name": name, "text": without_anchors(&file.text) })).collect()
    }
}

impl Headers for Surroundings {
    fn find(&self, name: &str, _: &str, _: bool) -> Option<Header> {
        let (name, file) = self.headers.iter().find(|(known, _)| known == last_part(name))?;
        Some(Header { path: name.clone(), text: file.text.clone() })
    }
}

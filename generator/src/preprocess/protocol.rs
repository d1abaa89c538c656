//! mdBook's protocol: a program reads `[context, book]` as JSON, and writes the book that it makes of it.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use warpbook_site::config::Preprocessor;
use warpbook_site::diagnostic::Diagnostic;

/// The release of mdBook whose protocol this is. Programs compare it with their own.
const MDBOOK_VERSION: &str = "0.5.0";
const RENDERER: &str = "html";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Item {
    Chapter(Chapter),
    Separator,
    PartTitle(String),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Chapter {
    pub name: String,
    pub content: String,
    pub number: Option<Vec<u32>>,
    pub sub_items: Vec<Item>,
    /// The page's path with `.md` for `.html`; none for a draft.
    pub path: Option<String>,
    pub source_path: Option<String>,
    pub parent_names: Vec<String>,
}

/// mdBook 0.5 calls a book's content `items`, and 0.4 called it `sections`. A program is given both.
#[derive(Deserialize)]
struct Reply {
    items: Option<Vec<Item>>,
    sections: Option<Vec<Item>>,
}

/// Runs one program on `items`. Gives none if it is not for HTML, or is optional and not installed.
pub(super) fn run(
    program: &Preprocessor,
    root: &Path,
    settings: &Value,
    items: &[Item],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Vec<Item>>, Diagnostic> {
    let name = &program.name;
    let refuse = |what: String, hint: &str| {
        Diagnostic::error(format!("the preprocessor `{name}` {what}")).hint(hint).at(program.location.clone())
    };
    let words = shlex::split(&program.command).unwrap_or_default();
    let Some((file, arguments)) = words.split_first() else {
        return Err(refuse("has no command that can be read".into(), "name a program, and close each quote"));
    };
    let command = || {
        let is_path = Path::new(file).components().count() > 1;
        let mut command = Command::new(if is_path { root.join(file) } else { file.into() });
        command.args(arguments).current_dir(root);
        command
    };
    let attempt = || {
        let is_for_html = match &program.renderers {
            Some(renderers) => renderers.iter().any(|renderer| renderer == RENDERER),
            None => {
                command().args(["supports", RENDERER]).stdin(Stdio::null()).stdout(Stdio::null()).status()?.success()
            }
        };
        if !is_for_html {
            return Ok(None);
        }
        let context = json!({ "root": root.to_string_lossy(), "config": settings, "renderer": RENDERER, "mdbook_version": MDBOOK_VERSION });
        let request = json!([context, { "items": items, "sections": items, "__non_exhaustive": null }]).to_string();
        let mut child = command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.take();
        // A program may write before it has read everything. If it stops reading, its status says why.
        std::thread::scope(|scope| {
            scope.spawn(|| input.map(|mut input| input.write_all(request.as_bytes())));
            child.wait_with_output().map(Some)
        })
    };
    let output = match attempt() {
        Ok(Some(output)) => output,
        Ok(None) => return Ok(None),
        Err(error) if error.kind() == ErrorKind::NotFound && program.is_optional => {
            let skipped = Diagnostic::warning(format!("the optional preprocessor `{name}` is not installed"));
            diagnostics.push(skipped.hint(format!("install `{file}` to run it")).at(program.location.clone()));
            return Ok(None);
        }
        Err(error) => {
            return Err(refuse(
                format!("cannot be started as `{file}`: {error}"),
                "install it, or correct its `command`",
            ));
        }
    };
    if !output.status.success() {
        return Err(refuse(format!("failed ({})", output.status), "its own messages, if any, are above"));
    }
    let unreadable = |why: String| {
        refuse(format!("did not write a book: {why}"), "it must write only the book, as JSON, to its standard output")
    };
    let reply: Reply = serde_json::from_slice(&output.stdout).map_err(|error| unreadable(error.to_string()))?;
    // A script that edits the JSON in place gives back both lists, and has changed the one that it knows.
    let known = match (reply.items, reply.sections) {
        (Some(new), Some(old)) => Some(if new == items { old } else { new }),
        (new, old) => new.or(old),
    };
    known.map(Some).ok_or_else(|| unreadable("it has no `items`".into()))
}

//! The line under a listing that leads to the file which it was cut from: to download, or to open in the lab.

mod headers;
mod trial;

use std::path::{Component, Path};
use std::sync::Arc;

use warpbook_site::diagnostic::Diagnostic;
use warpbook_site::draft::{Hole, WholeFile};
use warpbook_site::fence::Block;
use warpbook_site::html::{self, escape};
use warpbook_site::markdown::Renderer;
use warpbook_site::text::Pos;
use xxhash_rust::xxh3::xxh3_64;

use self::headers::Tree;

/// Writes a line for each file that `block` includes, if the book asks for that.
pub(in crate::directive) fn write_links(renderer: &mut Renderer, block: &Block) {
    let config = &renderer.book.config;
    let is_declined = block.info.split([' ', '\t', ',']).any(|word| word == "no-file");
    // One file often holds both a task and its solution.
    if config.listings.extensions.is_empty() || config.is_for_students || is_declined || block.body.is_empty() {
        return;
    }
    let (at, map) = (block.fence.pos(0), &renderer.draft.map);
    let is_wanted = |path: &&Path| {
        let extension = path.extension().unwrap_or_default();
        *path != map.path(at) && config.listings.extensions.iter().any(|wanted| extension == wanted.as_str())
    };
    let paths = map.paths_in(at..block.body.pos(block.body.len() - 1) + 1);
    for path in paths.into_iter().filter(is_wanted).map(Path::to_owned).collect::<Vec<_>>() {
        match find(renderer, &path, at) {
            Ok(file) => write_line(renderer, &file, at),
            Err(problem) => renderer.report(problem.near(at)),
        }
    }
}

/// Prepares a file once for each chapter.
fn find(renderer: &mut Renderer, path: &Path, at: Pos) -> Result<Arc<WholeFile>, Diagnostic> {
    if let Some(known) = renderer.draft.whole_files.iter().find(|known| known.source == path) {
        return Ok(Arc::clone(known));
    }
    let tree = Tree::read(renderer, path)?;
    let download = tree.pasted()?;
    let address = address(path, &renderer.book.root, &download);
    let has_lab = renderer.book.config.listings.playground.is_some();
    let offer = if has_lab { trial::offer(&tree) } else { Ok(None) };
    let offer = offer.unwrap_or_else(|warning| {
        renderer.report(warning.near(at));
        None
    });
    // A page opened from `file://` can load only a script.
    let key = serde_json::Value::from(address.as_str());
    let script = offer.map(|offer| format!("(window.warpbookFiles ??= new Map()).set({key}, {offer});\n"));
    let file = Arc::new(WholeFile { source: path.to_owned(), address, download, script });
    renderer.draft.whole_files.push(Arc::clone(&file));
    Ok(file)
}

/// A file's path from the book's folder. One that lies outside gets a folder that tells it from its namesakes.
fn address(path: &Path, root: &Path, text: &str) -> String {
    let inside = path.strip_prefix(root).ok().filter(|it| it.components().all(|it| matches!(it, Component::Normal(_))));
    match inside {
        Some(inside) => inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
        None => format!("{:016x}/{}", xxh3_64(text.as_bytes()), path.file_name().unwrap_or_default().display()),
    }
}

fn write_line(renderer: &mut Renderer, file: &WholeFile, at: Pos) {
    let config = &renderer.book.config;
    let name = escape(file.address.rsplit('/').next().unwrap_or_default());
    // The line goes inside the listing's element, so that it shares its edges and its margins.
    let end = renderer.out.html.rfind("</div>").unwrap_or(renderer.out.html.len());
    renderer.out.html.truncate(end);
    write!(renderer.out, "<p data-search=\"off\">{name} <a download href=\"");
    renderer.url(&format!("{}{}", config.site_path, html::encode(&file.download_path())), false, at);
    write!(renderer.out, "\">{}</a>", config.words.html("listing.whole_file"));
    if file.script.is_some() {
        renderer.out.hole(Hole::LabLink(file.address.clone()));
    }
    renderer.out.push("</p></div>\n");
}

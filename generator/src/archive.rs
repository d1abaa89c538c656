//! The offline copy: a site as one zip file, which is the same byte for byte from one build to the next.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use warpbook_site::diagnostic::{Diagnostic, cannot_write, shown};
use warpbook_site::publish::CARDS;
use warpbook_site::site::{Content, Site};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// The archive's comment, by which a later build knows that it may replace the file.
const MARK: &str = "An offline copy made by warpbook. Unpack it and open index.html.";

/// Refuses a path that holds anything but an earlier archive of ours.
pub(crate) fn check(path: &Path) -> Result<(), Diagnostic> {
    let is_ours = || Some(ZipArchive::new(File::open(path).ok()?).ok()?.comment() == MARK.as_bytes());
    match fs::symlink_metadata(path) {
        Ok(found) if !found.is_file() || is_ours() != Some(true) => {
            Err(Diagnostic::error(format!("`{}` exists, and is not an archive that warpbook wrote", shown(path)))
                .hint("give --zip another name, or move that file away"))
        }
        _ => Ok(()),
    }
}

/// Writes the archive whole, or leaves `path` as it was. `check` it first.
pub(crate) fn write(site: &Site, path: &Path) -> Result<(), Diagnostic> {
    let failed = cannot_write(path);
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
    let file = File::create_new(&partial).map_err(failed)?;
    let written = pack(site, path, file).and_then(|()| fs::rename(&partial, path));
    written.inspect_err(|_| drop(fs::remove_file(&partial))).map_err(failed)
}

/// A test of whether a file of the site is the archive at `path`, which then lies in the source folder.
pub(crate) fn is_copy_of(path: &Path) -> impl Fn(&Content) -> bool + use<> {
    let real = path.canonicalize().ok();
    move |content| matches!(content, Content::Copy(source) if Some(source) == real.as_ref())
}

/// Packs the site into `file`, which will replace `own`.
fn pack(site: &Site, own: &Path, file: File) -> io::Result<()> {
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default()).unix_permissions(0o644);
    let mut archive = ZipWriter::new(BufWriter::new(file));
    archive.set_comment(MARK)?;
    let is_own = is_copy_of(own);
    for (path, content) in site.files.iter().filter(|(path, content)| !path.starts_with(CARDS) && !is_own(content)) {
        match content {
            Content::Bytes(bytes) => {
                archive.start_file(path, options)?;
                archive.write_all(bytes)?;
            }
            Content::Copy(source) => {
                let mut source = File::open(source)?;
                // A file that cannot be compressed grows a little, so the wider format starts well before 4 GiB.
                archive.start_file(path, options.large_file(source.metadata()?.len() >= 1 << 31))?;
                io::copy(&mut source, &mut archive)?;
            }
        }
    }
    archive.finish()?.flush()
}

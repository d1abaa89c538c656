//! The limits on what a build accepts. Each is far above what real books need; `docs/limits.md` lists them.

/// The size of a file that is read into memory, and of a chapter after its includes.
pub(crate) const FILE_BYTES: usize = 16 << 20;
/// Includes inside includes.
pub(crate) const INCLUDE_DEPTH: usize = 16;
/// Includes in one chapter, nested ones counted.
pub(crate) const INCLUDES: usize = 5_000;
/// The bytes that one chapter's includes may read or search, however little of them they keep.
pub(crate) const INCLUDE_WORK_BYTES: usize = 256 << 20;
/// Directives in one chapter.
pub(crate) const DIRECTIVES: usize = 2_000;
/// The HTML that one chapter's directives make.
pub(crate) const DIRECTIVE_BYTES: usize = 64 << 20;
/// Directives inside directives.
pub const DIRECTIVE_DEPTH: usize = 16;
/// Lists, quotations, emphasis and HTML elements inside each other; also the commands of a formula.
pub(crate) const NESTING: usize = 200;
/// The TeX of one formula.
pub(crate) const FORMULA_BYTES: usize = 128 << 10;
/// The tokens that macros may make in one formula, besides 64 for each of the formula's own.
pub(crate) const MACRO_TOKENS: usize = 20_000;
/// Groups inside each other in a formula.
pub(crate) const FORMULA_DEPTH: usize = 64;
/// In BibTeX, the length of a chain of `@string`s or of `crossref`s, and the depth of braces.
pub(crate) const BIBTEX_DEPTH: usize = 16;
/// A printed field of a BibTeX entry, with its `@string`s put in. Some papers have thousands of authors.
pub(crate) const BIBTEX_FIELD_BYTES: usize = 256 << 10;
/// A listing loses its colours from the first line that is longer than this.
pub(crate) const COLOURED_LINE_BYTES: usize = 2_000;
/// The files and folders in the source folder, with those behind symbolic links.
pub(crate) const SOURCE_FILES: usize = 100_000;
/// The errors, and the warnings, that are shown for one file.
pub(crate) const DIAGNOSTICS: usize = 100;
/// The work of one call to a widget's module, in WebAssembly instructions as `module/meter.rs` counts them. It is enough
/// for the kit to draw the most shapes that it allows, and must stay below 2³¹.
pub(crate) const MODULE_FUEL: u32 = 1_000_000_000;
/// A module's memory.
pub(crate) const MODULE_MEMORY_BYTES: usize = 64 << 20;
/// The entries of a module's table of functions.
pub(crate) const MODULE_TABLE_ENTRIES: usize = 100_000;
/// A module's file. Browsers compile no more than 8 MiB at once, and its limits make it longer.
pub(crate) const MODULE_BYTES: usize = 4 << 20;
/// Calls inside each other in a module. Browsers allow several times as many.
pub(crate) const MODULE_CALL_DEPTH: usize = 1_000;

//! A rendered page, as the theme receives it.

use std::collections::BTreeSet;

/// What a page is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PageKind {
    /// The chapter with this index in `Book::chapters`. The first chapter is rendered again as `index.html`,
    /// unless another has that path; `Page::path` then differs from the chapter's own.
    Chapter(usize),
    /// The whole book on one page.
    Print,
    /// What a server shows for a missing address. It needs a `<base>` of `Config::site_path`.
    NotFound,
}

/// A page's content, without the theme around it.
#[derive(Hash)]
pub(crate) struct Page {
    pub kind: PageKind,
    /// The site path, such as `memory/banks.html`.
    pub path: String,
    /// Plain text.
    pub title: String,
    /// Plain text: what the front matter gives, or else the opening words.
    pub description: String,
    /// The content, with the chapter's own `<h1>`.
    pub html: String,
    pub headings: Vec<Heading>,
    pub needs: Needs,
    /// Fragments that have moved: the old id, and the URL (relative to this page) that replaces it.
    pub moved: Vec<(String, String)>,
}

/// A heading, for the contents of the page.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Heading {
    /// From 1 to 6.
    pub level: u8,
    pub id: String,
    /// Plain text.
    pub text: String,
}

/// What a page must load besides the theme's own style and script.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Needs {
    /// It holds MathML.
    pub maths: bool,
    /// The declarations that its MathML names in `data-style` attributes, for the maths stylesheet to apply.
    pub maths_styles: BTreeSet<String>,
    /// It holds a widget, and so needs the figures' stylesheet.
    pub figures: bool,
    /// One of its widgets responds to the reader, and so needs the figures' script and bundle.
    pub live_figures: bool,
    /// The names of the book's modules that its live widgets come from.
    pub modules: BTreeSet<String>,
    /// The names of its live widgets that are built in.
    pub widgets: BTreeSet<&'static str>,
    /// Further theme files that its directives ask for, by name: `lab.js`, `lab.css`.
    pub assets: BTreeSet<&'static str>,
}

impl Needs {
    /// Adds what `other` needs.
    pub fn add(&mut self, other: &Self) {
        self.maths |= other.maths;
        self.maths_styles.extend(other.maths_styles.iter().cloned());
        self.figures |= other.figures;
        self.live_figures |= other.live_figures;
        self.modules.extend(other.modules.iter().cloned());
        self.widgets.extend(&other.widgets);
        self.assets.extend(&other.assets);
    }
}

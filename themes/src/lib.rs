//! The default theme of warpbook: the files of `default/`, embedded so that they survive `cargo package`.

macro_rules! embed {
    ($($name:literal,)*) => { &[$(($name, include_bytes!(concat!("../default/", $name)))),*] };
}

/// Each file of the default theme: its path inside the theme, and its content.
///
/// The files in each of `styles/`, `scripts/`, `figures/`, `lab/` and `search/` are joined in the order given here.
pub static DEFAULT: &[(&str, &[u8])] = embed![
    "favicon.svg",
    "figures.css",
    "figures/engine.js",
    "figures/numbers.js",
    "figures/notation.js",
    "figures/sliders.js",
    "figures/controls.js",
    "figures/pointer.js",
    "figures/readouts.js",
    "figures/prediction.js",
    "figures/challenge.js",
    "figures/figure.js",
    "figures/page.js",
    "fonts/LICENSE-Inter.txt",
    "fonts/LICENSE-Literata.txt",
    "fonts/LICENSE-STIX-Two-Math.txt",
    "fonts/inter-accents.woff2",
    "fonts/inter.woff2",
    "fonts/literata-accents.woff2",
    "fonts/literata-italic-accents.woff2",
    "fonts/literata-italic.woff2",
    "fonts/literata.woff2",
    "fonts/maths-more.woff2",
    "fonts/maths.woff2",
    "lab.css",
    "lab.js",
    "lab/bench.css",
    "lab/text.js",
    "lab/runner.js",
    "lab/typing.js",
    "lab/editor.js",
    "lab/margin.js",
    "lab/picture.js",
    "lab/inspector.js",
    "lab/program.js",
    "lab/results.js",
    "lab/link.js",
    "lab/mode.js",
    "lab/desk.js",
    "lab/fields.js",
    "lab/bench.js",
    "lab/page.js",
    "languages/de.toml",
    "languages/en.toml",
    "languages/es.toml",
    "languages/fr.toml",
    "languages/ja.toml",
    "languages/zh.toml",
    "maths.css",
    "preprocessors.css",
    "progress-file.js",
    "scripts/core.js",
    "scripts/answers.js",
    "scripts/highlight.js",
    "scripts/listings.js",
    "scripts/navigation.js",
    "scripts/notice.js",
    "scripts/progress.js",
    "scripts/quiz.js",
    "scripts/reading.js",
    "scripts/tabs.js",
    "scripts/terms.js",
    "search.css",
    "search.js",
    "search/landing.js",
    "search/ranking.js",
    "search/slips.js",
    "search/words.js",
    "styles/fonts.css",
    "styles/variables.css",
    "styles/layout.css",
    "styles/text.css",
    "styles/listings.css",
    "styles/blocks.css",
    "styles/notices.css",
    "styles/settings.css",
    "styles/print.css",
    "templates/contents.html",
    "templates/foot.html",
    "templates/head.html",
    "templates/page.html",
    "templates/rail.html",
    "theorems.css",
];

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    fn files_in(folder: &Path) -> Vec<PathBuf> {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
    }

    #[test]
    fn every_file_is_embedded() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("default");
        for file in files_in(&root).iter().filter(|file| !file.ends_with(".DS_Store")) {
            assert!(super::DEFAULT.iter().any(|(name, _)| root.join(name) == *file), "{file:?} is not in DEFAULT");
        }
    }
}

//! The textbook's own figures, as a reader can set them.

mod challenges;
mod extremes;

use crate::assignments;
use std::fs;
use std::path::{Path, PathBuf};
use warpbook_figures::{Figure, Param, Refusal, Request, Room, Table, Widget};

type Settings = Vec<(String, String)>;

/// The folders of chapters that are tested.
const PARTS: [&str; 4] = ["machine", "memory", "kernels", "reference"];

/// A widget directive in a chapter.
struct Placed {
    widget: &'static Widget,
    options: Settings,
    table: Option<Table>,
    /// The whole text of its chapter.
    chapter: String,
}

impl Placed {
    fn option(&self, name: &str) -> &str {
        Request::new(&self.options).get(name).unwrap_or_default()
    }

    fn params(&self) -> Vec<Param<'_>> {
        self.widget.declaration(&Request::new(&self.options)).unwrap().0
    }

    /// The parameters that have a control.
    fn controls(&self) -> Vec<Param<'_>> {
        let listed = self.option("controls");
        let is_listed = |name: &str| listed.is_empty() || listed.split(',').any(|own| own.trim() == name);
        self.params().into_iter().filter(|param| !param.authored && is_listed(param.name)).collect()
    }

    /// The figure as it starts, which is no change, and then what each preset sets.
    fn presets(&self) -> Vec<Settings> {
        let preset = |line: &str| Some(assignments(line.split_once(": ")?.1));
        [Settings::new()].into_iter().chain(self.option("presets").lines().filter_map(preset)).collect()
    }

    /// The figure after a reader has made some changes.
    fn draw(&self, changes: &Settings, room: Room) -> Result<Figure, Refusal> {
        let params = self.params();
        let own = self.options.iter().filter(|option| params.iter().any(|param| param.name == option.0));
        let settings: Settings = own.chain(changes).cloned().collect();
        self.widget.draw(&Request::new(&settings).with_table(self.table.as_ref()).in_room(room).leniently())
    }
}

/// Every way to give each parameter one of its `values`.
fn combinations(params: &[Param], values: fn(&Param) -> Vec<String>) -> Vec<Settings> {
    params.iter().fold(vec![Settings::new()], |all, param| {
        let with =
            |value: String| all.iter().map(move |some| [some, &[(param.name.into(), value.clone())][..]].concat());
        values(param).into_iter().flat_map(with).collect()
    })
}

fn book() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../book")
}

fn figures() -> Vec<Placed> {
    let files = PARTS.iter().flat_map(|part| fs::read_dir(book().join("src").join(part)).unwrap());
    let chapters = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut figures = Vec::new();
    for chapter in chapters.map(|path| fs::read_to_string(path).unwrap()) {
        figures.extend(chapter.split("```{").skip(1).filter_map(|directive| read(directive, &chapter)));
    }
    figures
}

/// The figure that starts a text, unless it is another directive, or draws a table that only a build can make.
fn read(directive: &str, chapter: &str) -> Option<Placed> {
    let (name, rest) = directive.split_once("}\n")?;
    let (widget, mut options) = (Widget::find(name)?, Settings::new());
    for line in rest.lines().take_while(|line| line.starts_with([':', ' '])) {
        match line.strip_prefix(':').and_then(|option| option.split_once(':')) {
            Some((name, value)) => options.push((name.into(), value.trim().into())),
            None => options.last_mut()?.1.extend(["\n", line.trim()]),
        }
    }
    let mut table = None;
    if let Some(data) = Request::new(&options).get("data") {
        let file = book().join("measurements").join(Path::new(data).file_name()?).with_extension("csv");
        table = Some(Table::from_text(&fs::read_to_string(file).ok()?.trim_end().replace(',', "\t")));
    }
    Some(Placed { widget, options, table, chapter: chapter.into() })
}

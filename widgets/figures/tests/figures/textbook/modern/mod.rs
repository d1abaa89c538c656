//! The figures of the textbook's part on Hopper and Blackwell, as its chapters place them.

mod challenges;
mod extremes;

use warpbook_figures::{Figure, Kind, Param, Refusal, Request, Room, Widget};

type Settings = Vec<(String, String)>;

/// The text of all the part's chapters.
fn chapters() -> String {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../book/src/modern")).unwrap();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

/// A widget's directive in a chapter.
struct Directive {
    widget: &'static Widget,
    options: Settings,
}

impl Directive {
    fn all() -> Vec<Self> {
        chapters().split("\n```{").skip(1).filter_map(Self::read).collect()
    }

    fn named(name: &str) -> Self {
        Self::all().into_iter().find(|directive| directive.option("name") == name).expect(name)
    }

    /// Reads the text after a fence's opening brace.
    fn read(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once('}')?;
        let options = rest.split("\n\n").next()?.split("\n:").filter_map(|option| option.split_once(':'));
        let options = options.map(|(name, value)| (name.to_owned(), value.trim().to_owned())).collect();
        Some(Self { widget: Widget::find(name)?, options })
    }

    fn option(&self, name: &str) -> &str {
        self.options.iter().find(|option| option.0 == name).map_or("", |option| &option.1)
    }

    fn param(&self, name: &str) -> Option<&'static Param<'static>> {
        self.widget.params.iter().find(|param| param.name == name)
    }

    fn controls(&self) -> Vec<&'static Param<'static>> {
        self.option("controls").split(", ").filter_map(|name| self.param(name)).collect()
    }

    /// The settings of the start, which are none, and of each preset.
    fn presets(&self) -> Vec<&str> {
        [""].into_iter().chain(self.option("presets").lines().map(|line| line.split_once(": ").unwrap().1)).collect()
    }

    /// The figure after a reader's changes, such as `stages=3; step=0`.
    fn draw(&self, changes: &str, room: Room) -> Result<Figure, Refusal> {
        let mut settings: Settings =
            self.options.iter().filter(|option| self.param(&option.0).is_some()).cloned().collect();
        let changes = changes.split(';').filter_map(|change| change.split_once('='));
        settings.extend(changes.map(|(name, value)| (name.trim().to_owned(), value.to_owned())));
        self.widget.draw(&Request::new(&settings).in_room(room).leniently())
    }

    /// Every combination of the values that `values` gives for each control.
    fn combinations(&self, values: fn(&Param) -> Vec<String>) -> Vec<String> {
        let mut combinations = vec![String::new()];
        for control in self.controls().into_iter().filter(|control| !matches!(control.kind, Kind::Text)) {
            let settings: Vec<_> = values(control).iter().map(|value| format!("{}={value};", control.name)).collect();
            combinations =
                combinations.iter().flat_map(|before| settings.iter().map(move |next| before.clone() + next)).collect();
        }
        combinations
    }
}

#[test]
fn the_accumulator_s_listing_shows_its_whole_life() {
    let file = include_str!("../../../../../book/kernels/blackwell/accumulate.ptx");
    let listing = file.split("ANCHOR").nth(1).unwrap();
    let steps = ["alloc", "relinquish_alloc_permit", "mma", "commit", "ld", "dealloc"];
    let places = steps.map(|step| listing.find(&format!("tcgen05.{step}.")).expect(step));
    assert!(places.is_sorted());
}

/// Each of a control's choices, or else both its ends.
fn ends(control: &Param) -> Vec<String> {
    match control.kind {
        Kind::Number(range) => vec![range.slider_min.to_string(), range.slider_max.to_string()],
        Kind::Step(_) => vec!["0".into(), "end".into()],
        _ => control.choices().into_iter().map(|choice| choice.0.into()).collect(),
    }
}

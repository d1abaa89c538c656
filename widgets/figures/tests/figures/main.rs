//! Tests of the widgets. `WIDGET=banks` limits those that run over every widget to one.

mod cases;
mod hopper;
mod kernels;
mod machine;
mod memory;
mod modern;
mod numbers;
mod ranges;

use warpbook_figures::{Figure, Refusal, Request, WIDGETS, Widget};

fn chosen_widgets() -> Vec<&'static Widget> {
    match std::env::var("WIDGET") {
        Ok(names) => names.split(',').map(|name| Widget::find(name).expect("WIDGET names widgets")).collect(),
        Err(_) => WIDGETS.to_vec(),
    }
}

/// Draws `widget` with settings such as `stride=8; threads=4`.
fn draw(widget: &str, settings: &str) -> Result<Figure, Refusal> {
    let pairs = settings.split(';').filter_map(|pair| pair.split_once('='));
    let settings: Vec<_> = pairs.map(|(name, value)| (name.trim().to_owned(), value.to_owned())).collect();
    Widget::find(widget).unwrap().draw(&Request::new(&settings))
}

//! A module that the kit made for interface version 1, and its source. Neither may change.

use serde_json::{Value, json};
use warpbook_kit::testing;

use super::{SETTINGS, assert_holds, in_repository};
use crate::harness::Book;

#[rustfmt::skip]
#[allow(warnings, clippy::all, reason = "it cannot be edited to suit a newer compiler")]
#[path = "../../../../tests/released/interface-1/ferry.rs"]
mod source;

const PAGE: &str = "\
```{ferry}
:name: boat
:presets:
  Small: deck=2
:predict: trips
:goal: even == \"yes\"
:solution: cars=16
```

```{cargo}
:name: load
:data: boxes.csv
```

It takes {value}`boat.trips` trips, with {value}`load.weight` kg.
";

fn module() -> Vec<u8> {
    std::fs::read(in_repository("tests/released/interface-1/ferry.wasm")).unwrap()
}

fn book() -> Book {
    let book = Book::new(&[("src/page.md", PAGE), ("src/boxes.csv", "kg\n30\n12\n"), ("book.toml", SETTINGS)]);
    book.write("widgets/mine.wasm", module());
    book
}

#[test]
fn the_module_has_not_been_rebuilt() {
    let sum = module().iter().fold(0_u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!(
        sum, 3_040_700_423,
        "it stands for the modules that authors have committed: restore it, and mend the host"
    );
}

#[test]
fn a_book_with_the_module_builds() {
    let book = book();
    let run = book.run("build");
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    assert_holds(&book.read("book/page.html"), &["14 cars take 4 trips.", "The weight is 42.", "Two cars", ">42<"]);
}

#[test]
fn the_module_draws_and_refuses() {
    let book = book();
    for room in ["", "--narrow"] {
        let run = book.run(&format!("eval ferry cars=9 deck=6 minutes=10 return=true step=1 {room} --json -o a.svg"));
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
        let readouts = json!({
            "trips": 2, "full": 0.75, "time": 40, "even": "no", "ends": "north", "waiting": 3, "takings": [57, 24],
        });
        assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap(), readouts);
        let svg = book.read("a.svg");
        assert_holds(&svg, &["data-drag=\"minutes x ", "data-set=\"cars=9\"", "<circle", ">9 cars</text>"]);
        assert_eq!(svg.matches("data-key=\"car-").count(), 9);
    }
    book.run("eval ferry fare=1-trip").gives(1, "trip 2 would pay its cars");
    book.run("eval ferry step=5").gives(1, "`step` can be at most 4");
    assert_holds(&book.run("eval cargo gpu=a100").stdout, &["a100", "unknown"]);
}

#[test]
fn its_source_still_compiles_and_draws() {
    let figure = testing::draw(&source::FERRY, &[("cars", "9"), ("deck", "6")]).unwrap();
    assert_eq!((figure.number("trips"), figure.number("full")), (Some(2.0), Some(0.75)));
    assert_eq!(testing::draw(&source::CARGO, &[]).unwrap().description(), "The weight is unknown.");
}

//! At the ends of their controls the figures stay whole, and say nothing false.

use super::{Directive, chapters, ends};
use warpbook_figures::{Figure, Room};
use warpbook_model::expr::{Expr, Scope, Value};
use warpbook_model::gpu::Gpu;

const ROOMS: [Room; 2] = [Room::Wide, Room::Narrow];

/// The lines of text in a drawing.
fn labels(figure: &Figure) -> Vec<String> {
    let svg = figure.svg();
    let texts = svg.split("<text").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap());
    texts.map(|text| text.trim().replace("&lt;", "<").replace("&gt;", ">")).collect()
}

#[test]
fn every_figure_is_sound_at_every_combination_of_its_controls_ends() {
    let (directives, mut problems) = (Directive::all(), Vec::new());
    assert!(directives.len() > 40);
    for directive in &directives {
        let combinations = directive.combinations(ends);
        let presets = directive.presets().into_iter().map(String::from);
        for changes in presets.chain(combinations) {
            for room in ROOMS {
                let found = match directive.draw(&changes, room) {
                    Ok(figure) => {
                        [figure.flaws(), labels(&figure).into_iter().filter(|text| text.contains('…')).collect()]
                            .concat()
                    }
                    Err(refusal) => vec![refusal.message],
                };
                let name = directive.option("name");
                problems.extend(found.first().map(|problem| format!("{name} {changes} {room:?}: {problem}")));
            }
        }
    }
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems[..problems.len().min(25)].join("\n"));
}

/// What a `{value}` can read: one figure, whatever it is called, and the table of GPUs.
struct Prose(Figure);

impl Scope for Prose {
    fn get(&self, name: &str) -> Option<Value> {
        let (owner, field) = name.split_once('.')?;
        let Some(gpu) = Gpu::find(owner) else { return self.0.get(field) };
        gpu.fields().into_iter().find(|pair| pair.0 == field).map(|pair| Value::Number(pair.1))
    }

    fn names(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}

#[test]
fn numbers_in_the_prose_have_a_value_at_the_controls_ends() {
    let (text, mut checked) = (chapters(), 0);
    for directive in Directive::all() {
        let prefix = format!("{}.", directive.option("name"));
        let sources = text.split("{value}`").skip(1).map(|rest| rest.split('`').next().unwrap());
        for source in sources.filter(|source| source.contains(&prefix)) {
            for changes in directive.combinations(ends) {
                let prose = Prose(directive.draw(&changes, Room::Wide).unwrap());
                let shown = Expr::parse(source).unwrap().evaluate(&prose).unwrap().display();
                assert!(shown.starts_with(|first: char| first.is_ascii_digit()), "{source} is {shown} at {changes}");
            }
            checked += 1;
        }
    }
    assert!(checked > 10);
}

#[test]
fn a_figure_that_starts_part_way_through_has_a_control_for_time() {
    for directive in Directive::all().iter().filter(|directive| !directive.option("step").is_empty()) {
        assert!(directive.option("controls").contains("step"), "{}", directive.option("name"));
    }
}

#[test]
fn readouts_hold_at_the_extremes() {
    for (name, changes, expected) in [
        ("who_copies", "box_rows=272", "bytes=34,816; instructions=2,176; rule=none"),
        ("who_copies", "copier=tma; box_rows=272", "bytes=0; instructions=0; busy=0; rule=box sides"),
        ("who_copies", "box_rows=2000", "rule=box bytes"),
        ("tensor_map_rules", "box_rows=1000", "rule=box sides"),
        ("tensor_map_rules", "box_columns=1000", "rule=box sides"),
        ("barrier_bugs", "script=wait 0, arrive, expect 8192", "outcome=reads too soon"),
        ("barrier_bugs", "script=expect 8192, arrive, wait 1", "outcome=reads too soon"),
        ("barrier_bugs", "script=expect 8192, arrive, wait 1, wait 0, land 8192", "outcome=reads too soon"),
        ("barrier_bugs", "script=expect 4096, arrive, land 4096, land 4096, wait 0", "outcome=miscounts"),
        ("barrier_bugs", "script=,Wait 0,expect 8,192,arrive,land 8,192", "outcome=ready"),
        (
            "barrier_bugs",
            "script=wait 0, expect 64, arrive, land 64, expect 64, wait 1, arrive, land 64",
            "outcome=ready",
        ),
        ("register_trade", "consumers=3; producer_registers=168", "launch_registers=128; kept_registers=128"),
        ("register_trade", "consumers=1", "launch_registers=255; consumer_registers=255"),
        ("float_stall", "value=0.00002", "stored=≈2.00271606e−5"),
        ("float_stall", "format=fp32; value=0.99999999", "stored=1"),
        ("float_stall", "format=fp32; value=1e-5", "stored=≈9.99999975e−6"),
        ("float_byte", "value=0X7E", "stored=448"),
        ("float_stall", "value=1,000", "stored=1,000"),
        ("float_byte", "value=1,5", "stored=1.5"),
        ("float_byte", "value=-3/4", "stored=−0.75"),
        ("float_byte", "value=−2^-2", "stored=−0.25"),
        ("quant_own", "values=1,024, 512", "dequantized=1,024"),
        ("quant_own", "values=1,024", "dequantized=1,024"),
        ("quant_own", "values=128,256", "dequantized=128"),
        ("quant_own", "values=−6 1", "dequantized=−6"),
    ] {
        let figure = Directive::named(name).draw(changes, Room::Wide).unwrap();
        for (readout, value) in expected.split("; ").filter_map(|pair| pair.split_once('=')) {
            let found = figure.get(readout).unwrap().display();
            assert_eq!(found.split("; ").next(), Some(value), "{name} {changes}: {readout}");
        }
    }
}

#[test]
fn drawings_keep_their_words_at_the_extremes() {
    let tile = "Sw<3,4,3> o smem_ptr[16b](unset) o ((_8,_16),(_64,_1),(_1,_3)):((_64,_512),(_1,_0),(_0,_8192))";
    for (name, changes, wanted) in [
        ("who_copies", "box_rows=8", "64 of 128 threads"),
        ("who_copies", "copier=tma; box_rows=272", "No copy is made"),
        ("over_the_edge", "x=-48; y=-48", "256 values, and 3,840 zeros"),
        ("tensor_map_rules", "box_rows=1048576; box_columns=1048576", "from 1 to 256"),
        ("swizzle_traps", "row_bytes=256; offset=896", "7,15"),
        ("barrier_bugs", "script=expect 1048575, land 1048575, land 1048575", "−1,048,575"),
        ("register_trade", "consumers=3; producer_registers=168", "only 128 to keep"),
        ("float_fit", "", "0.00002"),
        ("float_ranges", "value=1e30", "1e30 →"),
        ("float_ranges", "value=-1.2345e-30", "← 1.23e−30"),
        ("float_byte", "value=1e9", "your number is further on"),
        ("quant_own", "", "5 values and 27 zeros in 17 bytes"),
        ("quant_own", "format=nvfp4", "5 values and 11 zeros in 9 bytes"),
        ("quant_own", "values=0.001, -0.005", "axis × 0.001"),
        ("quant_own", "values=1e30, -5e29", "axis × 1e30"),
        ("quant_own", "values=0", "1 value and 31 zeros"),
        ("quant_model", "billions=0.5", "0.25 0.27 0.28"),
        ("tmem_room", "n=256; accumulators=4", "they do not fit"),
        ("sm_pair", "n=16; sms=2", "half of B"),
        ("sm_pair", "n=16", "rows 128–255"),
        ("lay_warp", "row=31", "1023"),
        ("lay_first", "expr=(1000,1000):(1000,1); row=999; column=999", "999999"),
        ("lay_swizzle", &format!("expr={tile}"), "(0,8192))"),
    ] {
        for room in ROOMS {
            let figure = Directive::named(name).draw(changes, room).unwrap();
            let words = labels(&figure).join(" ");
            assert!(words.contains(wanted), "{name} {changes} {room:?}: {words}");
            assert_eq!(figure.flaws(), [""; 0], "{name} {changes} {room:?}");
        }
    }
}

#[test]
fn ordinary_loads_are_not_given_more_registers_than_a_thread_has() {
    let figure = crate::draw("pipeline", "view=path; tile=64; stages=8").unwrap();
    assert!(labels(&figure).contains(&"512 registers are needed, but a thread has only 255".into()));
}

#[test]
fn the_zoo_names_every_format() {
    let zoo = Directive::named("quant_zoo");
    for changes in zoo.combinations(ends) {
        for room in ROOMS {
            let words = labels(&zoo.draw(&changes, room).unwrap()).join(" ").to_lowercase();
            for format in ends(zoo.param("format").unwrap()) {
                assert!(words.contains(&format!(" {format}")), "{changes} {room:?}: no {format}");
            }
        }
    }
}

#[test]
fn the_layouts_that_the_text_offers_are_drawn_whole() {
    let mut directives = Directive::all();
    directives.retain(|directive| directive.widget.name == "layout" && directive.option("view") != "warp");
    for directive in directives {
        let (name, mut offered) = (directive.option("name"), directive.presets());
        offered.push(if name == "lay_first" { "expr=(8,4):(1,8)" } else { directive.option("solution") });
        for changes in offered {
            for room in ROOMS {
                let words = labels(&directive.draw(changes, room).unwrap()).join(" ");
                assert!(!words.contains("part"), "{name} {changes} {room:?}");
            }
        }
    }
}

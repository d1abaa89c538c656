//! The flow, and the division of rectangles.

use warpbook_kit::{Canvas, Rect, Room, Scale, Tone};

#[test]
fn the_flow_stacks_things_without_flaws_in_both_rooms() {
    for room in [Room::Wide, Room::Narrow] {
        let mut canvas = Canvas::new(room);
        canvas.heading("Reads");
        canvas.aside("12 of 16");
        assert_eq!(canvas.band(40.0), Rect::new(1.0, 21.0, canvas.width() - 2.0, 40.0));
        canvas.caption(2, Tone::Ink, "A sentence that is long enough to need its second line in the narrow room.");
        let top = canvas.height;
        assert_eq!(canvas.text_line("One line.").extent().mid_y().round(), top + 8.0);
        assert_eq!(canvas.height, top + 16.0);
        canvas.heading("Speed");
        let chart = canvas.chart(100.0, (Scale::linear(0.0, 10.0), "Stride"), (Scale::log(1.0, 1000.0), "GB/s"));
        assert_eq!(canvas.height, chart.frame.bottom() + 40.0);
        let [first, second] = canvas.panes(50.0);
        assert_eq!((first.h, second.h, second.bottom()), (50.0, 50.0, canvas.height));
        assert_eq!((first.y == second.y, first.x == second.x), (canvas.is_wide(), !canvas.is_wide()));
        canvas.add_legend(&[(Tone::Primary, "hit"), (Tone::Hatched, "miss")]);
        assert_eq!(canvas.flaws(), [""; 0]);
    }
}

#[test]
fn a_caption_that_needs_more_lines_is_a_flaw() {
    let mut canvas = Canvas::new(Room::Narrow);
    canvas.caption(1, Tone::Ink, "A sentence that is long enough to need its second line in the narrow room.");
    canvas.gap(50.0);
    assert!(canvas.flaws()[0].starts_with("there is no room for `A sentence"), "{:?}", canvas.flaws());
}

#[test]
fn a_key_used_twice_is_a_flaw() {
    let mut canvas = Canvas::new(Room::Wide);
    for (pane, index) in canvas.panes(20.0).into_iter().zip([3, 3]) {
        canvas.rect(pane, Tone::Idle).key("tile", index);
    }
    assert_eq!(canvas.flaws(), ["two shapes have the key `tile-3`"]);
}

#[test]
fn a_rectangle_divides_with_gaps() {
    let whole = Rect::new(10.0, 20.0, 100.0, 70.0);
    assert_eq!(whole.split_left(30.0, 5.0), (Rect::new(10.0, 20.0, 30.0, 70.0), Rect::new(45.0, 20.0, 65.0, 70.0)));
    assert_eq!(whole.split_top(30.0, 5.0), (Rect::new(10.0, 20.0, 100.0, 30.0), Rect::new(10.0, 55.0, 100.0, 35.0)));
    assert_eq!(whole.rows([1.0, 3.0, 2.0], 5.0).map(|row| (row.y, row.h)), [(20.0, 10.0), (35.0, 30.0), (70.0, 20.0)]);
}

#[test]
fn only_what_is_drawn_secretly_is_secret() {
    let mut canvas = Canvas::new(Room::Wide);
    let frame = canvas.band(20.0);
    canvas.secretly_if(false, |canvas| canvas.paragraph(0.0, 0.0, 99.0, Tone::Ink, "before"));
    canvas.secretly(|canvas| {
        canvas.secretly_if(false, |canvas| canvas.paragraph(0.0, 0.0, 99.0, Tone::Ink, "within"));
        canvas.veil(frame, "veil");
        canvas.text(0.0, 0.0, "still");
    });
    canvas.text(0.0, 0.0, "after");
    let svg = canvas.svg("");
    let secrets = svg.lines().filter(|line| line.contains("secret")).filter_map(|line| line.split(['>', '<']).nth(2));
    assert_eq!(secrets.collect::<Vec<_>>(), ["within", "still"]);
}

#[test]
fn a_horizontal_axis_writes_powers_of_two_in_full() {
    let labels_of = |scale: Scale| {
        let mut canvas = Canvas::new(Room::Wide);
        canvas.axis(&scale.over(40.0, canvas.width() - 40.0), 0.0, "");
        canvas.gap(20.0);
        canvas.svg("An axis.")
    };
    let binary = labels_of(Scale::log(64.0, 65_536.0));
    assert!(binary.contains(">4,096<") && binary.contains(">65,536<"), "{binary}");
    let decimal = labels_of(Scale::log(1.0, 100_000.0));
    assert!(decimal.contains(">1k<") && decimal.contains(">100k<"), "{decimal}");
}

#[test]
fn cells_in_a_batch_have_a_cell_s_corners_and_closed_outlines() {
    let mut canvas = Canvas::new(Room::Wide);
    let [first, second] = [1.04, 21.04].map(|x| Rect::new(x, 2.0, 17.46, 10.0));
    assert_eq!(canvas.batch(Tone::Faint).and_cell(first).and_cell(second).extent(), first.union(&second));
    assert!(canvas.cell_label(first, Tone::Faint, "7").is_none(), "the cell is too low for a label");
    canvas.cell(first, Tone::Faint, "");
    let outline = "h13.5c1.1 0 2 0.9 2 2v6c0 1.1 -0.9 2 -2 2h-13.5c-1.1 0 -2 -0.9 -2 -2v-6c0 -1.1 0.9 -2 2 -2z";
    let svg = canvas.svg("");
    assert!(svg.contains(&format!("d=\"m3 2{outline}m20 0{outline}\"")), "{svg}");
    assert!(svg.contains(r#"rx="2" width="17.5" x="1""#), "{svg}");
}

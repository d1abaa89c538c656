//! The source of `ferry.wasm`. It uses each kind of parameter and readout, and most of the canvas.

use warpbook_kit::model::hardware::gpu::Gpu;
use warpbook_kit::text::count;
use warpbook_kit::{Axis, Canvas, Choices, Expression, Grid, Output, Parameter, Refusal, Scale, Step, Text, Tone};
use warpbook_kit::{Value, Widget, choices, export, parameters, readouts, widget};

const MOST_CARS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Bank {
    North,
    South,
}

const BANKS: Choices<Bank> = choices![Bank::North => "north", Bank::South => "south"];

parameters! {
    struct Inputs {
        cars: usize = Parameter::int("Cars", 1, MOST_CARS as i64, "14").help("The cars that wait."),
        deck: usize = Parameter::choice("Deck", choices![2: "Two cars", 4, 6], "4").help("The cars that fit."),
        minutes: f64 = Parameter::real("Crossing", 1.0, 100.0, "7.5").log().unit("min").help("One way."),
        from: Bank = Parameter::choice("From", BANKS, "north").authored().help("Where the cars wait."),
        r#return: bool = Parameter::switch("Come home", false).help("Whether the last trip is a round one."),
        fare: Expression = Parameter::expression("Fare", "10 - trip").help("For each car, in `trip`."),
        tolls: Text = Parameter::text("Tolls", "1, 2").help("Up to three, for each trip."),
        step: Step = Parameter::step("Trip", 2.0),
    }
}

readouts! {
    struct Report {
        trips: usize = Output::number("Trips"),
        full: f64 = Output::number("Deck in use").share(),
        time: f64 = Output::number("Time").unit("min"),
        even: bool = Output::yes_no("Every trip is full"),
        ends: Bank = Output::choice("The ferry ends", BANKS).quiet(),
        waiting: Option<u32> = Output::optional("Still waiting").quiet(),
        takings: Vec<f64> = Output::list("Takings").quiet(),
    }
}

pub static FERRY: Widget = widget!("ferry", "How many trips a ferry needs.", Inputs, Report, draw);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (cars, deck) = (inputs.cars.get(), inputs.deck.get());
    let trips = cars.div_ceil(deck);
    let across = cars.min(inputs.step.up_to(trips as u32) as usize * deck);
    let tolls: f64 = inputs.tolls.numbers(3, 0.0, 99.0)?.iter().sum();
    let mut takings = Vec::new();
    for trip in 0..trips {
        let fare = inputs.fare.at(&[("trip", trip as i64)])?;
        if fare < 0 {
            return Err(inputs.fare.refuse(format!("trip {trip} would pay its cars; raise the fare")));
        }
        takings.push(fare as f64 * deck.min(cars - trip * deck) as f64 - tolls);
    }

    canvas.heading("Waiting, and across");
    canvas.aside(&count(cars as f64, "car"));
    let [near, far] = canvas.panes(60.0).map(|pane| Grid::new(pane, 2, MOST_CARS / 2, 3.0));
    canvas.cells(&near, Tone::Faint, 0..MOST_CARS);
    for car in 0..cars {
        let (place, tone) = if car < across { (far.nth(car), Tone::Primary) } else { (near.nth(car), Tone::Hatched) };
        let trip = car / deck + 1;
        let shape = canvas.cell(place, tone, &trip.to_string()).secret();
        shape.key("car", car).group(trip).tip(&format!("Trip {trip}")).sets(inputs.cars, car + 1);
    }
    canvas.veil(far.frame, "How many trips?");
    canvas.add_legend(&[(Tone::Hatched, "waiting"), (Tone::Primary, "across")]);

    let crossings = (2 * trips - usize::from(!inputs.r#return.get())) as f64;
    let time = crossings * inputs.minutes.get();
    canvas.gap(12.0);
    let chart = canvas.chart(80.0, (Scale::log(1.0, 100.0), "One crossing"), (Scale::log(1.0, 1e4), "In all"));
    canvas.secretly(|canvas| {
        canvas.polyline(&[chart.at(1.0, crossings), chart.at(100.0, 100.0 * crossings)], Tone::Muted).dashed();
        let mark = chart.mark(canvas, (inputs.minutes.get(), time), 5.0, Tone::Hue(3));
        mark.strong().drags(inputs.minutes, Axis::X, &chart.x);
    });

    let is_north = inputs.from.is(Bank::North) == inputs.r#return.get();
    Ok(Report {
        trips,
        full: cars as f64 / (trips * deck) as f64,
        time,
        even: cars == trips * deck,
        ends: if is_north { Bank::North } else { Bank::South },
        waiting: (across < cars).then_some((cars - across) as u32),
        takings,
        description: format!("{} take {}.", count(cars as f64, "car"), count(trips as f64, "trip")),
    })
}

parameters! {
    struct CargoInputs {
        gpu: &'static Gpu = Parameter::gpu(),
    }
}

readouts! {
    struct CargoReport {
        card: &'static str = Output::text("Card"),
        weight: Value = Output::value("Weight"),
    }
}

pub static CARGO: Widget = widget!("cargo", "What a load of GPUs weighs.", CargoInputs, CargoReport, weigh)
    .takes_data("A column `kg`, with a row for each box.");

fn weigh(inputs: &CargoInputs, canvas: &mut Canvas) -> Result<CargoReport, Refusal> {
    let weight = match inputs.table() {
        Some(table) => Value::Number(table.numbers("kg")?.iter().sum()),
        None => Value::Text("unknown".into()),
    };
    let description = format!("The weight is {}.", weight.display());
    canvas.caption(1, Tone::Ink, &description);
    Ok(CargoReport { card: inputs.gpu.get().id, weight, description })
}

export!(FERRY, CARGO);

//! Pathfinding: across large levels, and for a pack of chasers.

use serde_json::Value;

use crate::run::{Run, tick_cost};

/// The scenes send the player off at this tick.
const SENT_AT: usize = 31;

fn scene(name: &str) -> String {
    format!("local SCENE = '{name}'\n{}", include_str!("ways.lua"))
}

fn speed(line: &Value) -> f64 {
    let parts = line["player"]["velocity"].as_array().unwrap();
    parts.iter().map(|part| part.as_f64().unwrap().abs()).sum()
}

/// Every run does the same work in each tick, so the least of several is that tick without the machine's noise.
fn least_costs(runs: &[Run]) -> Vec<f64> {
    let least = |tick: usize| {
        let costs = runs.iter().map(|run| tick_cost(&run.lines[tick]));
        costs.fold(f64::INFINITY, f64::min)
    };
    (SENT_AT..runs[0].lines.len()).map(least).collect()
}

pub fn all() {
    for name in ["tiles", "maze", "mesh"] {
        let runs = [(); 3].map(|()| Run::of(&scene(name), 6000, &[]));
        let lines = &runs[0].lines[SENT_AT..];
        let start = lines.iter().position(|line| speed(line) > 0.0);
        let end = lines.iter().rposition(|line| speed(line) > 0.0);
        let costs = least_costs(&runs);
        println!(
            "a path across the {name}: sets off after {start:?} ticks and stops after {end:?}, at {}; the longest tick is {:.1} ms",
            lines[lines.len() - 1]["player"]["position"],
            costs.iter().copied().fold(0.0, f64::max)
        );
    }
    let mean = |name| {
        let costs = least_costs(&[(); 3].map(|()| Run::of(&scene(name), 1200, &[])));
        costs.iter().sum::<f64>() / costs.len() as f64
    };
    let [walkers, chasers] = ["walkers", "chasers"].map(mean);
    println!(
        "100 chasers: {chasers:.2} ms a tick, against {walkers:.2} ms for plain walkers ({:.2}x)",
        chasers / walkers
    );
}

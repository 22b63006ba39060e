//! What a reload costs, in time and in memory.

use serde_json::{Value, json};

use super::field;
use super::run::{Run, median, tick_cost};

fn tap(source: &str, tick: u64) -> [Value; 2] {
    [
        json!({"tick": tick, "source": source, "value": 1}),
        json!({"tick": tick + 1, "source": source, "value": 0}),
    ]
}

pub fn reload() {
    let run = Run::saving(&field(10_000, true, ""), 12);
    let is_reload = |line: &Value| line["events"].to_string().contains("\"reload\"");
    let saves = run.lines.iter().filter(|line| is_reload(line));
    let stall = median(&saves.map(tick_cost).collect::<Vec<_>>());
    let tick = median(&run.tick_costs());
    println!(
        "reload: a save of 10,000 {stall:.1} ms, or {:.1} ticks of {tick:.2} ms",
        stall / tick
    );
}

pub fn leaks() {
    let input: Vec<_> = (1..=1700)
        .flat_map(|reload| tap("f6", reload * 3))
        .collect();
    let run = Run::of_mod("playground", 5200, &input, &[]);
    // The first is late enough for the rewind history to be full.
    for (reloads, tick) in [(700, 2101), (1700, 5101)] {
        let stats = &run.lines[tick]["stats"];
        let memory = run.memory().get(tick).copied().unwrap_or(f64::NAN);
        println!(
            "leaks: after {reloads} reloads: peak {memory:.1} MB, Lua {} bytes, {} things, {} entities",
            stats["lua_bytes"], stats["things"], stats["entities"]
        );
    }
}

pub fn ghost() {
    let walk = [json!({"tick": 1, "source": "w", "value": 1})];
    let rewind = [json!({"tick": 410, "source": "scrub", "value": -300})];
    let input: Vec<_> = walk
        .into_iter()
        .chain(tap("p", 400))
        .chain(rewind)
        .chain((0..9).flat_map(|save| tap("f6", 420 + save * 10)))
        .collect();
    let run = Run::of_mod("playground", 520, &input, &["--ghost"]);
    let waits: Vec<_> = (0..9)
        .map(|save| {
            (run.arrivals[425 + save * 10] - run.arrivals[415 + save * 10]).as_secs_f64() * 1e3
        })
        .collect();
    println!(
        "ghost: reloading the playground and playing a 5 s ghost again {:.0} ms",
        median(&waits)
    );
}

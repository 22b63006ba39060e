//! What `state` and `base:sequence` cost, in time and in rewind.

use super::run::Run;
use super::{compare, field};

/// A little more than the longest rewind.
const LONG_RUN: u64 = 2000;

fn records(count: usize, on_tick: &str) -> String {
    format!(
        "state.clock, state.records = 0, {{}}
         for i = 1, {count} do state.records[i] = {{ id = i, name = 'r' .. i, hp = 10, at = vec3(i, 0, 0) }} end
         on('tick', function() {on_tick} end)"
    )
}

/// Each goes out, waits, comes back and waits, and no two neighbours are in step.
fn sequences(count: usize) -> String {
    format!(
        "local sequence = require('base:sequence')
         local side = math.ceil(math.sqrt({count}))
         for i = 0, {count} - 1 do
           local home = vec3(i % side, 0, i // side) * 6
           platform('p' .. i, {{ size = vec3(2, 0.5, 2), position = home, update = sequence({{
             sequence.move_to(home + vec3(2, 0, 0), 1), sequence.wait(0.5 + i % 7 / 10),
             sequence.move_to(home, 1), sequence.wait(0.5), loop = true }}) }})
         end
         player.spawn = vec3(0, 0.3, 0)"
    )
}

/// The seconds that can be rewound at the end of a long run, and its peak megabytes.
fn rewind_and_peak(script: &str) -> (f64, f64) {
    let run = Run::of(script, LONG_RUN, &[]);
    let ticks = run
        .lines
        .last()
        .and_then(|line| line["stats"]["rewind_ticks"].as_f64());
    (ticks.unwrap_or(f64::NAN) / 60.0, run.peak())
}

pub fn state() {
    for (what, on_tick) in [("an empty listener", ""), ("a counter", "state.clock += 1")] {
        let [few, many] = compare([10, 30_000].map(|count| records(count, on_tick)), 600);
        println!(
            "state: unchanged records beside {what}: 10 {few:.4} ms; 30,000 {many:.4} ms ({:.2}x)",
            many / few
        );
    }
    let array = |on_tick: &str| {
        format!(
            "state.cells = table.create(10000, 0) local n = 0 on('tick', function() n += 1 {on_tick} end)"
        )
    };
    let (_, idle) = rewind_and_peak(&array(""));
    let (seconds, peak) = rewind_and_peak(&array("state.cells[n * 37 % 10000 + 1] = n"));
    println!(
        "state: one write a tick to an array of 10,000: {seconds:.1} s of rewind, peak {peak:.1} MB, against {idle:.1} MB with none ({:.2}x)",
        peak / idle
    );
}

pub fn sequence() {
    let [poses, steps] = compare([field(10_000, true, ""), sequences(10_000)], 400);
    let (seconds, peak) = rewind_and_peak(&sequences(10_000));
    println!(
        "sequence: 10,000 {steps:.2} ms, against {poses:.2} ms for pose functions ({:.1}x); {seconds:.1} s of rewind, peak {peak:.0} MB",
        steps / poses
    );
}

//! What the history costs: to keep, to rewind through, and in memory.

use serde_json::json;

use super::run::{Run, mean, median, percentile, tick_cost};
use super::{field, on_motion};

/// A little more than the longest rewind.
const PLAYED: usize = 1900;
const REWOUND: usize = 1800;

pub fn history() {
    for (what, script) in [
        ("10,000 platforms", field(10_000, true, "")),
        ("1,000 walkers", on_motion(1_000, true)),
    ] {
        let rewind = [json!({"tick": PLAYED + 1, "source": "r", "value": 1})];
        let run = Run::with_input(&script, (PLAYED + REWOUND) as u64, &rewind, &[]);
        let costs: Vec<_> = run.lines.iter().map(tick_cost).collect();
        let (played, rewound) = (&costs[100..=PLAYED], &costs[PLAYED + 1..]);
        // Few ticks take a snapshot or follow one, so the median tick does no work for the history.
        let ordinary = median(played);
        let kept = run.lines[PLAYED]["stats"]["rewind_ticks"].as_f64();
        println!(
            "history, {what}: ordinary tick {ordinary:.2} ms; mean {:.2}x; 99th percentile {:.1}x; \
             rewinding, median {:.1}x and 99th percentile {:.1}x; {:.1} s kept in {:.0} MB, and {:.0} MB while rewinding",
            mean(played) / ordinary,
            percentile(played, 0.99) / ordinary,
            median(rewound) / ordinary,
            percentile(rewound, 0.99) / ordinary,
            kept.unwrap_or(f64::NAN) / 60.0,
            run.memory()[PLAYED] - run.memory()[20],
            run.peak() - run.memory()[20],
        );
    }
}

pub fn saved() {
    let [saved, state] = ["world.saved", "state"].map(|table| {
        let script = format!(
            "local t = {table} t.seen = {{}} for i = 1, 50000 do t.seen['k' .. i] = i end
             on('tick', function(dt) t.played = (t.played or 0) + dt end)"
        );
        Run::of(&script, 600, &[]).tick_costs()
    });
    println!(
        "saved: one write a tick beside 50,000 keys: median {:.4} ms, mean {:.3} ms, longest {:.1} ms; in `state`, {:.4} and {:.3} ms",
        median(&saved),
        mean(&saved),
        percentile(&saved, 1.0),
        median(&state),
        mean(&state),
    );
}

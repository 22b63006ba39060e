//! What props cost: beside a mesh that changes scale, and asleep.

use serde_json::json;

use super::run::{Run, median, tick_cost};
use super::{in_turn, medians};

/// A square of `CELLS` by `CELLS` that is `WIDTH` metres wide, with two triangles to a cell and a crate on it.
const SCALING_MESH: &str = "local vertices, triangles = {}, {}
for z = 0, CELLS do for x = 0, CELLS do
  table.insert(vertices, vec3(x / CELLS - 0.5, 0, z / CELLS - 0.5) * WIDTH)
end end
for z = 0, CELLS - 1 do for x = 1, CELLS do
  local i = z * (CELLS + 1) + x
  for _, corner in { i, i + 1, i + CELLS + 1, i + 1, i + CELLS + 2, i + CELLS + 1 } do
    table.insert(triangles, corner)
  end
end end
platform({ shape = { vertices = vertices, triangles = triangles },
  scale = function(t) return 1 + 0.1 * math.sin(t) end })
prop({ position = vec3(5, 0.5, 3) })";

/// With `AWAKE` the floor is a slow belt, on which no prop sleeps.
const SPREAD_PROPS: &str = "platform({ size = vec3(400, 1, 400), position = vec3(0, -0.5, 0),
  conveyor = vec3(AWAKE and 0.1 or 0, 0, 0) })
for i = 0, 999 do prop({ position = vec3(5 + i % 32 * 3, 0.5, 5 + i // 32 * 3) }) end";

const TICKS: usize = 300;

/// For each script, the median tick of the second half of some play, and of rewinding it.
fn play_and_rewind(scripts: [String; 2]) -> [[f64; 2]; 2] {
    let rewind = [json!({"tick": TICKS + 1, "source": "r", "value": 1})];
    let measure = |script: &String| {
        let file = tempfile::Builder::new()
            .suffix(".lua")
            .prefix("m")
            .tempfile()
            .unwrap();
        std::fs::write(&file, script).unwrap();
        let run = Run::of_mod(file.path(), (TICKS + TICKS / 2) as u64, &rewind, &[]);
        let costs: Vec<_> = run.lines.iter().map(tick_cost).collect();
        [&costs[TICKS / 2..TICKS], &costs[TICKS + 1..]].map(median)
    };
    let rounds = in_turn(&scripts, measure);
    let [playing, rewinding] = [0, 1].map(|part| medians(&rounds, |costs| costs[part]));
    [0, 1].map(|script| [playing[script], rewinding[script]])
}

pub fn scaling_mesh() {
    let mesh = |cells, width| format!("local CELLS, WIDTH = {cells}, {width}\n{SCALING_MESH}");
    for (how, width) in [("wider", 316), ("finer", 100)] {
        let [small, large] = play_and_rewind([mesh(100, 100), mesh(316, width)]);
        for (part, what) in ["playing", "rewinding"].into_iter().enumerate() {
            println!(
                "mesh: {what} with a prop on a scaling mesh: 20,000 triangles {:.3} ms; 200,000, {how}, {:.3} ms ({:.2}x)",
                small[part],
                large[part],
                large[part] / small[part]
            );
        }
    }
}

pub fn sleeping() {
    let scripts = [true, false].map(|awake| format!("local AWAKE = {awake}\n{SPREAD_PROPS}"));
    let [[awake, _], [asleep, _]] = play_and_rewind(scripts);
    println!(
        "sleep: 1,000 props awake {awake:.2} ms; asleep {asleep:.3} ms ({:.1}x less)",
        awake / asleep
    );
}

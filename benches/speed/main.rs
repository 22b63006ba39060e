//! The figures in docs/performance.md. Run `cargo bench --profile dev`, which measures the build that
//! `cargo run` makes. Words after `--` choose among the parts.

mod drift;
mod props;
mod run;
mod solve;
mod state;
mod ways;
mod window;

use serde_json::json;

use self::run::{Run, median, percentile};

const FIELD: &str = include_str!("field.lua");
const LIBRARY: &str = include_str!("library.lua");
const CASTS: &str = "on('tick', function()
  for i = 1, 200 do
    local from = vec3((i * 37 + world.time * 60) % 600, 3, i * 53 % 600)
    world.cast(from, from + vec3(8, -6, 5))
  end
end)";
const GARBAGE: &str = "on('tick', function()
  for i = 1, 2000 do last = { i, tostring(i + world.time), function() return i end } end
end)";

fn field(count: usize, is_moving: bool, more: &str) -> String {
    format!("local COUNT, MOVING = {count}, {is_moving}\n{FIELD}\n{more}")
}

/// The median tick of each script. They are run in turn, five times, so that a busy moment hits all alike.
fn compare<const N: usize>(scripts: [String; N], ticks: u64) -> [f64; N] {
    let rounds: Vec<_> = (0..5)
        .map(|_| {
            scripts
                .each_ref()
                .map(|script| median(&Run::of(script, ticks, &[]).tick_costs()))
        })
        .collect();
    std::array::from_fn(|which| {
        median(&rounds.iter().map(|round| round[which]).collect::<Vec<_>>())
    })
}

fn moving() {
    let [small, medium, large] = compare(
        [1_000, 10_000, 100_000].map(|count| field(count, true, "")),
        200,
    );
    let peak = Run::of(&field(100_000, true, ""), 200, &[])
        .memory()
        .last()
        .copied()
        .unwrap_or(f64::NAN);
    println!(
        "moving platforms: 1,000 {small:.3} ms; 10,000 {medium:.2} ms; 100,000 {large:.1} ms ({:.1}x), peak {peak:.0} MB",
        large / medium
    );
}

/// Godot 3's median tick on the same scene, if Debian's `godot3-server` is installed.
fn godot_tick(count: usize) -> Option<f64> {
    let project = tempfile::tempdir().ok()?;
    std::fs::write(project.path().join("project.godot"), "config_version=4\n").ok()?;
    std::fs::write(project.path().join("field.gd"), include_str!("field.gd")).ok()?;
    let mut godot = std::process::Command::new("godot3-server");
    godot
        .args(["--fixed-fps", "60", "-s", "field.gd"])
        .current_dir(&project)
        .env("COUNT", count.to_string());
    let costs: Vec<f64> = String::from_utf8(godot.output().ok()?.stdout)
        .ok()?
        .lines()
        .filter_map(|line| line.parse().ok())
        .collect();
    (!costs.is_empty()).then(|| median(&costs))
}

fn godot() {
    for count in [1_000, 10_000] {
        let pair = |_| {
            Some([
                godot_tick(count)?,
                median(&Run::of(&field(count, true, ""), 200, &[]).tick_costs()),
            ])
        };
        let Some(pairs) = (0..5).map(pair).collect::<Option<Vec<_>>>() else {
            return println!("godot3-server is not installed");
        };
        let [theirs, ours] =
            [0, 1].map(|side| median(&pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>()));
        println!(
            "{count} platforms: {ours:.2} ms, against {theirs:.2} ms in Godot 3 ({:.1}x less)",
            theirs / ours
        );
    }
}

fn still() {
    let [few, many] = compare([100, 100_000].map(|count| field(count, false, "")), 600);
    println!(
        "still platforms: 100 {few:.4} ms; 100,000 {many:.4} ms ({:.2}x)",
        many / few
    );
}

fn library() {
    let scenes = [(10_000, false), (200_000, false), (1_000, true)];
    let script = |(count, walkers)| format!("local COUNT, WALKERS = {count}, {walkers}\n{LIBRARY}");
    let [few, many, walkers] = compare(scenes.map(script), 200);
    println!(
        "on base:motion: 10,000 {few:.3} ms; 200,000 {many:.3} ms; 1,000 with walkers {walkers:.2} ms"
    );
}

fn casts() {
    let [without, with] = compare(["", CASTS].map(|more| field(10_000, true, more)), 200);
    println!(
        "10,000 and 200 casts: {with:.2} ms, against {without:.2} ms ({:.2}x)",
        with / without
    );
}

fn garbage() {
    for (what, more) in [("no garbage", ""), ("6,000 objects a tick", GARBAGE)] {
        let costs = Run::of(&field(10_000, true, more), 3000, &[]).tick_costs();
        let (middle, high) = (median(&costs), percentile(&costs, 0.99));
        println!(
            "10,000 and {what}: median {middle:.2} ms, 99th percentile {high:.2} ms ({:.2}x)",
            high / middle
        );
    }
}

fn tap(source: &str, tick: u64) -> [serde_json::Value; 2] {
    [
        json!({"tick": tick, "source": source, "value": 1}),
        json!({"tick": tick + 1, "source": source, "value": 0}),
    ]
}

fn reload() {
    let run = Run::saving(&field(10_000, true, ""), 12);
    let stalls: Vec<_> = run
        .lines
        .iter()
        .filter(|line| line["events"].to_string().contains("\"reload\""))
        .map(run::tick_cost)
        .collect();
    let (stall, tick) = (median(&stalls), median(&run.tick_costs()));
    println!(
        "saving the 10,000: its tick takes {stall:.1} ms, or {:.1} ticks of {tick:.2} ms",
        stall / tick
    );
}

fn leaks() {
    let input: Vec<_> = (1..=1700)
        .flat_map(|reload| tap("f6", reload * 3))
        .collect();
    let run = Run::of_mod("playground", 5200, &input, &[]);
    // The first is late enough for the rewind history to be full.
    for (reloads, tick) in [(700, 2101), (1700, 5101)] {
        let stats = &run.lines[tick]["stats"];
        let memory = run.memory().get(tick).copied().unwrap_or(f64::NAN);
        println!(
            "after {reloads} reloads: peak {memory:.1} MB, Lua {} bytes, {} things, {} entities",
            stats["lua_bytes"], stats["things"], stats["entities"]
        );
    }
}

fn ghost() {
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
        "reloading the playground and redrawing a 5 s ghost: {:.0} ms",
        median(&waits)
    );
}

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let parts: [(&str, fn()); 17] = [
        ("godot", godot),
        ("moving", moving),
        ("still", still),
        ("library", library),
        ("casts", casts),
        ("garbage", garbage),
        ("reload", reload),
        ("leaks", leaks),
        ("state", state::state),
        ("sequence", state::sequence),
        ("mesh", props::scaling_mesh),
        ("sleep", props::sleeping),
        ("ghost", ghost),
        ("drift", drift::all),
        ("window", window::window),
        ("solve", solve::solve),
        ("ways", ways::all),
    ];
    for (_, part) in parts
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        part();
    }
}

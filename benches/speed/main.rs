//! The figures in docs/performance.md. Run `cargo bench --profile dev`, which measures the build that
//! `cargo run` makes. Words after `--` choose among the parts.

mod drift;
mod editing;
mod godot;
mod history;
mod props;
mod reloading;
mod run;
mod solve;
mod state;
mod ways;
mod window;

use std::time::Instant;

use self::run::{Run, median, percentile};

const ROUNDS: usize = 5;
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

fn on_motion(count: usize, has_walkers: bool) -> String {
    format!("local COUNT, WALKERS = {count}, {has_walkers}\n{LIBRARY}")
}

/// Measures the scenes in turn, several times, so that a busy moment hits all alike.
fn in_turn<S, T, const N: usize>(scenes: &[S; N], measure: impl Fn(&S) -> T) -> Vec<[T; N]> {
    let round = |_| scenes.each_ref().map(&measure);
    (0..ROUNDS).map(round).collect()
}

/// For each scene, the median of a figure over the rounds.
fn medians<T, const N: usize>(rounds: &[[T; N]], figure: impl Fn(&T) -> f64) -> [f64; N] {
    std::array::from_fn(|scene| {
        let figures = rounds.iter().map(|round| figure(&round[scene]));
        median(&figures.collect::<Vec<_>>())
    })
}

/// The median tick of each script.
fn compare<const N: usize>(scripts: [String; N], ticks: u64) -> [f64; N] {
    let rounds = in_turn(&scripts, |script| Run::of(script, ticks, &[]));
    medians(&rounds, |run| median(&run.tick_costs()))
}

fn moving() {
    let scripts = [1_000, 10_000, 100_000].map(|count| field(count, true, ""));
    let [small, medium, large] = compare(scripts, 100);
    println!(
        "moving: 1,000 {small:.3} ms; 10,000 {medium:.2} ms; 100,000 {large:.1} ms ({:.1}x)",
        large / medium
    );
}

fn still() {
    let [few, many] = compare([100, 100_000].map(|count| field(count, false, "")), 600);
    println!(
        "still: 100 {few:.4} ms; 100,000 {many:.4} ms ({:.2}x)",
        many / few
    );
}

fn library() {
    let scripts = [10_000, 200_000].map(|count| on_motion(count, false));
    let rounds = in_turn(&scripts, |script| Run::of(script, 200, &[]));
    let [few, many] = medians(&rounds, |run| median(&run.tick_costs()));
    println!(
        "library: 10,000 {few:.4} ms; 200,000 {many:.4} ms ({:.2}x)",
        many / few
    );
    let [few, many] = medians(&rounds, Run::seconds_to_start);
    println!(
        "library: starting 10,000 {few:.2} s; 200,000 {many:.2} s ({:.1}x)",
        many / few
    );
}

/// Each peak is also given less that of a level of one platform.
fn memory() {
    type Scene = fn(usize) -> String;
    let scenes: [(&str, Scene); 3] = [
        ("still", |count| field(count, false, "")),
        ("own functions", |count| field(count, true, "")),
        ("base:motion", |count| on_motion(count, false)),
    ];
    for (name, scene) in scenes {
        let peak = |count| Run::of(&scene(count), 100, &[]).peak();
        let [least, few, many] = [1, 10_000, 100_000].map(peak);
        println!(
            "memory, {name}: one platform {least:.0} MB; 10,000 {few:.0} MB; 100,000 {many:.0} MB ({:.1}x the growth)",
            (many - least) / (few - least)
        );
    }
}

fn casts() {
    let [without, with] = compare(["", CASTS].map(|more| field(10_000, true, more)), 200);
    println!(
        "casts: 10,000 and 200 casts {with:.2} ms, against {without:.2} ms ({:.2}x)",
        with / without
    );
}

fn garbage() {
    for (what, more) in [("no garbage", ""), ("6,000 objects a tick", GARBAGE)] {
        let costs = Run::of(&field(10_000, true, more), 3000, &[]).tick_costs();
        let (middle, high) = (median(&costs), percentile(&costs, 0.99));
        println!(
            "garbage: 10,000 and {what}, median {middle:.2} ms, 99th percentile {high:.2} ms ({:.2}x)",
            high / middle
        );
    }
}

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let parts: [(&str, fn()); 22] = [
        ("godot", godot::all),
        ("moving", moving),
        ("still", still),
        ("library", library),
        ("memory", memory),
        ("casts", casts),
        ("garbage", garbage),
        ("reload", reloading::reload),
        ("leaks", reloading::leaks),
        ("state", state::state),
        ("history", history::history),
        ("saved", history::saved),
        ("sequence", state::sequence),
        ("mesh", props::scaling_mesh),
        ("sleep", props::sleeping),
        ("ghost", reloading::ghost),
        ("editing", editing::editing),
        ("drift", drift::all),
        ("window", window::window),
        ("staging", window::staging),
        ("solve", solve::solve),
        ("ways", ways::all),
    ];
    for word in &wanted {
        let names = parts.map(|(name, _)| name);
        assert!(names.contains(&word.as_str()), "the parts are {names:?}");
    }
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            let started = Instant::now();
            part();
            eprintln!("({name} took {:.0} s)", started.elapsed().as_secs_f64());
        }
    }
}

//! `teacup solve`'s time to an answer, beside random play from the start.

use std::process::Command;

use super::run::median;

const SEEDS: u64 = 5;
/// Random play is given this long for each seed.
const BASELINE_SECONDS: &str = "10";

/// The control: a course short enough that random play does finish it.
const ONE_JUMP: &str = "world.kill_height = -6
platform('start', { size = vec3(6, 1, 6), position = vec3(0, -0.5, 0) })
platform('goal', { size = vec3(3, 1, 3), position = vec3(0, -0.5, -8) })";

struct Search {
    is_solved: bool,
    seconds: f64,
    processor_seconds: f64,
    ticks: f64,
}

fn search(arguments: &[&str], seed: u64) -> Search {
    let output = Command::new(env!("CARGO_BIN_EXE_teacup"))
        .arg("solve")
        .args(arguments)
        .args(["--seed", &seed.to_string()])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let (_, effort) = said.split_once("searched ").unwrap_or_default();
    let mut numbers = effort.split([' ', '(']).flat_map(str::parse::<f64>);
    let mut next = || numbers.next().unwrap_or_else(|| panic!("{said}"));
    Search {
        is_solved: output.status.success(),
        ticks: next(),
        seconds: next(),
        processor_seconds: next(),
    }
}

fn summary(searches: &[Search]) -> String {
    let typical = |figure: fn(&Search) -> f64| median(&Vec::from_iter(searches.iter().map(figure)));
    format!(
        "{} of {SEEDS} solved; {:.0} ticks in {:.1} s, {:.1} s of processor time, {:.0} ticks in each",
        searches.iter().filter(|search| search.is_solved).count(),
        typical(|search| search.ticks),
        typical(|search| search.seconds),
        typical(|search| search.processor_seconds),
        typical(|search| search.ticks / search.processor_seconds),
    )
}

pub fn solve() {
    let folder = tempfile::tempdir().unwrap();
    let one_jump = folder.path().join("one_jump.lua");
    std::fs::write(&one_jump, ONE_JUMP).unwrap();
    let levels = [
        ("one jump", [one_jump.to_str().unwrap(), "--reach", "goal"]),
        ("obby", ["obby", "--reach", "finish"]),
        ("planets", ["planets", "--prints", "Every world visited"]),
        ("monument", ["monument", "--prints", "solved"]),
    ];
    for (name, goal) in levels {
        let searches = |flags: &[&str]| {
            let arguments = [&goal, flags].concat();
            summary(&Vec::from_iter(
                (0..SEEDS).map(|seed| search(&arguments, seed)),
            ))
        };
        println!("solve {name}: {}", searches(&["--seconds", "120"]));
        let baseline = searches(&["--random-play", "--seconds", BASELINE_SECONDS]);
        println!("random play of {name}: {baseline}");
    }
}

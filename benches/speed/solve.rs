//! `teacup solve`'s time to an answer, beside random play from the start.

use std::process::Command;
use std::time::Instant;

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
    ticks: f64,
}

fn search(arguments: &[&str], seed: u64) -> Search {
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_teacup"))
        .arg("solve")
        .args(arguments)
        .args(["--seed", &seed.to_string()])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let ticks = said
        .split_once("searched ")
        .and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    Search {
        is_solved: output.status.success(),
        seconds: started.elapsed().as_secs_f64(),
        ticks: ticks.unwrap_or_else(|| panic!("{said}")),
    }
}

fn summary(searches: &[Search]) -> String {
    let solved = searches.iter().filter(|search| search.is_solved);
    let seconds: Vec<_> = solved.map(|search| search.seconds).collect();
    let rates: Vec<_> = searches
        .iter()
        .map(|search| search.ticks / search.seconds)
        .collect();
    let times = match seconds.iter().copied().reduce(f64::max) {
        Some(slowest) => format!(" in {:.1} s (slowest {slowest:.1} s)", median(&seconds)),
        None => String::new(),
    };
    format!(
        "{} of {SEEDS}{times}, {:.0} ticks a second",
        seconds.len(),
        median(&rates)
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

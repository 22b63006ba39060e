//! `teacup solve`, with all its threads, and its answers played by `teacup sim`.

use super::*;

const ISLANDS: &str = "world.kill_height = -6
platform('start', { size = vec3(6, 1, 6), position = vec3(0, -0.5, 0) })
platform('near', { size = vec3(3, 1, 3), position = vec3(0, -0.5, -8), on_enter = function() print('near') end })
platform('next', { size = vec3(3, 1, 3), position = vec3(6, -0.5, -8), on_enter = function() print('next') end })
platform('far', { size = vec3(3, 1, 3), position = vec3(0, -0.5, -40) })
";

fn kinds_and_prints(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let events = scratch.run(arguments).expect(0, "").events();
    let word = |event: &Value| {
        event
            .get("text")
            .unwrap_or(&event["kind"])
            .as_str()
            .unwrap()
            .to_owned()
    };
    events.iter().map(word).collect()
}

#[test]
fn an_answer_replays_and_a_second_stage_goes_on_from_it() {
    let scratch = Scratch::new();
    scratch.write("m.lua", ISLANDS);
    let first = scratch
        .run("solve m.lua --reach m:near")
        .expect(0, "solved");
    scratch.write("first.jsonl", &first.out);
    scratch
        .run("solve m.lua --prints next --input first.jsonl -o second.jsonl")
        .expect(0, "solved");
    assert!(
        scratch
            .read("second.jsonl")
            .starts_with(first.out.as_bytes())
    );
    let mut words = kinds_and_prints(
        &scratch,
        "sim m.lua --brief --ticks 1200 --input second.jsonl",
    );
    words.retain(|word| word != "jump" && word != "land");
    assert_eq!(words.first().unwrap(), "near");
    assert_eq!(words.last().unwrap(), "next");
    assert!(!words.contains(&"respawn".into()));
}

#[test]
fn a_failure_writes_no_answer_and_tells_how_near_it_came() {
    let scratch = Scratch::new();
    scratch.write("m.lua", ISLANDS);
    let outcome = scratch.run("solve m.lua --reach far --seconds 2 -o way.jsonl --best best.jsonl");
    let outcome = outcome
        .expect(1, "m from \"far\"")
        .expect(1, "never stood on");
    assert!(outcome.said.contains("\"m:far\"") && outcome.out.is_empty());
    assert!(!scratch.path("way.jsonl").exists());
    scratch
        .run("sim m.lua --brief --input best.jsonl")
        .expect(0, "");
}

#[test]
fn an_error_is_reported_with_a_command_that_shows_it() {
    let scratch = Scratch::new();
    scratch.write(
        "levels/m.lua",
        ISLANDS.replace("print('near')", "error('trapped')"),
    );
    let outcome = scratch
        .run("solve m --mods levels --reach far -o way.jsonl --best bad.jsonl")
        .expect(1, "m.lua:3");
    let (_, command) = outcome.said.rsplit_once("  teacup ").unwrap();
    scratch.run(command).expect(1, "trapped");
    assert!(!scratch.path("way.jsonl").exists());
}

#[test]
fn a_wrong_call_is_refused_before_any_search() {
    let scratch = Scratch::new();
    scratch.write("m.lua", ISLANDS);
    for (flags, words) in [
        ("", "--reach"),
        ("--reach near --prints near", "cannot be used with"),
        ("--reach naer", "\"near\""),
        ("--reach near --seconds nan", "seconds"),
        ("--reach near --action rewind", "rewind"),
        ("--reach near -o m.lua", "cannot write"),
    ] {
        scratch
            .run(&format!("solve m.lua {flags}"))
            .expect(2, words);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_stops_the_search_and_still_writes_the_nearest_attempt() {
    let scratch = Scratch::new();
    scratch.write("m.lua", ISLANDS);
    let arguments = "solve m.lua --reach far --seconds 600 --threads 2 --best best.jsonl";
    let mut command = scratch.command(arguments.split(' '));
    let child = command.stderr(Stdio::piped()).spawn().unwrap();
    // The search has begun once its threads are there.
    let threads = format!("/proc/{}/task", child.id());
    let is_searching = |task: std::fs::DirEntry| {
        std::fs::read_to_string(task.path().join("comm")).is_ok_and(|name| name.trim() == "search")
    };
    while !std::fs::read_dir(&threads)
        .unwrap()
        .flatten()
        .any(is_searching)
    {
        std::thread::sleep(Duration::from_millis(10));
    }
    let signal = format!("kill -INT {}", child.id());
    Command::new("sh").args(["-c", &signal]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains("stopped"));
    scratch
        .run("sim m.lua --brief --input best.jsonl")
        .expect(0, "");
}

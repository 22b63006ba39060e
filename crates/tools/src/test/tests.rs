use teacup_mods::{Extent, SearchPath};

use super::*;

const LEVEL: &str = "platform('floor', { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) })
    platform('coin', { position = vec3(0, 1, -6), solid = false, on_enter = function(self) world.saved.best = 1 self:remove() end })
    panel('go', { text = 'Go', on_click = function() state.went = true end })
    on('m:crash', function() error('oops') end)";

/// What is wrong with each test of a file, or "ok".
fn verdicts(tests: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("m");
    let lines: Vec<_> = tests
        .iter()
        .map(|test| format!("test('t', {test})"))
        .collect();
    let file = format!("local test = require('base:test') {}", lines.join("\n"));
    std::fs::create_dir_all(root.join(FOLDER)).unwrap();
    for (path, text) in [
        ("main.lua", LEVEL),
        ("mod.toml", "levels = ['one', 'two']"),
        ("tests/play.lua", &file),
        (
            "run.jsonl",
            "{\"tick\": 1, \"source\": \"w\", \"value\": 1}\n{\"tick\": 90, \"source\": \"w\", \"value\": 0}",
        ),
    ] {
        std::fs::write(root.join(path), text).unwrap();
    }
    let request = Request::new(SearchPath::default(), &[root]).unwrap();
    let found = find(&request, &request.mods[0].read(Extent::Whole).unwrap());
    let mut verdicts = Vec::new();
    let tell = |_: &Test, outcome: Outcome| {
        verdicts.push(outcome.failure.map_or("ok".into(), |it| it.to_string()))
    };
    run_all(&request, &found, 2, || false, tell).unwrap();
    verdicts
}

#[test]
fn tests_play_the_game_and_each_starts_afresh() {
    let tests = [
        "function() test.hold('move', vec3(0, 1, 0)) test.wait_until(function() return not world.get('coin') end, 3) end",
        "function() test.wait(1) assert(world.get('coin') and not world.saved.best and math.round(world.time * 60) == 60) end",
        "function() test.wait(0.2) test.press('jump') assert(not player.grounded and not input.down('jump')) end",
        "function() test.choose('go') assert(state.went) end",
        "function() test.wait(3) test.replay('run.jsonl') assert(world.saved.best and not input.down('move')) end",
        "{ level = 'two' }, function() assert(world.level == 'two') end",
    ];
    assert_eq!(verdicts(&tests), ["ok"; 6]);
}

#[test]
fn each_failure_names_its_line_and_its_cause() {
    let tests = [
        (
            "function() assert(false, 'too few') end",
            "play.lua:1: too few",
        ),
        (
            "function() test.wait_until(function() end, 1) end",
            "play.lua:2: what it waits for has not happened in 1 s",
        ),
        (
            "function() test.wait(0.1) test.press('jmup') end",
            "play.lua:3: no action \"jmup\"",
        ),
        (
            "function() test.choose('coin') end",
            "play.lua:4: that is no button",
        ),
        (
            "function() test.replay('rnu.jsonl') end",
            "did you mean \"run.jsonl\"",
        ),
        (
            "function() test.wait(0.1) while true do end end",
            "play.lua:6:",
        ),
        (
            "function() world.emit('crash') test.wait(1) end",
            "main.lua:4: oops",
        ),
        (
            "function() world.enter('two') test.wait(1) end",
            "began anew",
        ),
    ];
    let verdicts = verdicts(&tests.map(|(test, _)| test));
    assert_eq!(verdicts.len(), tests.len());
    for (verdict, (_, words)) in verdicts.iter().zip(tests) {
        assert!(verdict.contains(words), "{verdict}");
    }
}

#[test]
fn a_file_that_cannot_run_is_a_failure_and_not_an_absence() {
    for (test, words) in [
        ("function(", "play.lua:1:"),
        ("{ level = 'tow' }, print", "did you mean \"two\""),
    ] {
        let verdicts = verdicts(&[test]);
        assert!(
            verdicts.len() == 1 && verdicts[0].contains(words),
            "{verdicts:?}"
        );
    }
}

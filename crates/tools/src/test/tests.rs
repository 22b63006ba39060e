use std::path::Path;

use teacup_mods::SearchPath;
use teacup_mods::store::Store;
use teacup_sim::input::control::Control;
use teacup_sim::input::devices::Change;

use super::*;

const LEVEL: &str = "platform('floor', { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) })
    platform('coin', { position = vec3(0, 1, -6), solid = false, on_enter = function(self) world.saved.best = 1 self:remove() end })
    panel('go', { text = 'Go', on_click = function() state.went = true end })
    on('m:crash', function() error('oops') end)
    panel('start', { text = 'Start', on_click = function() world.enter('two', { lives = 3 }) end })
    assert(not loaded and not string.mine and require('count').loads == 0)
    loaded, string.mine, require('count').loads = true, true, 1";

/// A mod in a folder, with a test for each of these.
fn request(folder: &Path, tests: &[&str]) -> Request {
    let root = folder.join("m");
    let lines: Vec<_> = tests
        .iter()
        .map(|test| format!("test('t', {test})"))
        .collect();
    let file = format!("local test = require('base:test') {}", lines.join("\n"));
    std::fs::create_dir_all(root.join(FOLDER)).unwrap();
    for (path, text) in [
        ("main.lua", LEVEL),
        ("count.lua", "return { loads = 0 }"),
        ("mod.toml", "levels = ['one', 'two']"),
        ("tests/play.lua", &file),
        (
            "run.jsonl",
            "{\"tick\": 1, \"source\": \"w\", \"value\": 1}\n{\"tick\": 90, \"source\": \"w\", \"value\": 0}",
        ),
    ] {
        std::fs::write(root.join(path), text).unwrap();
    }
    Request::new(SearchPath::default(), &[root]).unwrap()
}

/// What is wrong with each test of a file, or "ok".
fn verdicts(tests: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let request = request(folder.path(), tests);
    let found = choose(&request, None).unwrap();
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
            "function() world.enter('two') test.wait(0.1) local coins = 4 assert(coins == 5) end",
            "play.lua:8: assertion failed!\n  with coins = 4\n    8 |",
        ),
        (
            "function() test.press('reload') test.wait(1) end",
            "reloaded",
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

#[test]
fn a_test_goes_on_in_the_next_level_and_after_a_restart() {
    let tests = [
        "function() local coin = world.get('coin') test.choose('start')
           assert(world.level == 'two' and state.lives == 3 and world.time == 0 and coin.removed and world.get('coin'))
           test.choose('go') assert(state.went) end",
        "function() test.choose('start') state.lives = 1 test.wait(0.5) world.restart() test.wait(0.1)
           assert(world.level == 'two' and state.lives == 3 and math.round(world.time * 60) == 6) end",
        "function() test.hold('move', vec3(0, 1, 0)) world.enter('two')
           test.wait_until(function() return world.saved.best end, 3) end",
        "function() test.wait(0.5) test.press('restart') assert(world.time < 0.1) end",
        "function() for n = 1, 20 do world.enter('one', { n = n }) test.wait(0.05) assert(state.n == n) end end",
    ];
    assert_eq!(verdicts(&tests), ["ok"; 5]);
}

#[test]
fn a_test_that_is_shown_is_not_steered_and_is_held_where_it_fails() {
    let folder = tempfile::tempdir().unwrap();
    let failing = "function() assert(not world.saved.best) world.saved.best = 1 test.wait(1) assert(player.position.z < -1, 'still') end";
    let request = request(folder.path(), &[failing]);
    let press = |key| match Control::named(key).unwrap() {
        Control::Button(button) => vec![Change::Button(button, 0.0), Change::Button(button, 1.0)],
        Control::Axis(_) => unreachable!(),
    };
    let mut playthrough = Playthrough::new(request.clone(), Watch::Never);
    for _ in 0..2 {
        choose_one(&request, "t")
            .unwrap()
            .begin_in(&mut playthrough, &request);
        let verdict = loop {
            playthrough.step(press("w"));
            if let Some(verdict) = judge(&mut playthrough) {
                break verdict;
            }
        };
        assert!(
            verdict
                .unwrap_err()
                .to_string()
                .contains("play.lua:1: still")
        );
        playthrough.hold_test();
        (0..9).for_each(|_| playthrough.step(Vec::new()));
        assert!(playthrough.timeline().is_paused() && playthrough.game().level.tick == 60);
        playthrough.step(press("p"));
        (0..30).for_each(|_| playthrough.step(press("w")));
        assert!(
            playthrough.game().player.position().z < -1.0,
            "the player has not taken over"
        );
    }
}

#[test]
fn the_background_plays_tests_and_walkthroughs_of_the_latest_files_and_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut playing = request(
        folder.path(),
        &["function() test.wait(590) error('old') end"],
    );
    let saves = folder.path().join("saves");
    playing.store = Store::open(&saves);
    let background = Background::start().unwrap();
    background.run(playing.clone());

    request(
        folder.path(),
        &[
            "function() world.saved.best = 2 test.wait(1) end",
            "function() error('new') end",
        ],
    );
    let astray =
        r#"{"tick": 9, "source": "finish", "value": {"position": [9, 0, 9], "respawns": 0}}"#;
    std::fs::write(folder.path().join("m/walkthrough.jsonl"), astray).unwrap();
    background.run(playing.clone());
    let standing = loop {
        match background.latest() {
            Some(standing) if standing.is_final() => break standing,
            _ => std::thread::sleep(std::time::Duration::from_millis(5)),
        }
    };
    let causes: Vec<_> = standing.failures.iter().map(|(_, cause)| cause).collect();
    assert_eq!((standing.total, standing.passed), (3, 1), "{causes:?}");
    assert!(
        causes[0].contains("play.lua:2: new") && causes[1].contains("no longer gets there"),
        "{causes:?}"
    );
    playing.store.flush().unwrap();
    assert!(playing.store.saved("m").is_empty());
}

//! A mod's tests, at each save and in the window, and what `check` says of add-ons.

use super::*;

/// A mod whose one test passes if `health` is 3.
fn tested(scratch: &Scratch, health: u32) -> &Scratch {
    let test = "local test = require('base:test')
        test('it is healthy', function() world.saved.tested = true test.wait(0.5) assert(state.health == 3, 'ill') end)";
    scratch.write("m/tests/health.lua", test).write(
        "m/main.lua",
        format!("{FLOOR} state.health = {health} print('ready')"),
    )
}

fn open(scratch: &Scratch, flags: &str) -> Running {
    let mut command = scratch.command(format!("play m --size 320x200 {flags}").split_whitespace());
    command.env_remove("WAYLAND_DISPLAY");
    Running::start(command, true)
}

#[test]
fn each_save_runs_the_tests_again() {
    let scratch = Scratch::new();
    let mut tests = Running::start(tested(&scratch, 3).command(["test", "m", "--watch"]), false);
    tests.until("1 passed, 0 failed");
    tested(&scratch, 2);
    tests.until("m/tests/health.lua:2: ill");
    tests.until("0 passed, 1 failed");
}

#[test]
fn a_test_that_is_not_there_is_refused_before_anything_opens() {
    tested(&Scratch::new(), 3)
        .run("play m --test wealthy")
        .expect(2, "no test in tests/ has \"wealthy\"");
}

#[test]
fn check_notes_what_two_addons_both_set_in_any_level() {
    let scratch = Scratch::new();
    scratch
        .write("m/main.lua", FLOOR)
        .write("m/mod.toml", "levels = ['one', 'two']");
    for addon in ["a", "b"] {
        let change = "if world.level == 'two' then world.get('m:floor').color = 'red' end";
        scratch
            .write(&format!("{addon}/main.lua"), change)
            .write(&format!("{addon}/mod.toml"), "[dependencies]\nm = '*'");
    }
    scratch
        .run("check a b")
        .expect(0, "a and b each set m:floor's color");
}

#[test]
#[ignore = "needs a display"]
fn the_window_shows_a_test_as_far_as_its_failure_and_again_after_a_save() {
    let scratch = Scratch::new();
    let mut game = open(tested(&scratch, 2), "--test healthy");
    game.until("FAIL  m/tests/health.lua: it is healthy");
    tested(&scratch, 3);
    game.until("ok    m/tests/health.lua: it is healthy");

    let mut game = open(tested(&scratch, 2), "--test healthy --ticks 100000");
    assert_eq!(game.exit_code(), Some(1));
}

#[test]
#[ignore = "needs a display"]
fn a_save_under_the_window_runs_the_tests_in_the_background() {
    let scratch = Scratch::new();
    let mut game = open(tested(&scratch, 3), "");
    game.until("ready");
    tested(&scratch, 2);
    game.until("m/tests/health.lua:2: ill");
    game.until("0 passed, 1 failed");
    tested(&scratch, 3);
    game.until("1 passed, 0 failed");
}

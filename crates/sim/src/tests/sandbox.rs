//! No mod harms the host or another mod.

use super::*;

const BYSTANDER: &[u8] = b"platform('p', { position = function(t) return vec3(t, 9, 0) end })";

#[test]
fn a_runaway_stops_its_own_mod_until_it_is_saved() {
    for (runaway, words) in [
        (
            "while true do pcall(function() while true do end end) end",
            "250 ms",
        ),
        ("xpcall(error, function() while true do end end)", "250 ms"),
        (
            "string.rep('a', 60):find(string.rep('a*', 30) .. 'b')",
            "250 ms",
        ),
        (
            "local t = table.create(1e5, string.rep('a', 2e7)) local u = t[1] .. 'b' for i = 1, 1e5, 2 do t[i] = u end table.sort(t)",
            "250 ms",
        ),
        (
            "local t = table.create(1e5, string.rep('0', 2e7)) table.foreachi(t, string.byte)",
            "250 ms",
        ),
        ("pcall(string.rep, 'x', 3e8) print('went on')", "256 MB"),
    ] {
        let script = format!(
            "on('tick', function() {runaway} end) on('tick', function() print('went on') end)"
        );
        let mut game = Game::of(
            &["m", "other"],
            &[
                ("m/main.lua", script.as_bytes()),
                ("other/main.lua", BYSTANDER),
            ],
        );
        game.run(60)
            .assert_error(&["m/main.lua:1: ", "stopped", words]);
        assert_eq!(
            (game.at("other:p").x, game.prints().len()),
            (1.0, 0),
            "{runaway}"
        );
        assert_eq!(
            game.save("on('tick', function() print('back') end)")
                .run(1)
                .prints(),
            ["back"]
        );
    }
}

#[test]
fn code_with_no_loop_or_call_is_stopped_too() {
    let many = |statement: &str| statement.repeat(30_000);
    for runaway in [
        many("x = a < b "),
        many("x = a + 1 "),
        many("x = tonumber(a) "),
        many("for i = a, -1 do end "),
        many("x = a < b if not a then print() end "),
        "setmetatable(state, { __index = function(t, k) x = a + b + a + b + a return t[k] end }) x = state.y".into(),
    ] {
        let script = format!("local a = string.rep('0', 4e7) local b = a .. '1' on('tick', function() local x {runaway} end)");
        Game::new(script).run(2).assert_error(&["m/main.lua:1: ", "250 ms"]);
    }
}

#[test]
fn a_load_that_spends_its_time_allocating_names_its_limit_and_line() {
    Game::new("local long = string.rep('x', 4e6)\nwhile true do long = long:upper():lower():reverse():sub(1) end")
        .assert_error(&["m/main.lua:2: ", "3 s to load"]);
}

#[test]
fn garbage_is_not_held_against_a_mod_but_what_it_keeps_is() {
    Game::new("for i = 1, 600 do local _ = string.rep('x', 1e6 + i) end").assert_no_error();
    Game::new(
        "local t = {} for i = 1, 600 do pcall(function() t[i] = string.rep('x', 1e6 + i) end) end",
    )
    .assert_error(&["m/main.lua:1: ", "256 MB"]);
}

#[test]
fn long_work_that_no_interrupt_sees_is_refused_or_is_linear() {
    let mut game =
        Game::new("long = string.rep('a', 4e6) set = '[' .. string.rep('b', 1e5) .. 'a]*c'");
    assert_eq!(
        game.ask("long:find(long:sub(2e6) .. 'b', 1, true), #string.rep('', 2e9)"),
        "nil\t0"
    );
    for call in [
        "long:match(set)",
        "long:gsub(set, '')",
        "long:split(long:sub(2e6) .. 'b')",
        "math.max(unpack(table.create(7000, string.rep('0', 4e6))))",
        "string.format(string.rep('%d', 7000), unpack(table.create(7000, string.rep('0', 4e6))))",
        "table.move({}, 1, 2 ^ 31 - 3, 2)",
        "table.move({}, 0 / 0, 9, 1)",
    ] {
        assert!(
            ["too long", "more than a table"]
                .iter()
                .any(|words| game.ask(call).contains(words)),
            "{call}"
        );
    }
}

#[test]
fn nothing_outside_the_mod_can_be_reached() {
    let mut game = Game::new("");
    assert_eq!(game.ask("type(pairs)"), "\"function\"");
    let absent =
        "io os debug package dofile loadfile load loadstring getfenv setfenv newproxy gcinfo";
    for name in absent.split(' ') {
        assert_eq!(game.ask(&format!("{name} == nil")), "true", "{name}");
    }
    for name in [
        "../secret",
        "..\\\\secret",
        "/etc/passwd",
        "C:/secret",
        "neighbour:main",
        "base:../secret",
    ] {
        let script = format!("require('{name}')");
        let game = Game::of(
            &["m"],
            &[
                ("m/main.lua", script.as_bytes()),
                ("secret.lua", b"print('out')"),
                ("neighbour/main.lua", b"print('out')"),
            ],
        );
        assert_eq!((game.errors().len(), game.prints().len()), (1, 0), "{name}");
    }
    Game::new("\x1bLuaQ").assert_error(&["m/main.lua:1:", "bytecode"]);
    #[cfg(unix)]
    {
        let mut game = Game::of(
            &["m"],
            &[("m/main.lua", b""), ("secret.lua", b"print('out')")],
        );
        std::os::unix::fs::symlink(
            game.folder.path().join("secret.lua"),
            game.folder.path().join("m/link.lua"),
        )
        .unwrap();
        game.save("require('link')")
            .assert_error(&["link.lua is a link to outside"]);
    }
}

#[test]
fn counts_are_limited() {
    Game::new("local p for i = 1, 70 do p = platform({ parent = p }) end").assert_error(&["64"]);
    Game::new("for i = 1, 200001 do platform({ shape = 'none' }) end").assert_error(&["200,000"]);
    Game::new("local t = {} for i = 1, 70 do t = { t } end platform({ state = t })")
        .assert_error(&["64"]);
    let actions = "for i = 1, 500 do input.bind('a' .. i, 'k') end";
    Game::new(format!("{actions} input.bind('one more', 'k')")).assert_error(&["500"]);
    Game::new(format!("{actions} input.bind('a1', 'j')")).assert_no_error();
    let game = Game::new("for i = 1, 150 do print(string.rep('x', 9000)) end");
    assert_eq!((game.prints().len(), game.prints()[0].len()), (101, 4096));
    assert!(game.prints()[100].contains("50 more"));
    // Shared tables are captured once, so 2^60 paths through them are no burden.
    Game::new("for i = 1, 60 do state.t = { state.t, state.t } end")
        .run(2)
        .save(" ")
        .assert_no_error();
}

#[test]
fn the_whole_api_takes_arbitrary_values_without_a_panic() {
    for seed in 0..40 {
        let script = format!(
            "math.randomseed({seed}) SEED = {seed} {}",
            include_str!("monkey.lua")
        );
        let mut game = Game::new(&script);
        let mut dice = Dice::new(seed);
        for tick in 0..150 {
            dice.fidget(&mut game);
            match dice.0.usize(..40) {
                0 => game.save(format!("{script} -- {tick}")),
                1 => game.rewind(dice.0.usize(..20)),
                2 => game.tap("p").run(1).rewind(5).run(1),
                _ => game.run(1),
            };
            if game.ghost().is_some() {
                game.tap("p");
            }
            let player = game.player();
            let level = game.level();
            let all = player.position()
                + player.velocity()
                + player.up()
                + player.forward()
                + game.camera().rig.eye;
            assert!(
                all.is_finite()
                    && level
                        .ids()
                        .all(|id| level.pose_at(id, 1.0).to_world(DVec3::ONE).is_finite()),
                "seed {seed}, tick {tick}"
            );
        }
        // The host is still whole: a new script loads and runs.
        game.release("r").save("print('alive')");
        assert_eq!(game.prints().last(), Some(&"alive"), "seed {seed}");
    }
}

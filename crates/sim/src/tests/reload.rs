//! What a save keeps and changes.

use super::*;

#[test]
fn a_field_keeps_its_live_value_unless_its_line_changed_or_it_is_a_function() {
    let script = |color: &str| {
        format!(
            "p = platform('p', {{ color = '{color}', label = 'a', position = vec3(9, 0, 0) }}) world.hud = 'hi' player.speed = 4"
        )
    };
    let mut game = Game::new(script("red"));
    game.run(2).ask("p.color = 'blue' p.label = 'b' p.position = function() return vector.one end p.update = print world.hud = 'live' player.speed = 9 player.control = print");
    game.save(script("green"));
    assert_eq!(
        game.ask("p.color, p.label, p.position, p.update, world.hud, player.speed"),
        "\"green\"\t\"b\"\tvec3(9, 0, 0)\tnil\t\"live\"\t9"
    );
    assert_eq!(
        game.save("p = platform('p', {})")
            .ask("p.label, p.position, world.hud, player.speed"),
        "nil\tvec3(0, 0, 0)\tnil\t6"
    );
    assert!(
        game.hold("w").run(30).feet().z < -0.5,
        "the default control is back"
    );
}

#[test]
fn things_are_matched_by_name() {
    let mut game = Game::new(
        "a = platform('a', {}) platform('child', { parent = a }) platform('b', {}) prop('crate', { position = vec3(0, 50, 9) })",
    );
    game.run(60)
        .ask("a:remove() platform('plain', {}) platform('coded', { update = print })");
    let fallen = game.at("crate");
    game.save("prop('crate', { position = vec3(0, 50, 9) }) platform('c', {}) platform('child', { parent = platform('a', {}) })");
    assert_eq!(
        ["a", "child", "b", "c", "plain", "coded"].map(|name| game.find(name).is_some()),
        [false, false, false, true, true, false]
    );
    assert_eq!(game.at("crate"), fallen);
    assert_eq!(
        game.save("prop('crate', { position = vec3(0, 60, 9) })")
            .at("crate")
            .y,
        60.0
    );
    game.assert_no_error();
}

#[test]
fn state_and_clocks_carry_over_and_locals_do_not() {
    let script = |more: &str| {
        format!(
            "seen = state.list and #state.list p = platform('p', {{ rate = 2, state = {{ a = 1, {more} }} }}) first = math.random(1e6)"
        )
    };
    let mut game = Game::new(script(""));
    let first =
        game.run(30).ask("state.list = { 1, vector.one, { 'x' } } state.same = state.list p.state.a = 5 global = 1 return first");
    game.save(script("b = 2"));
    assert_eq!(
        game.ask("seen, state.same == state.list, p.state, p.time, global, first"),
        format!("3\ttrue\t{{ a = 5, b = 2 }}\t1\tnil\t{first}")
    );
}

#[test]
fn what_is_not_plain_data_is_named_and_the_rest_is_kept() {
    for (bad, words) in [
        ("state.inner.f = print", "state.inner.f is a function"),
        (
            "state.inner.me = state",
            "state.inner.me holds a table that it is inside",
        ),
        (
            "for i = 1, 99 do state.inner.deep = { state.inner.deep } end",
            "64",
        ),
    ] {
        let mut game = Game::new("");
        game.ask(&format!("state.inner = {{ n = 7 }} {bad}"));
        game.save(" ").assert_error(&[words]);
        assert_eq!(game.ask("state.inner.n"), "7");
    }
}

#[test]
fn a_failed_load_changes_nothing() {
    let good = format!(
        "{FLOOR} state.n = 1 p = platform('p', {{ position = function(t) return vec3(t, 9, 0) end }})"
    );
    let mut game = Game::new(&good);
    game.run(30)
        .save("state.n = 2 player.speed = 1 input.bind('jump') platform('half', {}) platform('p', {}):remove() error('late')");
    game.run(30).assert_error(&["m/main.lua:1: late"]);
    assert_eq!(
        (
            game.ask("state.n, player.speed, p.position").as_str(),
            game.find("half")
        ),
        ("1\t6\tvec3(1, 9, 0)", None)
    );
    assert_eq!(game.tap("space").run(1).count(Entry::Jump), 1);
    let problems = |game: &mut Game| game.playthrough.scripts().status().problems.len();
    assert_eq!((problems(&mut game), problems(game.save(&good))), (1, 0));
}

#[test]
fn the_rider_keeps_its_place_whatever_the_edit() {
    let deck = |fields: &str| {
        format!(
            "platform('deck', {{ {fields} }}) player.spawn = vec3(3, 0.5, 0) player:teleport(player.spawn)"
        )
    };
    for (fields, feet) in [
        (
            "size = vec3(10, 1, 10), position = vec3(50, 7, 0), rotation = vec3(0, 90, 0)",
            [50.0, 7.5, -3.0],
        ),
        ("size = vec3(40, 3, 40)", [3.0, 1.5, 0.0]),
        ("size = vec3(10, 1, 10), scale = 2", [6.0, 1.0, 0.0]),
        ("size = vec3(2, 1, 2)", [0.6, 0.5, 0.0]),
        (
            "size = vec3(10, 1, 10), shape = 'cylinder', parent = platform({ shape = 'none', position = vec3(0, -4, 0) })",
            [3.0, -3.5, 0.0],
        ),
    ] {
        let mut game = Game::new(deck("size = vec3(10, 1, 10)"));
        game.run(30).save(deck(fields)).each(10, |game| {
            assert_eq!(
                (game.ground(), game.player().velocity()),
                (Some("deck"), DVec3::ZERO),
                "{fields}"
            )
        });
        assert_near(game.feet(), feet, 0.01);
    }
}

#[test]
fn a_mod_is_switched_on_and_off_in_mid_jump() {
    let mut game = Game::of(
        &["m"],
        &[
            ("m/main.lua", FLOOR.as_bytes()),
            (
                "extra/main.lua",
                b"player.speed = 9 platform('p', { position = vec3(9, 0, 0) })",
            ),
        ],
    );
    let [level, extra] = ["m", "extra"].map(|name| {
        teacup_mods::Origin::Disk(game.folder.path().join(name).canonicalize().unwrap())
    });
    let feet = game.hold("w").run(30).tap("space").run(10).feet();
    for (mods, speed) in [(vec![level.clone(), extra], "9"), (vec![level], "6")] {
        let is_on = mods.len() > 1;
        game.playthrough.obey(Command::Switch(mods));
        game.look();
        assert_eq!(
            (
                game.ask("player.speed").as_str(),
                game.find("extra:p").is_some(),
                game.feet()
            ),
            (speed, is_on, feet)
        );
    }
}

#[test]
fn a_level_that_was_broken_from_the_start_begins_at_its_spawn() {
    let mut game = Game::new("platform(");
    game.run(100)
        .save(format!("{FLOOR} player.spawn = vec3(5, 0, 0)"));
    assert_near(game.run(5).feet(), [5.0, 0.0, 0.0], 0.01);
}

#[test]
fn the_last_of_many_moves_at_the_top_level_counts() {
    let mut game = Game::on_floor("for x = 1, 100 do player:teleport(vec3(x, 0, 0)) end");
    assert_near(game.run(5).feet(), [100.0, 0.0, 0.0], 0.01);
}

#[test]
fn nothing_piles_up() {
    let script = |n: usize| {
        format!(
            "{FLOOR} platform('p{n}', {{ update = function() end }}) prop({{}}) option({{}}) on('tick', function() state.n = 1 end) on('reload', function() platform({{ on_enter = print }}) end)"
        )
    };
    let mut game = Game::new(script(0));
    let mut held = |saves: std::ops::Range<usize>| {
        saves.for_each(|n| _ = game.save(script(n)).run(2));
        let sizes = (game.level().count(), game.level().slots().len());
        (sizes, game.ask("collectgarbage('count')"))
    };
    assert_eq!(held(10..20), held(20..90));
}

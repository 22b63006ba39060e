//! The language, handles, events and mistakes.

use super::*;

#[test]
fn mistakes_get_a_place_a_cause_and_a_suggestion() {
    for (code, words) in [
        ("platfrom('p', {})", "did you mean platform?"),
        ("local x = math.flor(1.5)", "did you mean floor?"),
        ("local now = os.time()", "mods have no os"),
        ("platform('p', { colour = 'red' })", "\"color\""),
        ("platform('p', { color = 'gren' })", "\"green\""),
        (
            "platform('p', { size = vec3(1, -1, 1) })",
            "size must be above zero",
        ),
        (
            "platform('p', { rate = 0 / 0 })",
            "rate must be a finite number",
        ),
        ("platform('p', {}).shape = 'box'", "cannot be assigned"),
        ("platform('p', {}).remove()", "colon"),
        (
            "local p = platform('p', {}) p:remove() print(p.removed, p.name)",
            "m:p has been removed",
        ),
        ("player.position = vector.zero", "player:teleport"),
        ("on('tik', print)", "\"tick\""),
        ("input.down('jmup')", "\"jump\""),
        ("input.bind('a', { up = 'w', dwon = 's' })", "\"down\""),
        ("local x <const> = 1", "plain local"),
        ("local x = 1 << 2", "bit32.lshift"),
        ("error({ code = 7 })", "code = 7"),
        ("error('plain', 0)", "plain"),
        (
            "error(setmetatable({}, { __tostring = function() return 'its own words' end }))",
            "its own words",
        ),
        (
            "player.control = function()\n return 'north' end",
            "player.control",
        ),
    ] {
        let mut game = Game::new(format!("\n{code}"));
        game.run(3).assert_error(&[words]);
        assert!(
            game.errors()[0].starts_with("m/main.lua:2: "),
            "{:?}",
            game.errors()
        );
    }
}

#[test]
fn the_source_line_is_shown_with_a_mark() {
    let game = Game::new("platform('p', {\n  sise = vector.one,\n})");
    let Entry::Error { excerpt, .. } = &game.log[0] else {
        panic!("{:?}", game.log)
    };
    assert_eq!(
        excerpt.as_deref(),
        Some("    2 |   sise = vector.one,\n      |   ^^^^")
    );
}

#[test]
fn a_failing_callback_takes_what_it_made_with_it() {
    let mut game = Game::new(
        "on('tick', function() platform('half', {}) error('boom') end) on('tick', function() state.n = (state.n or 0) + 1 end)",
    );
    game.run(10).assert_error(&["m/main.lua:1: boom"]);
    assert_eq!(
        (game.find("half"), game.ask("state.n").as_str()),
        (None, "10")
    );
}

#[test]
fn ordinary_lua_works() {
    let game = Game::of(
        &["m"],
        &[
            ("m/main.lua", b"local class = require('lib.class') print(class.name, class == require('lib/class'), math.round(1.26, 1), type(select(2, pcall(platform, 1))))"),
            ("m/lib/class/init.lua", b"function math.round(x, places) return math.floor(x * 10 ^ places + 0.5) / 10 ^ places end return { name = ... }"),
        ],
    );
    assert_eq!(game.prints(), ["lib.class\ttrue\t1.3\tstring"]);
    let mut game = Game::new("");
    assert_eq!(
        game.ask("('a.b'):find('.', 1, true), ('abcabc'):find('bc', -3), ('abc'):find('', 10), ('abc'):find('(b)')"),
        "2\t5\tnil\t2\t2\t\"b\""
    );
    assert_eq!(
        game.ask(
            "local t = { 3, 1, 2 } table.sort(t) local u = { 1, 2 } table.sort(u, function(a, b) return a > b end) return t, u"
        ),
        "{ 1, 2, 3 }\t{ 2, 1 }"
    );
    assert_eq!(
        game.ask("('%d%% %5s %s %s'):format(9, true, nil, vector.one)"),
        "\"9%  true nil 1, 1, 1\""
    );
    assert_eq!(
        game.ask("coroutine.wrap(function() coroutine.yield(platform('p', {}).id) end)()"),
        "\"m:p\""
    );
}

#[test]
fn runs_are_alike_even_in_the_order_of_tables_as_keys() {
    let script = "local set = {} on('tick', function()
        for i = 1, 50 do set[{ math.random(1000) }] = string.rep('x', i * 40) end
        local seen = {} for key in pairs(set) do table.insert(seen, key[1]) if #seen % 2 == 0 then set[key] = nil end end
        print(table.concat(seen, ' ', 1, 9), seen) end)";
    let (mut first, mut second) = (Game::new(script), Game::new(script));
    assert_eq!(first.run(200).prints(), second.run(200).prints());
}

#[test]
fn clocks_follow_their_rate() {
    let mut game = Game::new(
        "a = platform({ rate = 2 }) b = platform({ rate = 0 }) c = platform({ time = 5, rate = -1 })",
    );
    game.run(60).ask("b.rate = 1 d = platform({})");
    assert_eq!(
        game.run(30).ask("a.time, b.time, c.time, d.time, d.name"),
        "3\t0.5\t3.5\t0.5\t\"#4\""
    );
}

#[test]
fn each_clock_advances_at_its_platforms_turn() {
    let mut game = Game::new(
        "local function say(who) return function() print(who, a.time * 60, b.time * 60) end end
         on('tick', say('tick')) a = platform({ update = say('a') }) b = platform({ update = say('b') })",
    );
    assert_eq!(game.run(1).prints(), ["tick\t0\t0", "a\t1\t0", "b\t1\t1"]);
}

#[test]
fn meetings_are_told_in_order_and_zones_are_swept() {
    let mut game = Game::on_floor(
        "local function say(what) return function(self, normal) print(what, self.name, normal) end end
         platform('gate', { solid = false, size = vec3(9, 9, 0.05), position = vec3(0, 0, -10), on_enter = say('enter'), on_leave = say('leave') })
         platform('wall', { size = vec3(9, 9, 1), position = vec3(0, 0, -30), on_touch = say('touch'), on_enter = say('enter') })",
    );
    game.run(5).ask("player:launch(vec3(0, 2, -400))");
    assert_eq!(
        game.hold("w").run(60).prints(),
        [
            "enter\tgate\tnil",
            "leave\tgate\tnil",
            "touch\twall\t0, 0, 1"
        ]
    );
}

#[test]
fn casts_and_overlaps_see_shapes_and_not_their_boxes() {
    let mut game = Game::new(
        "ball = platform('ball', { shape = 'sphere', size = vec3(2, 4, 2), position = vec3(9, 0, 0) })
         platform('zone', { solid = false, position = function() return vec3(9, 3, 0) end })
         early = #world.overlap(vec3(9, 3, 0), 0.1)",
    );
    assert_eq!(
        game.ask("world.cast(vec3(9, 9, 0), vec3(9, 0, 0))")
            .split_whitespace()
            .collect::<String>(),
        "{distance=7,normal=vec3(0,1,0),position=vec3(9,2,0),thing=platformm:ball,}"
    );
    assert_eq!(
        game.ask("world.cast(vec3(9.9, 9, 0.9), vec3(9.9, -9, 0.9)), early"),
        "nil\t1"
    );
    assert_eq!(
        game.ask(
            "world.overlap(vec3(9, 2.2, 0), 0.5), ball:to_local(ball:to_world(vec3(1, 2, 3)))"
        ),
        "{ platform m:ball, platform m:zone }\tvec3(1, 2, 3)"
    );
}

#[test]
fn mods_share_the_world_and_no_values() {
    let level = format!(
        "platform('floor', {{ size = vec3(9, 1, 9), position = vec3(0, -0.5, 0), update = print, state = {{ n = 1 }} }}) player.speed = 5 {}",
        "secret = 1"
    );
    let mut game = Game::of(
        &["level", "m"],
        &[
            ("level/main.lua", level.as_bytes()),
            ("m/main.lua", b"player.speed *= 2"),
        ],
    );
    assert_eq!(
        game.run(5)
            .ask("secret, player.speed, player.control, player.ground.update, player.ground.state"),
        "nil\t10\tnil\tnil\t{ n = 1 }"
    );
    for attempt in [
        "player.ground.color = 'red'",
        "player.ground:remove()",
        "player.ground.state.n = 2",
    ] {
        assert!(
            game.ask(attempt).replace(' ', "").contains("readonly"),
            "{attempt}"
        );
    }
    assert_eq!(game.save("player.speed *= 2 ").ask("player.speed"), "10");
    assert_eq!(
        game.save_file("level/main.lua", level.replace("= 5", "= 4"))
            .ask("player.speed"),
        "8"
    );
}

#[test]
fn a_dash_stays_on_the_ground_and_a_launch_uses_up_the_jump() {
    let mut game = Game::on_floor("");
    game.run(5).ask("player.velocity = vec3(20, 9, 0)");
    assert!(game.run(10).ground().is_some() && game.feet().x > 2.5);
    assert_eq!(
        game.ask("player:launch(vec3(0, 3, 0)) return player.can_jump"),
        "false"
    );
    assert_eq!(game.tap("space").run(3).count(Entry::Jump), 0);
}

#[test]
fn print_shows_what_is_in_a_table_unless_it_has_words_of_its_own() {
    let game = Game::new(
        "local t = { 'north' } t.again = t print(t, 1)
         print(setmetatable({}, { __tostring = function() return 'own' end }))",
    );
    assert_eq!(game.prints(), ["{ \"north\", again = <cycle> }\t1", "own"]);
}

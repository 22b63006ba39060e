//! Going back restores everything, and a reload that changes nothing changes nothing.

use std::collections::BTreeMap;

use super::seeds::seeds;
use super::*;

/// Pieces of a level that keep all that matters in `state`. `AT` is a random place near the player.
const PIECES: [&str; 18] = [
    "platform({ size = vec3(6, 0.3, 6), position = AT, rotation = motion.spin(30) })",
    "platform({ size = vec3(3, 0.3, 3), position = function(t) return AT + vec3(math.sin(t), 0, 0) end })",
    "platform({ size = vec3(1, 0.2, 1), position = function(t, self) return vector.lerp(self.position, player.position, 0.01) end, solid = false })",
    "platform({ position = AT, update = sequence({ sequence.move_to(AT, 4), sequence.wait(0.2), sequence.move_to(AT, 6), loop = true }) })",
    "platform({ solid = false, size = vec3(4, 4, 4), position = AT, on_enter = function(self) self:remove() player.speed += 0.2 end })",
    "platform({ solid = false, senses = 'all', size = vec3(5, 3, 5), position = AT, on_enter = function(_, who) print('in', who) end })",
    "for i = 1, 3 do prop({ position = AT + vec3(0, 1 + i, 0), velocity = AT }) end",
    "prop({ shape = 'sphere', position = AT + vec3(0, 3, 0), bounce = 0.6, on_touch = function() world.play('base:sounds/coin.wav') end })",
    "joint({ kind = 'rope', a = prop({ position = vec3(5, 3, -5) }), at = vec3(6, 6, -5) })",
    "option({ orbit = orbit.trail() })",
    "character({ spawn = AT + vec3(0, 2, 0), control = function() return vec3(math.random() - 0.5, 0, 0.4) end })",
    "character({ spawn = AT + vec3(0, 2, 0) }):walk_to(AT * 3)",
    "character({ spawn = vec3(9, 0, 9) }):walk_to(vec3(12, 0.2, 3), platform({ size = vec3(4, 0.2, 4), position = function(t) return vec3(12 + t, 0.1, 3) end }))",
    "local shot = prop({ enabled = false, size = vec3(0.3, 0.3, 0.3), state = { age = 0 }, update = function(self) self.state.age += 1 if self.enabled and self.state.age > 30 then self:remove() end end })
     on('jump', function() shot:copy({ position = player.position + vec3(0, 3, 0), velocity = AT }) end)",
    "on('land', function() world.emit('landed', { roll = math.random(99) }) end) on('m:landed', function(data) print(data.roll) end)",
    "require('base:sounds')",
    "panel({ text = function() state.shown = (state.shown or 0) + 1 player.speed = 5 + state.shown % 3 return math.random(9) end })",
    "player.particles = { rate = 50 } on('jump', function() world.burst(AT) camera:shake(1, 1) end)",
];

/// Pieces that keep it where a reload starts again.
const FORGETFUL_PIECES: [&str; 5] = [
    "local n = 0 on('tick', function() n += 1 if n % 9 == 0 then print(n) end end)",
    "local gusts = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(math.sin(i / 9)) end end)
     on('tick', function() player.velocity += vec3(gusts() * 0.5, 0, 0) end)",
    "state.boss = setmetatable({ hp = 900 }, { __index = { hurt = function(self) self.hp -= 1 return self.hp end } })
     on('tick', function() print(state.boss:hurt()) end)",
    "local weak = setmetatable({}, { __mode = 'v' })
     on('tick', function() for i = 1, 50 do weak[i] = { i } end print(tostring({}), collectgarbage()) end)",
    "local p = platform({ solid = false }) on('tick', function() local at = AT p.position = function() return at end print(tostring(function() return at end)) end)",
];

fn random_level(dice: &mut Dice, pieces: &[&str]) -> String {
    let mut level = String::new();
    for _ in 0..7 {
        let mut piece = dice.pick(pieces).to_owned();
        while piece.contains("AT") {
            let at = format!("({} * vec3(1, 0.1, 1))", dice.vector(-6.0, 6.0));
            piece = piece.replacen("AT", &at, 1);
        }
        level += &format!("do {piece} end\n");
    }
    level
}

/// Plays one tick, whose input depends on the world's time alone. Gives all that a trace would say of it.
fn play_tick(game: &mut Game) -> String {
    let tick = game.level().tick;
    let mut dice = Dice::new(tick / 25);
    game.set(
        "left_stick",
        [dice.between(-1.0, 1.0), dice.between(-1.0, 1.0)],
    );
    if tick % 47 == 20 {
        game.tap("space").set("mouse", [90.0, 5.0]);
    }
    let logged = game.log.len();
    game.run(1);
    let events = game.log[logged..]
        .iter()
        .map(|entry| serde_json::to_string(entry).unwrap());
    picture(game) + &events.collect::<String>()
}

fn picture(game: &Game) -> String {
    let level = game.level();
    let things = level.ids().map(|id| {
        let body = game
            .now
            .character(id)
            .map(|one| (one.position(), one.velocity()));
        (
            &level.thing(id).name,
            level.pose_at(id, 1.0).to_world(DVec3::ONE),
            body,
        )
    });
    let mut things: Vec<_> = things.map(|thing| format!("{thing:?}\n")).collect();
    things.sort();
    format!(
        "{}{:?}\n",
        things.concat(),
        (game.feet(), game.player().velocity(), game.camera().rig.eye)
    )
}

#[track_caller]
fn assert_same_start(got: &str, wanted: &str, context: &str) {
    let differs = got
        .lines()
        .zip(wanted.lines())
        .find(|(got, wanted)| got != wanted);
    assert!(wanted.starts_with(got), "{context}\n{differs:#?}");
}

fn assert_one_trace(seed: u64, pieces: &[&str], reloads: bool) {
    const TICKS: u64 = 200;
    // A moment that is gone back to has no events, so it is only the start of its tick's line.
    const END: &str = ".";
    let mut dice = Dice::new(seed);
    let level = random_level(&mut dice, pieces);
    let mut game = Game::on_floor(&level);
    game.assert_no_error();
    let mut straight = BTreeMap::from([(0, picture(&game))]);
    straight.extend((1..=TICKS).map(|tick| (tick, play_tick(&mut game) + END)));

    let mut game = Game::on_floor(&level);
    let check = |game: &Game, seen: String, after: &str| {
        let tick = game.level().tick;
        assert_same_start(
            &seen,
            &straight[&tick],
            &format!("seed {seed}, tick {tick}, after {after}:\n{level}"),
        );
    };
    while game.level().tick < TICKS {
        let logged = game.log.len();
        match dice.0.usize(..9) {
            0 => {
                game.hold("r").each(dice.0.usize(1..50), |game| {
                    check(game, picture(game), "a rewind")
                });
                game.release("r");
                assert_eq!(game.log.len(), logged);
            }
            1 => {
                game.tap("p")
                    .run(1)
                    .send(Change::Scrub(-dice.0.i32(1..90)))
                    .run(2)
                    .ghost();
                game.send(Change::Scrub(dice.0.i32(1..90))).run(2).tap("p");
                check(&game, picture(&game), "the bar");
                assert_eq!(game.log.len(), logged);
            }
            2 | 3 if reloads => _ = game.reload(),
            _ => {}
        }
        for _ in 0..dice.0.u64(1..30).min(TICKS - game.level().tick) {
            let seen = play_tick(&mut game);
            check(&game, seen + END, "a tick");
        }
    }
}

#[test]
fn rewinds_leave_the_trace_of_straight_play() {
    let pieces = [&PIECES[..], &FORGETFUL_PIECES, &FORGETFUL_PIECES].concat();
    seeds(12).for_each(|seed| assert_one_trace(seed, &pieces, false));
}

#[test]
fn unchanged_reloads_and_rewinds_leave_the_trace_of_straight_play() {
    seeds(20).for_each(|seed| assert_one_trace(seed, &PIECES, true));
}

#[test]
fn what_was_declared_from_state_goes_back_with_it() {
    let script = "if not state.key then platform('key', { position = vec3(9, 0, 0) }) end";
    for edit in ["", " -- edited"] {
        let mut game = Game::on_floor(script);
        game.run(20).ask("state.key = true");
        game.run(5)
            .save(format!("{FLOOR}{LIBRARY}{script}{edit}"))
            .reload()
            .run(5);
        assert!(game.find("key").is_none());
        assert!(game.rewind(15).find("key").is_some());
        assert_eq!(game.ask("state.key"), "nil");
    }
}

#[test]
fn a_moment_before_a_save_has_todays_code_and_todays_error() {
    let script = |x: i32| {
        format!(
            "{FLOOR} c = character('c', {{ spawn = vec3(0, 0, 4) }}) c:walk_to(vec3({x}, 0, 4))"
        )
    };
    let mut game = Game::new(script(20));
    game.run(60)
        .save(script(-20))
        .run(10)
        .save("while true do end")
        .run(5);
    let logged = game.log.len();
    game.rewind(65).run(120);
    assert!(game.at("c").x < -3.0, "{}", game.at("c"));
    assert_eq!(
        game.log[logged..]
            .iter()
            .filter(|entry| entry.is_error())
            .count(),
        0
    );
    assert_eq!(game.playthrough.scripts().status().problems.len(), 1);
}

#[test]
fn a_stopped_mod_is_not_run_again_by_a_replay_and_runs_before_it_stopped() {
    let mut game = Game::on_floor("n = 0 on('tick', function() n += 1 while n == 10 do end end)");
    game.run(20).rewind(5);
    assert!(game.ask("n").contains("not running"));
    assert_eq!(game.rewind(8).ask("n"), "7");
    assert_eq!(game.errors().len(), 1);
}

#[test]
fn the_console_and_a_pause_are_part_of_the_past() {
    let mut game = Game::on_floor("reads = 0 input.bind('count', function() reads += 1 end)");
    game.run(5).ask("note = 'typed'");
    game.run(5)
        .tap("p")
        .set("mouse", [200.0, 0.0])
        .run(7)
        .tap("p")
        .run(5);
    let (then, yaw) = (game.ask("note, reads"), game.camera().settings.yaw);
    game.run(9).rewind(9);
    assert_eq!(
        (game.ask("note, reads"), game.camera().settings.yaw),
        (then, yaw)
    );
    assert_eq!(game.rewind(12).ask("note"), "nil");
}

#[test]
fn the_bar_writes_nothing_again_and_comes_back_to_the_same_present() {
    let mut game = Game::on_floor(
        "local saved = world.saved p = platform('p', { solid = false })
         on('tick', function() saved.n = (saved.n or 0) + 1 p.position = vec3(saved.n, 9, 0) end)",
    );
    game.run(80).tap("p").run(1);
    for ticks in [-60, 20, -10, 50] {
        game.send(Change::Scrub(ticks)).run(3);
        assert_eq!(game.at("p").x, game.level().tick as f64);
        assert_eq!(game.playthrough.request().store.saved("m")["n"], 80);
    }
    assert_eq!(game.tap("p").run(1).ask("world.saved.n"), "81");
}

#[test]
fn a_table_that_several_owners_hold_is_one_table_after_each_save() {
    let mut game = Game::on_floor(
        "p, q = platform('p', { position = vec3(9, 0, 0), state = { own = 1 } }), platform('q', { position = vec3(7, 0, 0) })
         if not state.bag then
           state.bag, state.whole = {}, p.state
           world.saved.bag, q.state.bag = state.bag, state.bag
         end",
    );
    game.run(2)
        .reload()
        .run(2)
        .reload()
        .reload()
        .run(1)
        .ask("state.bag.coins = 3");
    let same = "state.bag == world.saved.bag, state.bag == q.state.bag, state.whole == p.state, p.state.own";
    assert_eq!(game.run(1).ask(same), "true\ttrue\ttrue\t1");
    assert_eq!(
        game.playthrough.request().store.saved("m")["bag"]["coins"],
        3
    );
}

#[test]
fn a_large_state_has_sorted_loops_too() {
    let mut game = Game::new(
        "state.map = {} for x = 1, 200 do state.map[x] = table.create(200, 0) end
         on('tick', function()
           local names = ''
           for name in pairs(state.map[200].tags or {}) do names ..= name end
           print(names)
           state.map[200].tags = { z = 1, a = 1, m = 1, b = 1 }
         end)",
    );
    assert_eq!(game.run(3).prints(), ["", "abmz", "abmz"]);
}

#[test]
fn every_function_that_the_host_holds_outlasts_a_sweep() {
    let mut game = Game::on_floor(
        "local function say(word) return function() if world.time * 60 > 49.5 then print(word) end end end
         local churn = platform({ solid = false })
         on('tick', function() for _ = 1, 40 do churn.on_enter = say('never') end end)
         on('tick', say('listener')) input.bind('a', say('bound')) player.control = say('control')
         character({ spawn = vec3(5, 0, 0), control = say('character') })
         local original = platform({ solid = false, state = { n = 1 }, update = say('declared') })
         on('tick', function()
           if world.time * 60 < 1.5 then original.update = nil original.state.n = 2 input.bind('b', say('rebound')) end
           if math.round(world.time * 60) == 49 then original:copy() print(original.state.n) end
         end)",
    );
    let mut prints = game.run(51).prints();
    prints.sort_unstable();
    prints.dedup();
    assert_eq!(
        prints,
        [
            "2",
            "bound",
            "character",
            "control",
            "declared",
            "listener",
            "rebound"
        ]
    );
}

#[test]
fn a_top_level_query_finds_an_earlier_mods_platform_where_it_starts() {
    let files: [(&str, &[u8]); 2] = [
        ("a.lua", b"platform('p', { position = function(_, self) print('posed') return self.position + vec3(5, 0, 0) end })"),
        ("b.lua", b"print(#world.overlap(vec3(5, 0, 0), 1), #world.overlap(vec3(0, 0, 0), 1), world.get('a:p').position.x)"),
    ];
    let game = Game::of(&["a.lua", "b.lua"], &files);
    assert_eq!(game.prints(), ["1\t0\t5", "posed"]);
    assert_near(game.at("a:p"), [5.0, 0.0, 0.0], 0.0);
}

#[test]
fn the_tap_marker_rides_its_platform_through_a_reload() {
    let marker = |reloads: bool| {
        let mut game = Game::new(format!(
            "{LIBRARY} player.control = controls.tap() player.speed = 1
             platform({{ size = vec3(40, 1, 40), position = function(t) return vec3(t, -0.5, 0) end }})"
        ));
        game.run(10)
            .set("pointer", [0.0, 0.5])
            .tap("mouse_left")
            .run(20);
        if reloads {
            game.reload();
        }
        game.run(60).at("tap marker")
    };
    assert!(marker(false).x > 1.0);
    assert_near(marker(true), marker(false), 0.0);
}

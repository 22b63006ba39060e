//! Asking what changed a value.

use super::*;
use crate::input::recording::{Cue, Playback, format_line};
use crate::script::Subject;
use crate::simulation::{Inquiry, Question};

fn changes(script: &str, expression: &str, ticks: usize) -> Vec<String> {
    let mut game = Game::on_floor(script);
    game.playthrough
        .ask_why(Question::new("m", expression).unwrap());
    game.run(ticks).assert_no_error();
    let mut unasked = Game::on_floor(script);
    let ending = "math.random(), tostring({}), player.position, state";
    assert_eq!(
        game.ask(ending),
        unasked.run(ticks).ask(ending),
        "asking changed the game"
    );
    let texts = game.log.into_iter().filter_map(|entry| match entry {
        Entry::Change { text } => Some(text),
        _ => None,
    });
    texts.collect()
}

#[test]
fn the_line_is_named_wherever_it_stands_in_its_function() {
    let script = "local n = 0 on('tick', function()
          n += 1
          if n == 2 then state.boss = { hp = 3 } end
          local roll = math.random()
          if n == 4 then
            state.boss.hp -= 1
          end
        end)";
    assert_eq!(
        changes(
            script,
            "state.boss and state.boss.hp + 0 * math.random()",
            6
        ),
        [
            "m/main.lua:3: state.boss and state.boss.hp + 0 * math.random() went from nil to 3",
            "m/main.lua:6: state.boss and state.boss.hp + 0 * math.random() went from 3 to 2"
        ]
    );
    assert!(
        changes(script, "state.boss.hp", 3)[0].contains("went from an error (attempt to index nil")
    );
}

#[test]
fn a_step_of_the_hosts_is_named() {
    for (expression, culprit) in [
        ("world.time", "the clock"),
        ("crate.position", "the physics"),
        ("player.position", "the characters' movement"),
        ("lift.position", "m/main.lua:2"),
    ] {
        let script = "player.spawn = vec3(0, 9, 0) crate = prop({ position = vec3(5, 9, 0) }) on('tick', function() end)
            lift = platform({ position = function(t) return vec3(9, t, 0) end })";
        let last = changes(script, expression, 4).pop().unwrap();
        assert!(last.starts_with(&format!("{culprit}: ")), "{last}");
    }
    assert!(Question::new("m", "state.x =").is_err());
}

#[test]
fn a_line_is_named_inside_a_coroutine() {
    let script = "local co = coroutine.wrap(function() while true do coroutine.yield()
          state.n = 1
        end end) co() on('tick', function() co() end)";
    assert_eq!(
        changes(script, "state.n", 3),
        ["m/main.lua:2: state.n went from nil to 1"]
    );
}

/// Does as the window does, and gives the answer.
fn go_to_last_change(game: &mut Game, subject: &Subject, is_for_earlier: bool) -> String {
    game.send(Change::Halt).run(1);
    let mut inquiry = Inquiry::new(subject.clone(), is_for_earlier);
    let answer = std::iter::repeat_with(|| inquiry.advance(&mut game.playthrough))
        .flatten()
        .next()
        .unwrap();
    game.send(Change::Scrub(-(answer.ticks_back.unwrap_or(0) as i32)))
        .run(1);
    answer.text
}

fn subject(expression: &str) -> Subject {
    Question::new("m", expression).unwrap().subject
}

fn row(game: &Game, thing: &str, start: &str) -> Subject {
    let rows = game
        .playthrough
        .scripts()
        .rows_of(game.find(thing).unwrap());
    let row = rows.into_iter().find(|row| row.text.starts_with(start));
    row.unwrap_or_else(|| panic!("no row starts with {start}"))
        .subject
        .unwrap()
}

/// The value goes back to what it was within a few ticks, so no two snapshots differ in it.
#[test]
fn the_last_change_is_found_whichever_tick_it_was_in() {
    for tick in [1, 2, 28, 29, 30, 31, 32, 33, 61, 95, 96, 97] {
        let script = format!(
            "local function set(to)
               state.lit = to
             end local n = 0 state.lit = false on('tick', function() n += 1 print(n)
               if n == {tick} then set(true) end
               if n == {tick} + 3 then set(false) end
             end)"
        );
        let mut game = Game::on_floor(script);
        let lit = subject("state.lit");
        let answer = go_to_last_change(game.run(100), &lit, false);
        let expected =
            "m/main.lua:2: state.lit went from true to false\n  called from m/main.lua:5\n    2 | ";
        assert!(
            answer.starts_with(expected) && answer.contains("state.lit = to"),
            "{answer}"
        );
        assert_eq!(game.level().tick, tick + 3);
        assert!(
            go_to_last_change(&mut game, &lit, true)
                .contains("from false to true\n  called from m/main.lua:4")
        );
        assert_eq!((game.level().tick, &*game.ask("state.lit")), (tick, "true"));
        assert!(go_to_last_change(&mut game, &lit, true).starts_with("state.lit was false"));
        assert_eq!((game.level().tick, game.prints().len()), (tick, 100));
    }
}

#[test]
fn a_row_of_the_inspector_is_asked_about() {
    let game = format!(
        "{FLOOR} local function boss()
           return platform({{ state = {{ stats = {{ hp = 3 }}, ['end'] = 1, ['a\"b'] = 1 }}, update = function(self)
             if math.round(world.time * 60) == 10 then self.state.stats.hp = 2 self.state['end'] = 2 self.state['a\"b'] = 2 end
           end }})
         end
         boss().tags = {{ 'boss' }}"
    );
    let addon = "on('tick', function()\n if world.time > 0.5 then world.find('boss')[1].solid = false end end)";
    let files = [
        ("m/main.lua", game.as_bytes()),
        ("a/main.lua", addon.as_bytes()),
        ("a/mod.toml", b"[dependencies]\nm = '*'"),
    ];
    let mut game = Game::of(&["m", "a"], &files);
    let boss = game
        .run(60)
        .ask("world.find('boss')[1].name")
        .replace('"', "");
    let rows = game
        .playthrough
        .scripts()
        .rows_of(game.find(&boss).unwrap());
    assert_eq!(
        [&rows[1].text, &rows[2].text],
        ["made at m/main.lua:2", "  called from m/main.lua:6"]
    );
    for (start, culprit) in [
        ("solid = false", "a/main.lua:2"),
        ("state.stats.hp = 2", "m/main.lua:3"),
        ("state.end = 2", "m/main.lua:3"),
        ("state[\"a\"b\"] = 2", "m/main.lua:3"),
    ] {
        let subject = row(&game, &boss, start);
        let answer = go_to_last_change(&mut game, &subject, false);
        assert!(
            answer.starts_with(&format!("{culprit}: m:{boss}.")),
            "{answer}"
        );
    }
    game.assert_no_error();
}

#[test]
fn the_console_and_a_save_are_named() {
    let mut game = Game::on_floor("player.speed = 3");
    game.run(40)
        .save(format!("{FLOOR} player.speed = 4"))
        .run(40)
        .ask("state.cheat = true");
    let answer = go_to_last_change(&mut game, &subject("state.cheat"), false);
    assert_eq!(answer, "the console: state.cheat went from nil to true");
    let answer = go_to_last_change(&mut game, &subject("player.speed"), false);
    assert_eq!(
        (&*answer, game.level().tick),
        ("a save: player.speed went from 3 to 4", 41)
    );
}

#[test]
fn a_halt_is_recorded_and_pauses_whether_or_not_the_game_is_paused() {
    let line = |tick| format_line(tick, &Cue::Change(Change::Halt));
    let mut game = Game::on_floor("");
    game.playthrough.playback =
        Playback::parse("run.jsonl", (line(5) + &line(7)).as_bytes()).unwrap();
    assert_eq!(game.run(20).level().tick, 4);
}

#[test]
fn a_change_that_print_would_not_show_is_told() {
    let script =
        "state.x, state.big = 1, table.create(5000, 0) local n = 0 on('tick', function() n += 1
          if n == 2 then state.x += 1e-6 end
          if n == 3 then state.big[4000] = 1 end
          if n == 4 then state.big, state.zero = table.clone(state.big), -0 end
        end) state.zero = 0";
    assert_eq!(
        changes(script, "state.x", 5),
        ["m/main.lua:2: state.x went from 1.0 to 1.000001"]
    );
    assert_eq!(
        changes(script, "state", 5),
        [2, 3].map(|line| format!("m/main.lua:{line}: state changed, by less than `print` shows"))
    );
}

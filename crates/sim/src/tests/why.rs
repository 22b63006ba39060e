//! Asking what changed a value.

use super::*;
use crate::simulation::Question;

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

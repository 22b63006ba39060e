//! The player's own bindings and sensitivity.

use super::*;
use crate::input::recording::Playback;

fn prefer(json: &str) -> Change {
    Change::Preferences(std::sync::Arc::new(serde_json::from_str(json).unwrap()))
}

#[test]
fn a_rebound_side_replaces_its_key_and_keeps_diagonals_and_the_pad() {
    let mut game = Game::on_floor("");
    let movement = |game: &mut Game| game.run(1).now.actions.get("move").reading.vector;
    game.send(prefer(
        r#"{"bindings": {"move": {"keyboard": {"up": "i"}}}}"#,
    ));
    assert_eq!(movement(game.hold("w")), DVec2::ZERO);
    assert!(movement(game.hold("i").hold("d")).abs_diff_eq(DVec2::ONE.normalize(), 1e-9));
    game.release("i").release("d");
    assert_eq!(movement(game.set("left_stick", [0.0, 1.0])), DVec2::Y);
}

#[test]
fn a_preference_does_not_bring_back_what_a_level_has_taken_away() {
    let bindings = r#"{"bindings": {"jump": {"keyboard": {"button": "k"}}, "move": {"keyboard": {"up": "i"}}}}"#;
    let play = |level: &str| {
        let mut game = Game::on_floor(level);
        game.send(prefer(bindings)).run(5).tap("k").hold("i").run(5);
        (game.count(Entry::Jump), game.feet().z < 0.0)
    };
    assert_eq!(play(""), (1, true));
    assert_eq!(
        play("input.bind('jump') input.bind('move', { left = 'a', right = 'd' })"),
        (0, false)
    );
}

#[test]
fn a_key_that_the_player_chose_works_no_tool() {
    for key in ["p", "r", "f5"] {
        let mut game = Game::on_floor("");
        let bindings = r#"{"bindings": {"jump": {"keyboard": {"button": "KEY"}}}}"#;
        game.send(prefer(&bindings.replace("KEY", key))).run(10);
        game.hold(key).run(10);
        assert_eq!(
            (game.count(Entry::Jump), game.level().tick),
            (1, 20),
            "{key}"
        );
    }
}

#[test]
fn a_tool_keeps_a_key_that_was_chosen_for_it_or_for_an_action_that_is_not_there() {
    let ticks_run = |level: &str, bindings: &str| {
        let mut game = Game::on_floor(level);
        game.send(prefer(&format!(r#"{{"bindings": {{{bindings}}}}}"#)))
            .run(10);
        game.hold("p").run(10).level().tick
    };
    let on_p = |action| format!(r#""{action}": {{"keyboard": {{"button": "p"}}}}"#);
    assert_eq!(ticks_run("input.bind('dash', 'x')", &on_p("dash")), 20);
    assert_eq!(ticks_run("", &on_p("dash")), 10);
    assert_eq!(ticks_run("input.bind('jump')", &on_p("jump")), 10);
    assert_eq!(ticks_run("", &[on_p("jump"), on_p("pause")].join(",")), 10);
}

#[test]
fn a_recording_holds_a_change_of_sensitivity_in_the_middle() {
    let recording = r#"{"tick": 1, "source": "mouse", "value": [100, 20]}
        {"tick": 2, "source": "preferences", "value": {"mouse_sensitivity": 2, "invert_y": true}}
        {"tick": 3, "source": "mouse", "value": [100, 20]}
"#;
    let mut game = Game::on_floor("");
    game.playthrough.playback = Playback::parse("file", recording.as_bytes()).unwrap();
    let settings = game.run(3).camera().settings;
    assert_eq!(
        [settings.yaw, settings.pitch],
        [-15.0 - 30.0, 30.0 + 3.0 - 6.0]
    );
}

#[test]
fn bad_preferences_in_a_file_are_named() {
    for (value, words) in [
        (r#"{"mouse_sensitivity": 1e300}"#, "from 0.1 to 4"),
        (
            r#"{"bindings": {"jump": {"keyboard": {"button": "spaec"}}}}"#,
            "\"space\"",
        ),
        (r#"{"invert": true}"#, "invert_x"),
    ] {
        let line = format!("{{\"tick\": 1, \"source\": \"preferences\", \"value\": {value}}}\n");
        let error = Playback::parse("file", line.as_bytes())
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("file:1: ") && error.contains(words),
            "{error}"
        );
    }
}

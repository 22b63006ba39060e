//! `base:story`.

use super::*;

const STORY: &str = "local story = require('base:story')
    talk = story('talk', {
      story.say('Keeper', 'Hello.'),
      story.ask('Open it?', { { 'Yes', story.say(nil, 'Déjà vu.'), sequence.call(function() print('opened') end) }, { 'No' } }),
    })";

fn started(script: &str) -> Game {
    let mut game = Game::on_floor(script);
    game.run(5).ask("talk:start()");
    game
}

#[test]
fn it_holds_the_player_and_follows_the_answer() {
    let mut game = started(STORY);
    assert_eq!(game.hold("w").run(60).texts(), ["Keeper", "Hello."]);
    assert_eq!(
        game.tap("space").run(60).tap("space").run(1).texts(),
        ["Open it?", "Yes", "No"]
    );
    assert_eq!(game.choose("m:story talk answer 1").run(3).texts(), ["Déj"]);
    assert_eq!(game.tap("space").run(1).ask("talk:running()"), "false");
    assert_eq!(
        (game.prints(), game.count(Entry::Jump), game.feet().z),
        (vec!["opened"], 0, 0.0)
    );
    assert!(game.run(30).feet().z < -1.0 && game.texts().is_empty());
    game.assert_no_error();
}

#[test]
fn a_save_stays_on_the_step_and_lets_go_if_the_story_has_gone() {
    let mut game = started(STORY);
    game.run(9).tap("space").run(60);
    game.save(format!("{FLOOR}{LIBRARY}{}", STORY.replace("Open", "Shut")));
    assert_eq!(game.texts(), ["Shut it?", "Yes", "No"]);
    assert!(game.save(FLOOR).hold("w").run(30).feet().z < -1.0);
    game.assert_no_error();
}

#[test]
fn it_looks_and_fades_and_gives_the_camera_back() {
    let mut game = started(
        "local story = require('base:story')
         camera.control = function() return vec3(0, 50, 1) end
         talk = story('talk', { story.look(vec3(9, 3, 0), vec3(0, 0, 0), 1), story.fade('black', 0.5), story.fade(false, 0.5) })",
    );
    assert_near(game.run(75).now.view().eye, [9.0, 3.0, 0.0], 1e-6);
    let opacity = game.playthrough.scripts().panels()[0].opacity.unwrap();
    assert!((opacity - 0.5).abs() < 0.05, "{opacity}");
    assert_near(game.run(50).now.view().eye, [0.0, 50.0, 1.0], 1e-6);
    assert!(game.playthrough.scripts().panels().is_empty());
}

#[test]
fn mistakes_are_named_at_the_load() {
    for (steps, words) in [
        ("story.say('Only one')", "text"),
        ("story.say('A', 'B', { image = 'face.png' })", "face.png"),
        ("story.ask('Well?', {})", "needs an answer"),
        ("story.ask('Well?', { { 'Yes', print } })", "step 1"),
        ("'Hello'", "step 1"),
    ] {
        let script = format!("local story = require('base:story') story('s', {{ {steps} }})");
        Game::new(script).assert_error(&["m/main.lua:1:", words]);
    }
}

#[test]
fn a_portrait_is_the_mods_own_file() {
    let main = b"local story = require('base:story') story('s', { story.say('A', 'B', { image = 'a.png' }) }):start()";
    let mut game = Game::of(
        &["m"],
        &[("m/main.lua", main), ("m/a.png", &hud::png(2, 2))],
    );
    let panels = game.run(1).playthrough.scripts().panels();
    assert!(panels.iter().any(|panel| panel.image.is_some()));
}

#[test]
fn a_save_does_not_tell_the_opening_story_again() {
    let mut game = Game::on_floor(
        "talk = require('base:story')('intro', { sequence.wait(0.1) }) talk:start()",
    );
    assert_eq!(game.run(1).ask("talk:running()"), "true");
    assert_eq!(game.run(9).reload().run(1).ask("talk:running()"), "false");
    assert_eq!(game.ask("talk:start() return talk:running()"), "true");
}

//! Recordings hold all that changes the game, and the tools work while one plays.

use serde_json::json;
use teacup_mods::Origin;

use super::*;
use crate::input::recording::{Ending, Playback, Recorder, Shortfall};

const LEVEL: &str = "platform('floor', { size = vec3(400, 1, 400), position = vec3(0, -0.5, 0) })
    n = 0 on('tick', function() n += world.settings.step world.saved.n = n if n % 10 == 0 then print(n) end end)";

fn fresh() -> Game {
    let files: [(&str, &[u8]); 2] = [
        ("m/main.lua", LEVEL.as_bytes()),
        ("m/mod.toml", b"[settings.step]\ndefault = 1"),
    ];
    Game::of(&["m"], &files)
}

fn record(play: impl FnOnce(&mut Game)) -> (Game, Game) {
    let mut game = fresh();
    let path = game.folder.path().join("run.jsonl");
    let recorder = Recorder::create(&path, &game.playthrough.request().beginning()).unwrap();
    game.playthrough.recorder = Some(recorder.clone());
    play(&mut game);
    recorder.finish(true).unwrap();
    let mut replay = fresh();
    replay.playthrough.playback = Playback::open(&path).unwrap();
    (game, replay)
}

#[test]
fn the_menu_and_the_console_are_replayed() {
    let (game, mut replay) = record(|game| {
        let own = game.playthrough.request().mods[0].clone();
        let built_in = |name: &str| Origin::BuiltIn(name.into());
        let (mod_name, name) = ("m".into(), "step".into());
        for command in [
            Command::Restart,
            Command::Set {
                mod_name,
                name,
                value: json!(2),
            },
            Command::Switch(vec![own.clone(), built_in("double_jump")]),
            Command::Play(vec![built_in("obby")]),
            Command::Play(vec![own, built_in("double_jump")]),
        ] {
            game.tap("space").run(15).playthrough.obey(command);
        }
        game.hold("w").run(5).ask("player.speed = 2 print('typed')");
        game.tap("space").run(10).tap("space").run(30);
    });
    replay.run(game.playthrough.steps() as usize);
    assert_eq!(replay.log, game.log);
    assert_eq!(
        replay.playthrough.expected_ending(),
        Some(game.playthrough.ending())
    );
    assert_eq!(replay.playthrough.ending(), game.playthrough.ending());
}

#[test]
fn a_recording_cannot_name_a_path() {
    let mut game = fresh();
    let value = json!({ "mods": [game.folder.path().join("m")] });
    let line = json!({ "tick": 1, "source": "play", "value": value }).to_string();
    game.playthrough.playback = Playback::parse("file", line.as_bytes()).unwrap();
    game.run(2).assert_error(&["cannot be found", "--mods"]);
}

#[test]
fn a_replay_can_be_paused_stepped_and_rewound_and_still_ends_as_it_did() {
    let (game, mut replay) = record(|game| {
        game.hold("w")
            .run(40)
            .tap("space")
            .run(20)
            .rewind(10)
            .hold("d")
            .run(50);
    });
    assert_eq!(replay.hold("s").run(30).tap("p").run(9).level().tick, 30);
    assert!(replay.playthrough.timeline().is_paused());
    assert_eq!(replay.tap("period").run(3).level().tick, 31);
    assert_eq!(replay.rewind(20).run(1).ask("n"), "11");
    assert_eq!(replay.send(Change::Scrub(500)).run(1).level().tick, 31);
    replay.tap("p").run(45).rewind(25);
    while !replay.playthrough.playback.is_over() {
        replay.run(1);
    }
    assert_eq!(replay.playthrough.steps(), game.playthrough.steps());
    assert_eq!(
        (replay.feet(), replay.prints()),
        (game.feet(), game.prints())
    );
}

#[test]
fn an_ending_falls_short_by_distance_or_by_respawns() {
    let ending = |x: f64, respawns| Ending {
        position: [x, 0.0, 0.0],
        respawns,
    };
    assert_eq!(ending(2.0, 0).compare(ending(0.0, 1)), Ok(()));
    assert_eq!(
        ending(2.5, 1).compare(ending(0.0, 1)),
        Err(Shortfall::Elsewhere { metres: 2.5 })
    );
    assert_eq!(
        ending(0.0, 2).compare(ending(0.0, 1)),
        Err(Shortfall::Respawned {
            now: 2,
            recorded: 1
        })
    );
}

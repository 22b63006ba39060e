//! What release 0.1.0 stored opens whole, and plays as it did. The files are in tests/released/.

use super::*;

/// Mended faults may move things by a hair, and no further.
const TOLERANCE: f64 = 0.02;

/// Every field that the release gave must be there, with its value. New fields may join them.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => {
            for (key, value) in fields {
                assert_holds(&now[key], value, &format!("{path}.{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (index, item) in items.iter().enumerate() {
                assert_holds(&now[index], item, &format!("{path}[{index}]"));
            }
        }
        Value::Number(number) => {
            let error = now.as_f64().unwrap_or(f64::NAN) - number.as_f64().unwrap();
            assert!(error.abs() <= TOLERANCE, "{path} is {now}, and was {then}");
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

fn run_among_released_files(arguments: &str) -> Outcome {
    let scratch = Scratch::new();
    let mut command = scratch.command(arguments.split(' '));
    Outcome::of(command.current_dir(checkout().join("tests/released"))).expect(0, "")
}

#[test]
fn released_mods_and_recordings_give_their_traces() {
    for (name, arguments) in [
        ("starter", "sim starter --ticks 120 --every 60"),
        (
            "fair",
            "sim fair.zip dash.lua --input fair.jsonl --ticks 420 --every 60",
        ),
    ] {
        let path = checkout().join(format!("tests/released/{name}.trace.jsonl"));
        let then = std::fs::read_to_string(path).unwrap();
        let then = then.lines().map(|line| line.parse::<Value>().unwrap());
        let now = run_among_released_files(arguments).trace();
        assert_holds(&now.into(), &then.collect(), name);
    }
}

#[test]
fn released_mods_pass_check() {
    run_among_released_files("check starter fair.zip ride_kit dash.lua");
}

const DIARY: &str = "7\t0.5\tcafé\t2\tfalse\t-inf";

/// Copies the files of one of the release's folders.
fn copy_released(folder: &str, scratch: &Scratch, to: &str) {
    let entries = checkout().join("tests/released").join(folder).read_dir();
    for entry in entries.unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        scratch.write(
            &format!("{to}/{name}"),
            std::fs::read(entry.path()).unwrap(),
        );
    }
}

#[test]
fn released_saves_and_settings_are_found_even_after_a_namesake_has_played() {
    let scratch = Scratch::new();
    for folder in ["diary", "lone", "saves"] {
        copy_released(folder, &scratch, folder);
    }
    scratch.write("racer/main.lua", "world.saved = { lap = 2 }");
    scratch
        .run("sim racer/main.lua --ticks 1 --saves saves")
        .expect(0, "");
    for runs in [4, 5] {
        let played = scratch.run("sim diary lone/main.lua --ticks 1 --saves saves");
        assert_eq!(
            played.expect(0, "").prints(),
            [format!("{runs}\t{DIARY}"), runs.to_string()]
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_released_game_and_its_next_version_find_its_saves() {
    const RELEASED: &str = "data/teacup/game-%5ao%c3%ab%27s%20diary%20by%20%5ao%c3%ab/saves";
    let scratch = Scratch::new();
    copy_released("saves", &scratch, RELEASED);
    copy_released("diary", &scratch, "diary");
    let manifest = [b"id = 'diary'\n".to_vec(), scratch.read("diary/mod.toml")];
    scratch.write("diary/mod.toml", manifest.concat());
    scratch.run("export diary -o game").expect(0, "");
    let play = |saves: &str| {
        let mut game = scratch.program(scratch.path("game/Zoë's diary"));
        game.args(["sim", "--ticks", "1", "--saves"])
            .arg(scratch.path(saves));
        Outcome::of(&mut game).expect(0, "").prints().concat()
    };
    for runs in [4, 5] {
        assert_eq!(
            play("data/teacup/game-diary/saves"),
            format!("{runs}\t{DIARY}")
        );
    }
    copy_released("game.data", &scratch, "game/game.data");
    assert_eq!(play(RELEASED), format!("4\t{DIARY}"));
}

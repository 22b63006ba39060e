//! Exported games.

use super::*;

/// A level with a dependency and an add-on, exported and then moved away from them.
fn exported() -> Scratch {
    let scratch = Scratch::new();
    let level = format!("{FLOOR} print(require('kit:word'))");
    scratch
        .write(
            "work/kit/mod.toml",
            "version = '1.0.0'\nlicense = 'CC0-1.0'",
        )
        .write("work/kit/word.lua", "return 'from the kit'")
        .write("work/kit/art/LICENSE.txt", "Drawn for all to use.")
        .write("work/hop/mod.toml", "[dependencies]\nkit = '1'")
        .write("work/hop/main.lua", level);
    scratch
        .run("export work/hop double_jump -o work/hop/out")
        .expect(0, "Wrote");
    // The game that lies in the mod's folder is no part of the mod.
    scratch.run("pack work/hop").expect(0, "(1 kB)");
    std::fs::rename(scratch.path("work/hop/out"), scratch.path("game")).unwrap();
    std::fs::remove_dir_all(scratch.path("work")).unwrap();
    scratch
}

fn run_game(scratch: &Scratch, arguments: &str) -> Outcome {
    let program = scratch.path(&format!("game/hop{}", std::env::consts::EXE_SUFFIX));
    Outcome::of(scratch.program(program).args(arguments.split_whitespace()))
}

#[test]
fn a_game_stands_alone_with_its_licences_and_takes_a_players_mods() {
    let scratch = exported();
    let prints = |arguments| run_game(&scratch, arguments).expect(0, "").prints();
    assert_eq!(prints("sim --ticks 1"), ["from the kit"]);
    run_game(&scratch, "check").expect(0, "double_jump: ok");

    scratch.write("game/mods/hat.lua", "print('a hat')");
    assert_eq!(prints("sim hat --ticks 1"), ["from the kit", "a hat"]);
    let listed = run_game(&scratch, "list").out;
    assert!(
        listed.contains("hat") && !listed.contains("obby"),
        "{listed}"
    );

    let licenses =
        |file| String::from_utf8(scratch.read(&format!("game/licenses/{file}"))).unwrap();
    assert!(licenses("mods.txt").contains("CC0-1.0"));
    assert!(licenses("mods.txt").contains("Drawn for all to use."));
    assert!(licenses("third-party.txt").contains("Roblox Corporation"));
    assert!(licenses("fonts.txt").contains("Open Font License"));

    let description = String::from_utf8(scratch.read("game/game.data/game.toml")).unwrap();
    scratch.write("game/game.data/game.toml", description.replace('\n', "\r"));
    std::fs::remove_file(scratch.path("game/game.data/2-hop.zip")).unwrap();
    run_game(&scratch, "sim").expect(2, "2-hop.zip is part of this game");
}

#[test]
fn the_editing_tools_are_off_unless_asked_for() {
    let scratch = exported();
    scratch.write("in.jsonl", "{\"tick\": 7, \"source\": \"r\", \"value\": 1}");
    for (flag, time) in [("", 0.2), ("--tools", 0.0)] {
        let arguments = format!("sim --ticks 12 --input in.jsonl {flag}");
        assert_eq!(run_game(&scratch, &arguments).trace()[12]["time"], time);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_has_its_own_data_folder_and_leaves_word_there_if_it_has_no_window() {
    let scratch = exported();
    let mut game = scratch.program(scratch.path("game/hop"));
    game.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let outcome = Outcome::of(&mut game).expect(0, "Running hop without one");
    assert!(outcome.out.contains("from the kit"));
    assert_eq!(scratch.names_in("data/teacup"), ["game-hop"]);
    assert_eq!(scratch.names_in("data/teacup/game-hop"), ["last-error.txt"]);
}

#[test]
fn nothing_is_exported_over_a_folder_or_from_a_broken_mod() {
    let scratch = Scratch::new();
    scratch.write("m.lua", FLOOR).write("used/.hidden", "");
    scratch
        .run("export m.lua -o used")
        .expect(2, "already there");
    scratch
        .run("export m.lua -o m.lua")
        .expect(2, "already there");
    let with_script = "export m.lua -o game --with m.lua";
    scratch.run(with_script).expect(2, "not a program");
    scratch.write("m.lua", "platform(");
    scratch.run("export m.lua -o game").expect(1, "m/m.lua:1:");
    assert_eq!(scratch.names_in("."), ["m.lua", "used"]);
}

#[test]
fn a_game_for_windows_opens_no_console() {
    const PE_HEADER: usize = 0x80;
    const SUBSYSTEM: usize = PE_HEADER + 92;
    let mut program = vec![0; 512];
    program[..2].copy_from_slice(b"MZ");
    program[0x3c] = PE_HEADER as u8;
    program[PE_HEADER..][..2].copy_from_slice(b"PE");
    program[SUBSYSTEM] = 3;
    let scratch = Scratch::new();
    scratch
        .write("teacup.exe", &program)
        .write("m/main.lua", FLOOR)
        .write("m/mod.toml", "name = 'who?'");
    let export = scratch.run("export m -o game --with teacup.exe");
    export.expect(0, "does not look like a Teacup");
    program[SUBSYSTEM] = 2;
    assert_eq!(scratch.read("game/who_.exe"), program);
}

#[test]
fn the_licences_name_every_crate_in_the_lock_file() {
    let read = |path| std::fs::read_to_string(checkout().join(path)).unwrap();
    let licenses = read("assets/licenses/third-party.txt");
    let lock: toml::Table = read("Cargo.lock").parse().unwrap();
    for package in lock["package"].as_array().unwrap() {
        let [name, version] = ["name", "version"].map(|key| package[key].as_str().unwrap());
        assert!(
            name == "teacup" || licenses.contains(&format!("\n{name} {version}: ")),
            "{name} {version} is missing; run assets/licenses/update.py"
        );
    }
}

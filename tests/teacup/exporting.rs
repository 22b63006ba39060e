//! Exported games.

mod web;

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
    for words in [
        "Open Font License",
        "M+",
        "DejaVu",
        "Fira Mono",
        "Cantarell",
    ] {
        assert!(licenses("fonts.txt").contains(words), "{words}");
    }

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

/// Stands in for a Teacup, which is slow to copy.
const SMALL_PROGRAM: &[u8] = b"\x7fELF\0GLIBC_2.2.5\0GLIBC_2.31\0GLIBC_2.9\0game.data/game.toml";

fn export_small(scratch: &Scratch, mods: &str) -> Outcome {
    let _ = std::fs::remove_dir_all(scratch.path("game"));
    scratch.write("small", SMALL_PROGRAM);
    scratch.run(&format!("export {mods} -o game --with small"))
}

#[test]
fn a_game_is_checked_as_a_whole() {
    let scratch = Scratch::new();
    scratch
        .write(
            "level.lua",
            format!("{FLOOR} on('jump', function() world.emit('go', 1) end)"),
        )
        .write(
            "extra/main.lua",
            "on('level:go', function(data) print(data.x) end)",
        )
        .write(
            "extra/walkthrough.jsonl",
            "{\"tick\": 30, \"source\": \"space\", \"value\": 1}\n",
        );
    scratch.run("check level.lua extra").expect(0, "");
    export_small(&scratch, "level.lua extra").expect(1, "extra/main.lua:1:");

    scratch.write(
        "rider.lua",
        "assert(world.cast(vec3(9, 1, 9), vec3(9, -2, 9)), 'no floor')",
    );
    scratch
        .run("check level.lua rider.lua")
        .expect(1, "no floor");
    export_small(&scratch, "level.lua rider.lua").expect(0, "level with rider: ok");

    scratch
        .write("user/mod.toml", "[dependencies]\nkit = '*'")
        .write("user/main.lua", FLOOR)
        .write("kit/mod.toml", "")
        .write("kit/late.lua", "this is not Lua");
    export_small(&scratch, "user").expect(1, "kit/late.lua:1:");
    assert!(!scratch.path("game").exists());
}

#[test]
fn every_licence_of_a_mod_is_shipped_and_nothing_else() {
    let scratch = Scratch::new();
    let licenses = [
        "LICENSES/CC-BY-4.0.txt",
        "fonts/OFL.txt",
        "MIT-LICENSE",
        "art/wall.png.license",
    ];
    for path in licenses {
        scratch.write(&format!("m/{path}"), format!("terms of {path}"));
    }
    for path in [
        "credits.mp3",
        "credits.WAV",
        "LICENSES/badge.jpeg",
        "notes.txt",
    ] {
        scratch.write(&format!("m/{path}"), "no licence");
    }
    scratch
        .write("m/main.lua", FLOOR)
        .write("m/credits.mp4", b"\0no licence")
        .write("m/NOTICE", b"\xa9 Zo\xeb");
    export_small(&scratch, "m").expect(0, "glibc 2.31 or newer");
    let notices = String::from_utf8(scratch.read("game/licenses/mods.txt")).unwrap();
    for path in licenses {
        assert!(notices.contains(&format!("terms of {path}")), "{notices}");
    }
    assert!(!notices.contains("no licence"), "{notices}");
    let copy = notices
        .split("See ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    let copy = format!("game/licenses/{}", copy.trim_end_matches('.'));
    assert_eq!(scratch.read(&copy), b"\xa9 Zo\xeb");
}

/// Each version keeps its data where `play` would, and says how often it has been run.
#[test]
#[cfg(target_os = "linux")]
fn a_new_version_finds_its_saves_and_a_namesake_does_not() {
    let scratch = exported();
    let counter = "world.saved.runs = (world.saved.runs or 0) + 1 print(world.saved.runs)";
    let play = |manifest: &str| {
        scratch
            .write("m/mod.toml", manifest)
            .write("m/main.lua", counter);
        let folder = format!("game-{}", fastrand::u64(..));
        scratch.write("small", SMALL_PROGRAM);
        scratch
            .run(&format!("export m -o {folder} --with small"))
            .expect(0, "");
        let program = scratch.path(&format!("{folder}/real"));
        std::fs::hard_link(scratch.path("game/hop"), &program).unwrap();
        let description = scratch.read(&format!("{folder}/game.data/game.toml"));
        let description: toml::Table = toml::from_slice(&description).unwrap();
        let id = description["id"].as_str().unwrap().replace(' ', "%20");
        let saves = scratch.path(&format!("data/teacup/game-{id}/saves"));
        let mut game = scratch.program(program);
        game.args(["sim", "--ticks", "1", "--saves"]).arg(saves);
        Outcome::of(&mut game).expect(0, "").prints().concat()
    };
    let versions = [
        "authors = ['zoe']",
        "authors = ['abe', 'zoe']",
        "authors = ['bob']",
        "authors = ['abe', 'zoe']\nid = 'x'",
        "authors = ['a studio']\nid = 'x'\nname = 'renamed'",
        "",
        "authors = ['ann']",
    ];
    assert_eq!(versions.map(play), ["1", "2", "1", "3", "4", "1", "2"]);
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
            package.get("source").is_none() || licenses.contains(&format!("\n{name} {version}: ")),
            "{name} {version} is missing; run assets/licenses/update.py"
        );
    }
}

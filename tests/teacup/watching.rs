//! Saves are noticed, however an editor makes them.

use super::*;

#[test]
fn every_way_of_saving_reloads_once_and_litter_does_not() {
    for flags in [&[][..], &["--poll"]] {
        let scratch = Scratch::new();
        let script = |version: u32| format!("{FLOOR} print('version {version}')");
        scratch.write("m/main.lua", script(0));
        let mut game = Running::start(
            scratch.command(["sim", "m", "--watch", "--brief"].iter().chain(flags)),
            false,
        );
        game.until("\"grounded\":true");
        let rename =
            |from: &str, to: &str| std::fs::rename(scratch.path(from), scratch.path(to)).unwrap();

        scratch
            .write("m/.main.lua.swp", "junk")
            .write("m/notes.txt", "hello")
            .write("m/main.lua", script(0));
        scratch.write("m/main.lua", script(1));
        game.until("version 1");
        scratch.write("m/main.lua.tmp", script(2));
        rename("m/main.lua.tmp", "m/main.lua");
        game.until("version 2");
        scratch.write("fresh/main.lua", script(3));
        std::fs::remove_dir_all(scratch.path("m")).unwrap();
        rename("fresh", "m");
        game.until("version 3");
        rename("m/main.lua", "m/main.lua~");
        scratch.write("m/main.lua", script(4));
        game.until("version 4");

        let later = game
            .seen
            .iter()
            .skip_while(|line| !line.contains("\"grounded\":true"));
        assert!(
            later
                .clone()
                .all(|line| line.contains("\"grounded\":true") && !line.contains("\"error\""))
        );
        assert_eq!(later.filter(|line| line.contains("\"reload\"")).count(), 4);
    }
}

/// Runs a story once with the system's notices and once with polling.
fn both_ways(prepare: impl Fn(&Scratch), path: &str, story: impl Fn(&Scratch, &mut Running)) {
    for flags in [&[][..], &["--poll"]] {
        let scratch = Scratch::new();
        prepare(&scratch);
        let arguments = ["sim", path, "--watch", "--brief"];
        let mut game = Running::start(scratch.command(arguments.iter().chain(flags)), false);
        game.until("\"tick\":20,");
        story(&scratch, &mut game);
    }
}

fn says(word: &str) -> String {
    format!("{FLOOR} print('{word}')")
}

#[test]
#[cfg(unix)]
fn a_save_that_keeps_the_size_and_the_time_is_seen() {
    let save = |scratch: &Scratch, word: &str| {
        scratch.write("draft", says(word));
        let draft = std::fs::File::options()
            .write(true)
            .open(scratch.path("draft"));
        let time = std::time::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
        draft.unwrap().set_modified(time).unwrap();
        std::fs::rename(scratch.path("draft"), scratch.path("m.lua")).unwrap();
    };
    both_ways(
        |scratch| save(scratch, "save 0"),
        "m.lua",
        |scratch, game| {
            for word in ["save 1", "save 2"] {
                save(scratch, word);
                game.until(word);
            }
        },
    );
}

#[test]
fn a_dependency_is_noticed_however_it_arrives() {
    let prepare = |scratch: &Scratch| _ = scratch.write("m/main.lua", FLOOR);
    both_ways(prepare, "m", |scratch, game| {
        let needs = "[dependencies]\nkit = '*'\n[optional_dependencies]\nhat = '*'";
        scratch.write("m/mod.toml", needs);
        game.until("needs kit");

        scratch.write("m/main.lua", "print(require('kit:lib.word'))");
        scratch.write("kit/notes.txt", "The rest is still being copied.");
        game.wait(30);
        scratch.write("kit/mod.toml", "version = '1.0.0'");
        game.until("has no file");
        scratch.write("kit/lib/word.lua", "return 'found'");
        game.until("\"found\"");
        scratch.write("kit/lib/word.lua", "return 'changed'");
        game.until("\"changed\"");

        scratch.write("mods/hat/main.lua", "print('a new mods folder')");
        game.until("a new mods folder");
        scratch.write("kit-2/lib/word.lua", "return 'newer'");
        scratch.write("kit-2/mod.toml", "name = 'kit'\nversion = '2.0.0'");
        game.until("\"newer\"");
    });
}

#[test]
fn a_parent_folder_that_is_rebuilt_or_swapped_is_still_watched() {
    let prepare = |scratch: &Scratch| _ = scratch.write("out/deep/m/main.lua", FLOOR);
    both_ways(prepare, "out/deep/m", |scratch, game| {
        let save = |game: &mut Running, word: &str| {
            scratch.write("out/deep/m/main.lua", says(word));
            game.until(word);
        };
        std::fs::remove_dir_all(scratch.path("out")).unwrap();
        game.until("it is gone");
        save(game, "rebuilt");
        save(game, "saved after the rebuild");

        scratch.write("next/deep/m/main.lua", says("swapped"));
        std::fs::rename(scratch.path("out"), scratch.path("old")).unwrap();
        std::fs::rename(scratch.path("next"), scratch.path("out")).unwrap();
        game.until("swapped");
        save(game, "saved after the swap");
    });
}

#[test]
#[cfg(unix)]
fn a_link_that_is_repointed_is_followed_and_the_mod_stays_itself() {
    let point = |scratch: &Scratch, version: &str| {
        let counts = "state.loads = (state.loads or 0) + 1 print('load ' .. state.loads)";
        scratch.write(&format!("{version}/main.lua"), says(version) + counts);
        std::os::unix::fs::symlink(version, scratch.path("next")).unwrap();
        std::fs::rename(scratch.path("next"), scratch.path("current")).unwrap();
    };
    both_ways(
        |scratch| point(scratch, "first"),
        "current",
        |scratch, game| {
            point(scratch, "second");
            assert!(game.until("load 2").contains("\"ground\":\"first:floor\""));
            scratch.write("second/main.lua", says("saved"));
            game.until("saved");
        },
    );
}

#[test]
fn models_images_and_sounds_reload_and_so_does_a_single_script() {
    let prepare = |scratch: &Scratch| _ = scratch.write("m/main.lua", FLOOR);
    both_ways(prepare, "m", |scratch, game| {
        for file in ["a.gltf", "a.bin", "art/a.PNG", "art/a.PNG", "a.ogg"] {
            scratch.write(&format!("m/{file}"), game.seen.len().to_string());
            game.until("\"reload\"");
        }
    });
    let prepare = |scratch: &Scratch| _ = scratch.write("m.lua", FLOOR);
    both_ways(prepare, "m.lua", |scratch, game| {
        for word in ["once", "twice"] {
            scratch.write("m.tmp", says(word));
            std::fs::rename(scratch.path("m.tmp"), scratch.path("m.lua")).unwrap();
            game.until(word);
        }
    });
}

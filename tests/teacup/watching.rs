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

#[test]
fn a_missing_dependency_loads_when_it_turns_up() {
    let scratch = Scratch::new();
    scratch
        .write("m/mod.toml", "[dependencies]\nkit = '*'")
        .write("m/main.lua", "print(require('kit:word'))");
    let mut game = Running::start(scratch.command(["sim", "m", "--watch", "--brief"]), false);
    game.until("needs kit");
    scratch
        .write("elsewhere/kit/mod.toml", "")
        .write("elsewhere/kit/word.lua", "return 'found'");
    std::fs::rename(scratch.path("elsewhere/kit"), scratch.path("kit")).unwrap();
    game.until("\"found\"");
    scratch.write("kit/word.lua", "return 'changed'");
    game.until("\"changed\"");
}

//! `levels` in mod.toml, `world.level` and `world.enter`.

use super::*;

const MANIFEST: &[u8] = b"levels = ['title', 'cave']";
const MAIN: &str = "platform(world.level, {}) print(world.level, state.lives) on('tick', function() state.lives = 0 end)";

fn game() -> Game {
    Game::of(
        &["m"],
        &[("m/mod.toml", MANIFEST), ("m/main.lua", MAIN.as_bytes())],
    )
}

#[test]
fn a_level_is_entered_restarted_and_saved_in() {
    let mut game = game();
    game.run(5).ask("world.enter('cave', { lives = 3 })");
    game.run(1);
    assert_eq!((game.find("title"), game.level().tick), (None, 0));
    game.run(5)
        .tap("f5")
        .run(5)
        .save(format!("{MAIN} -- edited"));
    assert_eq!(
        game.prints(),
        ["title\tnil", "cave\t3", "cave\t3", "cave\t0"]
    );
    game.playthrough.obey(Command::Enter("title".into()));
    assert_eq!(game.run(1).prints()[4], "title\tnil");
}

#[test]
fn a_rewind_goes_back_through_the_door() {
    let mut game = game();
    game.run(10).ask("world.enter('cave')");
    game.run(6).rewind(8);
    assert_eq!(
        game.ask("world.level, math.round(world.time * 60)"),
        "\"title\"\t8"
    );
    assert!(game.find("title").is_some() && game.find("cave").is_none());
    assert_eq!(game.run(20).ask("world.level"), "\"title\"");
}

#[test]
fn an_addon_reads_the_games_level_and_gets_none_of_its_state() {
    let files: &[(&str, &[u8])] = &[
        ("m/mod.toml", MANIFEST),
        ("m/main.lua", b""),
        ("extra/mod.toml", b"addon = true\nlevels = ['other']"),
        ("extra/main.lua", b"print(world.level, state.lives)"),
    ];
    let mut game = Game::of(&["m", "extra"], files);
    game.ask("world.enter('cave', { lives = 3 })");
    assert_eq!(game.run(1).prints(), ["title\tnil", "cave\tnil"]);
}

#[test]
fn a_level_that_leaves_the_list_is_played_until_a_restart() {
    let mut game = game();
    game.save_file("m/mod.toml", "levels = ['cave']");
    assert_eq!(game.ask("world.level"), "\"title\"");
    assert_eq!(game.tap("f5").run(1).ask("world.level"), "\"cave\"");
}

#[test]
fn mistakes_are_named() {
    for (code, words) in [
        ("world.enter('cvae')", "did you mean \"cave\""),
        ("world.enter('cave', { f = print })", "state.f"),
        ("world.enter('cave', 3)", "must be a table"),
        ("world.level = 'cave'", "world.enter"),
    ] {
        assert!(game().ask(code).contains(words), "{code}");
    }
    game()
        .save("world.enter('cave')")
        .assert_error(&["m/main.lua:1:", "top level"]);
    assert!(
        Game::new("")
            .ask("world.enter('cave')")
            .contains("mod.toml")
    );
    for (levels, words) in [
        ("'a'", "list"),
        ("['a', 'a']", "twice"),
        ("['a/b']", "no level name"),
        ("[1]", "a level"),
    ] {
        game()
            .save_file("m/mod.toml", format!("\nlevels = {levels}"))
            .assert_error(&["mod.toml:2", words]);
    }
}

#[test]
fn a_level_that_cannot_load_says_so_once_and_a_save_mends_it() {
    let mut game = game();
    game.save(format!("{MAIN} assert(world.level ~= 'cave', 'torn')"))
        .ask("world.enter('cave', { lives = 3 })");
    game.run(2).assert_error(&["torn"]);
    assert_eq!(game.save(MAIN).prints().last(), Some(&"cave\t3"));
}

//! Games exported for the web, with a stand-in for the web player. `tools/try-web` tries the real one.

use super::*;
use serde_json::json;

const PAGE: [&str; 7] = [
    "game.data",
    "index.html",
    "licenses",
    "page.css",
    "page.js",
    "teacup.js",
    "teacup_bg.wasm",
];

/// Each file of the player holds its own name.
fn with_player(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    let others = [
        "tools.js",
        "licenses/c-libraries.txt",
        "licenses/page.txt",
        "licenses/tools.txt",
    ];
    let files = PAGE
        .iter()
        .filter(|name| !["game.data", "licenses"].contains(name));
    for name in files.chain(&others) {
        scratch.write(&format!("{folder}/{name}"), name);
    }
    let version = concat!(env!("CARGO_PKG_VERSION"), "\r\n");
    scratch
        .write(&format!("{folder}/version.txt"), version)
        .write("kit/mod.toml", "version = '1.0.0'")
        .write("hop/mod.toml", "[dependencies]\nkit = '1'")
        .write("hop/main.lua", FLOOR);
    scratch
}

fn listing(scratch: &Scratch, game: &str) -> Value {
    serde_json::from_slice(&scratch.read(&format!("{game}/game.data/web.json"))).unwrap()
}

#[test]
fn a_page_lists_every_zip_and_has_the_editor_only_if_asked() {
    let scratch = with_player("player");
    scratch
        .run("export hop --web -o plain --with player")
        .expect(0, "Wrote plain");
    assert_eq!(scratch.names_in("plain"), PAGE);
    assert_eq!(scratch.read("plain/page.js"), b"page.js");
    let bytes = |zip| scratch.read(&format!("plain/game.data/{zip}")).len();
    let mods = json!([
        { "name": "kit", "file": "1-kit.zip", "bytes": bytes("1-kit.zip"), "played": false },
        { "name": "hop", "file": "2-hop.zip", "bytes": bytes("2-hop.zip"), "played": true },
    ]);
    assert_eq!(
        listing(&scratch, "plain"),
        json!({ "tools": false, "bare_name": "hop", "module_bytes": 14, "mods": mods })
    );
    let licenses = scratch.names_in("plain/licenses").join(" ");
    assert!(licenses.contains("page.txt") && licenses.contains("third-party.txt"));
    assert!(!licenses.contains("tools.txt"));

    scratch
        .write("hop/mod.toml", "id = 'hop'")
        .run("export hop --web --tools -o open --with player")
        .expect(0, "Wrote open");
    assert_eq!(scratch.read("open/tools.js"), b"tools.js");
    assert_eq!(
        scratch.read("open/licenses/tools.txt"),
        b"licenses/tools.txt"
    );
    assert_eq!(listing(&scratch, "open")["tools"], true);
    assert_eq!(listing(&scratch, "open")["bare_name"], Value::Null);
    scratch.run("export hop --tools -o x").expect(2, "--web");
}

#[test]
fn a_player_beside_the_executable_is_found() {
    let scratch = with_player("bin/teacup-web");
    let teacup = scratch.path(&format!("bin/teacup{}", std::env::consts::EXE_SUFFIX));
    // A plain export makes the copy, since a file that this process has just written may be too busy to run.
    scratch.run("export hop -o copy").expect(0, "Wrote");
    let copy = scratch.path(&format!("copy/hop{}", std::env::consts::EXE_SUFFIX));
    std::fs::rename(copy, &teacup).unwrap();
    let arguments = ["export", "hop", "--web", "-o", "game"];
    Outcome::of(scratch.program(teacup).args(arguments)).expect(0, "Wrote game");
    assert_eq!(scratch.read("game/index.html"), b"index.html");
}

#[test]
fn a_wrong_player_or_a_full_folder_is_refused_and_nothing_is_written() {
    let scratch = with_player("player");
    let refuses = |with: &str, words: &str| {
        let arguments = format!("export hop --web -o game --with {with}");
        scratch.run(&arguments).expect(2, words);
        assert_eq!(scratch.names_in("."), ["hop", "kit", "player"]);
    };
    scratch
        .run("export hop --web -o kit --with player")
        .expect(2, "kit is already there");
    refuses("nowhere", "tools/release web");
    refuses("kit", "kit is not a web player's folder");
    std::fs::remove_file(scratch.path("player/teacup_bg.wasm")).unwrap();
    refuses("player", "teacup_bg.wasm");
    scratch.write("player/version.txt", "0.0.7\n");
    refuses("player", "is of Teacup 0.0.7");
}

#[test]
fn a_game_is_checked_against_the_browsers_memory() {
    let scratch = with_player("player");
    let hoard = "hoard = {} for i = 1, 100 do hoard[i] = string.rep('x', 1e6 + i) end";
    scratch.write("hop/main.lua", format!("{FLOOR} {hoard}"));
    scratch.run("check hop").expect(0, "hop: ok");
    scratch
        .run("export hop --web -o game --with player")
        .expect(1, "64 MB");
    assert!(!scratch.path("game").exists());
}

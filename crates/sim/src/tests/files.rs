//! Mods as files: as people make them, and damaged.

mod scenes;

use std::io::Write;

use super::*;
use crate::input::recording::Playback;

const LEVEL: &str = "platform('p', { position = vec3(0, require('lib.height'), 9) })\n";
const MANIFEST: &str = "name = \"m\"\nversion = \"1.0.0\"\napi = 1\nauthors = [\"A\"]\n\n[optional_dependencies]\nabsent = \"1.2\"\n";

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A 2 m square, raised 1 m by its node. `edit` changes the JSON.
fn glb(indices: [u16; 6], edit: impl Fn(String) -> String) -> Vec<u8> {
    let corners = [
        [-1.0f32, 0.0, -1.0],
        [-1.0, 0.0, 1.0],
        [1.0, 0.0, 1.0],
        [1.0, 0.0, -1.0],
    ];
    let data = [
        bytemuck::cast_slice::<_, u8>(&corners),
        bytemuck::cast_slice(&indices),
    ]
    .concat();
    let mut json = edit(
        r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"translation":[0,1,0]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],"buffers":[{"byteLength":60}],
        "bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":12}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},{"bufferView":1,"componentType":5123,"count":6,"type":"SCALAR"}]}"#
            .into(),
    );
    json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    [
        b"glTF",
        &length(2)[..],
        &length(28 + json.len() + 60),
        &length(json.len()),
        b"JSON",
        json.as_bytes(),
        &length(60),
        b"BIN\0",
        &data,
    ]
    .concat()
}

const SQUARE: [u16; 6] = [0, 1, 2, 0, 2, 3];

fn with_model(model: &[u8]) -> Game {
    let script =
        format!("{FLOOR} platform('model', {{ shape = 'a.glb' }}) player.spawn = vec3(0, 1.1, 0)");
    Game::of(
        &["m"],
        &[("m/main.lua", script.as_bytes()), ("m/a.glb", model)],
    )
}

#[test]
fn a_broken_model_is_named_and_the_level_plays_on() {
    let good = glb(SQUARE, |json| json);
    for (model, words) in [
        (good[..good.len() - 9].to_vec(), "truncated"),
        (glb([0, 1, 2, 0, 2, 9], |json| json), "index out of range"),
        (glb([0; 6], |json| json), "no triangles"),
        (
            glb(SQUARE, |json| {
                json.replace(
                    "\"byteLength\":60",
                    "\"byteLength\":60,\"uri\":\"../a.bin\"",
                )
            }),
            "external buffer",
        ),
        (
            glb(SQUARE, |json| {
                json.replace("\"mesh\":0", "\"children\":[0]")
            }),
            "cycle",
        ),
    ] {
        let mut game = with_model(&model);
        assert_eq!(game.run(60).ground(), Some("floor"));
        game.assert_error(&["m/main.lua:1: m/a.glb", words]);

        let mut game = with_model(&good);
        assert_eq!(
            game.run(30).save_file("m/a.glb", &model).run(30).ground(),
            Some("model"),
            "a bad export drops no one"
        );
        game.assert_error(&[words]);
    }
    Game::new("platform({ shape = { vertices = { vector.one }, triangles = { 1, 1, 2 } } })")
        .assert_error(&["shape.triangles[3]"]);
}

#[test]
fn text_works_as_people_save_it() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("#!/usr/bin/env teacup\n{text}").into(),
        |text| {
            [
                if text.contains("api") { b"# " } else { b"--" },
                &b"\x93\xae\x82\xad\n"[..],
                text.as_bytes(),
            ]
            .concat()
        },
    ];
    for form in forms {
        let files = [
            ("ゲーム 1/main.lua", &form(LEVEL)[..]),
            ("ゲーム 1/mod.toml", &form(MANIFEST)),
            ("ゲーム 1/lib/height.lua", &form("return 4")),
        ];
        assert_eq!(Game::of(&["ゲーム 1"], &files).at("p").y, 4.0);
    }
    let utf16: Vec<_> = LEVEL.encode_utf16().flat_map(u16::to_le_bytes).collect();
    Game::of(&["m"], &[("m/main.lua", &utf16)]).assert_error(&["m/main.lua:1:", "UTF-16"]);
    Game::new("```lua\nprint(1)\n```").assert_error(&["m/main.lua:1:", "Markdown"]);
    Game::new("print(\u{201c}hi\u{201d})").assert_error(&["curly"]);
    Game::of(&["m"], &[("m/mod.toml", "name\u{a0}= 'm'".as_bytes())])
        .assert_error(&["m/mod.toml:1:", "invisible"]);
    Game::of(&["m"], &[("m/main.lua", b"\nprint('caf\xe9')")])
        .assert_error(&["m/main.lua:2:", "not UTF-8"]);
}

#[test]
fn zips_work_as_people_make_them() {
    for (wrapper, slash) in [("", "/"), ("m-main/", "/"), ("m\\", "\\"), ("./", "/")] {
        let names = [
            format!("{wrapper}main.lua"),
            format!("{wrapper}lib{slash}height.lua"),
        ];
        let archive = zip(&[
            (&names[0], LEVEL.as_bytes()),
            (&names[1], b"return 4"),
            ("__MACOSX/m/._main.lua", b"\0"),
            (".DS_Store", b"\0"),
        ]);
        assert_eq!(
            Game::of(&["m.zip"], &[("m.zip", &archive)]).at("p").y,
            4.0,
            "{wrapper}"
        );
    }
    Game::of(
        &["m.zip"],
        &[("m.zip", &zip(&[("main.lua", b""), ("../out.lua", b"")]))],
    )
    .assert_error(&["m.zip", "outside"]);
}

#[test]
fn dependencies_load_first_and_every_failure_is_named() {
    let needing = |needs: &str| {
        let manifest = format!("version = \"1.0.0\"\n[dependencies]\n{needs}");
        let files: [(&str, &[u8]); 6] = [
            ("m/main.lua", b"print(require('kit:lifts'))"),
            ("m/mod.toml", manifest.as_bytes()),
            ("kit-1.4/mod.toml", b"name = 'kit'\nversion = '1.4.0'"),
            ("kit-1.4/lifts.lua", b"return require('deep')"),
            ("kit-1.4/deep.lua", b"return 4"),
            ("ping/mod.toml", b"[dependencies]\nm = '*'"),
        ];
        Game::of(&["m"], &files)
    };
    assert_eq!(
        needing("kit = '1.2'")
            .save_file("kit-1.4/deep.lua", "return 5")
            .prints(),
        ["4", "5"]
    );
    let absent = [
        (
            "m/main.lua",
            &b"print(require('absent'), require('absent:x'))"[..],
        ),
        ("m/mod.toml", MANIFEST.as_bytes()),
    ];
    assert_eq!(Game::of(&["m"], &absent).prints(), ["nil\tnil"]);
    needing("kit = '2'").assert_error(&["m/mod.toml:3:", "kit 2", "1.4.0"]);
    needing("ghost = '1'").assert_error(&["m/mod.toml:3:", "ghost"]);
    needing("kit = 'new'").assert_error(&["m/mod.toml:3:", "no version requirement"]);
    needing("").assert_error(&["m/main.lua:1:", "not a declared dependency"]);
    assert!(needing("ping = '*'").errors()[0].contains("cycle: m -> ping -> m"));
    Game::of(&["m"], &[("m/mod.toml", b"descripton = 'x'")])
        .assert_error(&["m/mod.toml:1:", "\"description\""]);
}

#[test]
fn damaged_files_give_errors_and_never_a_panic() {
    let mut dice = Dice::new(7);
    let mut damage = |bytes: &[u8]| {
        let mut bytes = bytes.to_vec();
        for _ in 0..dice.0.usize(1..4) {
            let (at, digit) = (dice.0.usize(..bytes.len()), dice.pick(b"0123456789-"));
            match dice.0.usize(..5) {
                0 => bytes.truncate(at + 1),
                1 => bytes[at] = dice.0.u8(..),
                2 => bytes[at] = 0xff,
                3 => bytes.insert(at, dice.pick(b"[]{}\"\n\0")),
                _ => bytes[at..]
                    .iter_mut()
                    .filter(|byte| byte.is_ascii_digit())
                    .take(1)
                    .for_each(|byte| *byte = digit),
            }
        }
        bytes
    };
    let (model, archive) = (
        glb(SQUARE, |json| json),
        zip(&[
            ("m/main.lua", LEVEL.as_bytes()),
            ("m/mod.toml", MANIFEST.as_bytes()),
            ("m/lib/height.lua", b"return 4"),
        ]),
    );
    let recording =
        b"{\"tick\": 1, \"source\": \"w\", \"value\": 1}\n{\"tick\": 2, \"source\": \"mouse\", \"value\": [12, -3.5e2]}\n";
    let (mut folder, mut zipped) = (
        with_model(&model),
        Game::of(&["m.zip"], &[("m.zip", &archive)]),
    );
    let mut refused = 0;
    for _ in 0..500 {
        zipped.save_file("m.zip", damage(&archive)).run(1);
        folder
            .save_file("m/mod.toml", damage(MANIFEST.as_bytes()))
            .save_file("m/mod.toml", MANIFEST)
            .save_file("m/a.glb", damage(&model))
            .run(1);
        refused += usize::from(
            Playback::parse("file", &damage(recording))
                .map_err(|error| error.to_string())
                .is_err_and(|error| error.starts_with("file:")),
        );
    }
    assert!(zipped.errors().len() > 100 && folder.errors().len() > 300 && refused > 200);
}

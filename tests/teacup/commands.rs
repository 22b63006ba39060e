//! The commands, their exit status and their files.

use super::*;

#[test]
fn a_new_mod_checks_packs_reproducibly_and_plays_the_same() {
    let scratch = Scratch::new();
    scratch.run("new level").expect(0, "teacup play");
    scratch.run("new level").expect(2, "already there");
    assert!(
        scratch.path("level/.luarc.json").is_file()
            && scratch.path("level/.teacup/teacup.lua").is_file()
    );
    scratch.run("pack level -o a.zip").expect(0, "tower: ok");
    scratch
        .write("level/main.lua", scratch.read("level/main.lua"))
        .write("level/.git/config", "secret");
    for _ in 0..2 {
        scratch.run("pack level -o level/b.zip").expect(0, "Wrote");
        assert_eq!(scratch.read("a.zip"), scratch.read("level/b.zip"));
    }
    let [zipped, loose] = ["sim a.zip --ticks 90", "sim level --ticks 90"]
        .map(|arguments| scratch.run(arguments).expect(0, "").out);
    assert_eq!(zipped, loose);
}

#[test]
fn a_zip_keeps_the_name_of_a_mod_with_no_manifest() {
    let scratch = Scratch::new();
    scratch
        .write("lifts.lua", FLOOR)
        .run("pack lifts.lua -o other.zip")
        .expect(0, "");
    assert_eq!(
        scratch.run("sim other.zip --ticks 1").trace()[1]["player"]["ground"],
        "lifts:floor"
    );
}

#[test]
fn a_copy_takes_its_folders_name() {
    let scratch = Scratch::new();
    scratch.run("new mods/mine --from obby").expect(0, "");
    scratch.run("check mine").expect(0, "Finished in");
    let listed = scratch.run("list").out;
    let row = |name: &str| listed.lines().find(|row| row.starts_with(name)).unwrap();
    assert!(
        row("mine").contains("1.0.0")
            && row("mine").contains("obstacle course")
            && row("obby").ends_with("built in"),
        "{listed}"
    );
}

#[test]
fn a_copy_names_itself_by_its_new_name_and_has_its_own_id() {
    let scratch = Scratch::new();
    scratch.run("new quest").expect(0, "");
    let mut manifest = scratch.read("quest/mod.toml");
    manifest.extend(b"[settings.word]\ndefault = 'plain'\n");
    let script = "on('quest:won', function() print(require(\"quest:lib\")) end)
                  on(`quest:{'won'}`, function() print('quest: ' .. world.settings.word) end)
                  on('tick', function() world.emit('won') end) local name = 'quest'";
    scratch
        .write("quest/mod.toml", manifest)
        .write("quest/main.lua", script)
        .write("quest/lib.lua", "return 'heard'");
    scratch
        .run("sim quest --ticks 1 --set quest.word=chosen --record quest/run.jsonl")
        .expect(0, "");

    let made = scratch
        .run("new ann's --from quest")
        .expect(0, "main.lua:1: quest:won is now ann's:won");
    made.expect(0, "main.lua:3: if \"quest\" here means the mod");
    let played = scratch.run("sim ann's --ticks 1 --input ann's/run.jsonl");
    assert_eq!(played.expect(0, "").prints(), ["heard", "quest: chosen"]);
    let [old, new] = ["quest", "ann's"].map(|name| {
        let manifest = toml::from_slice::<toml::Table>(&scratch.read(&format!("{name}/mod.toml")));
        manifest.unwrap()["id"].clone()
    });
    assert_ne!(old, new);
}

#[test]
fn pack_leaves_out_what_is_no_part_of_the_mod_and_says_so() {
    let scratch = Scratch::new();
    scratch
        .write("m/main.lua", FLOOR)
        .write("m/art/level.blend", "kept");
    let mut left_out = vec![
        ".env",
        "main.lua.bak",
        "main.lua.ORIG",
        "main.lua~",
        "art/level.blend12",
    ];
    for path in &left_out {
        scratch.write(&format!("m/{path}"), "private");
    }
    scratch.write("m/.git/config", "private");
    for earlier in ["art/m-1.zip", "art/m-2.pak"] {
        scratch.run(&format!("pack m -o m/{earlier}")).expect(0, "");
        left_out.push(earlier);
    }
    #[cfg(unix)]
    for (link, target) in [
        ("local.conf", ".env"),
        ("repo", ".git"),
        ("config.bin", ".git/config"),
        ("old.txt", "main.lua.bak"),
    ] {
        std::os::unix::fs::symlink(target, scratch.path(&format!("m/{link}"))).unwrap();
        left_out.push(link);
    }
    let said = scratch.run("pack m").expect(0, "Left out").said;
    for path in left_out {
        assert!(said.contains(path), "{path}: {said}");
    }
    let zip = zip::ZipArchive::new(std::io::Cursor::new(scratch.read("m.zip"))).unwrap();
    let names: Vec<_> = zip.file_names().map(Result::unwrap).collect();
    assert_eq!(names, ["art/level.blend", "main.lua", "mod.toml"]);
}

#[test]
fn check_and_pack_refuse_mistakes_that_come_late_or_never_run() {
    let scratch = Scratch::new();
    scratch.write(
        "m/main.lua",
        "on('tick', function()\n  if world.time > 9 then platfrom() end\nend)",
    );
    scratch
        .run("check m")
        .expect(
            1,
            "m/main.lua:2: attempt to call a nil value; did you mean platform?",
        )
        .expect(1, "^^^^^^^^");
    scratch
        .write("m/main.lua", "")
        .write("m/unused.lua", "local = 1")
        .run("pack m")
        .expect(1, "m/unused.lua:1:");
    assert!(!scratch.path("m.zip").exists());
}

#[test]
fn wrong_calls_exit_with_2_and_say_why() {
    let scratch = Scratch::new();
    scratch.write("bad.jsonl", "{\"tick\": 5, \"source\": \"w\", \"value\": 1}\n{\"tick\": 4, \"source\": \"w\", \"value\": 0}");
    scratch.run("sim obyy").expect(2, "did you mean \"obby\"");
    scratch
        .run("sim obby --input bad.jsonl")
        .expect(2, "bad.jsonl:2: tick 4 comes after tick 5");
    scratch.run("sim obby --every 0").expect(2, "--every");
    scratch.run("sim obby --mods nowhere").expect(2, "nowhere");
    assert!(
        scratch.run("completions bash").out.contains("--ghost")
            && scratch.run("--help").out.contains("Examples:")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_in_a_line() {
    let scratch = Scratch::new();
    let run = |arguments: &[&str]| {
        Outcome::of(
            scratch
                .command(arguments)
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY"),
        )
    };
    assert_eq!(
        run(&["play"]).expect(2, "teacup sim").said.lines().count(),
        1
    );
    assert!(
        run(&[])
            .expect(0, "no display")
            .out
            .contains("playground: ok")
    );
}

#[test]
fn the_trace_has_the_lines_and_fields_asked_for() {
    let scratch = Scratch::new();
    scratch.write("m.lua", format!("{FLOOR} prop('crate', {{ position = vec3(3, 0.5, 0) }}) option('o', {{}}) on('tick', function() print(world.time * 60) end)"));
    let trace = scratch.run("sim m.lua --ticks 25 --every 10").trace();
    assert_eq!(
        trace
            .iter()
            .map(|line| line["tick"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [0, 10, 20, 25]
    );
    assert_eq!(trace[3]["events"].as_array().unwrap().len(), 5);
    assert!(
        trace[0]["platforms"]["m:floor"]["scale"].is_array()
            && trace[0]["props"]["m:crate"]["rotation"].is_array()
    );
    assert_eq!(
        trace[0]["options"]["m:o"]["position"],
        serde_json::json!([0.0, 0.9, 0.0])
    );

    scratch.write("in.jsonl", "{\"tick\": 20, \"source\": \"p\", \"value\": 1}\n{\"tick\": 21, \"source\": \"r\", \"value\": 1}");
    let trace = scratch
        .run("sim m.lua --ticks 25 --brief --ghost --input in.jsonl")
        .trace();
    assert!(trace[20].get("ghost").is_none() && trace[20].get("platforms").is_none());
    assert_eq!(trace[25]["ghost"].as_array().unwrap().len(), 5);
}

#[test]
fn a_recording_plays_back_byte_for_byte() {
    let scratch = Scratch::new();
    let trace = |flags: &str| {
        let outcome = scratch.run(&format!("sim copy --every 20 {flags}"));
        outcome.expect(0, "").out
    };
    scratch.run("new copy --from squadron").expect(0, "");
    let first = trace("--input copy/walkthrough.jsonl --record again.jsonl");
    assert_eq!(first, trace("--input again.jsonl"));
    assert_ne!(first, trace(""));
}

#[test]
fn a_mods_text_cannot_work_the_terminal() {
    let scratch = Scratch::new();
    scratch.write(
        "mods/m/main.lua",
        "print('\\27[2J\\u{9b}2J\\r') error('\\27]0;title\\7') -- \u{1b}[31m",
    );
    scratch.write("mods/m/mod.toml", "description = \"\\u001b[2J\"");
    for outcome in ["sim m --ticks 1", "check m", "list"].map(|arguments| scratch.run(arguments)) {
        let all = outcome.out + &outcome.said;
        assert!(
            all.contains("[2J")
                && !all.contains(|character: char| character.is_control() && character != '\n'),
            "{all:?}"
        );
    }
}

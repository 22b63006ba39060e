//! No option that writes loses a file, or leaves half of one.

use super::*;

const OLD: &str = "{\"tick\": 1, \"source\": \"a\", \"value\": 1}\n";

fn with_level() -> Scratch {
    let scratch = Scratch::new();
    let presses: String = (1..200)
        .map(|tick| format!("{{\"tick\": {tick}, \"source\": \"w\", \"value\": 1}}\n"))
        .collect();
    scratch
        .write("m/main.lua", FLOOR)
        .write("m/walkthrough.jsonl", OLD)
        .write("in.jsonl", presses);
    scratch
}

#[test]
fn a_file_that_is_read_or_is_of_another_kind_is_refused() {
    let scratch = with_level();
    scratch
        .write("m/empty.lua", "")
        .write("m/wall.png", b"\x89PNG")
        .write("notes.md", "# Only a heading\n")
        .write("word.zip", "no zip");
    scratch.run("pack m").expect(0, "");
    std::fs::hard_link(scratch.path("in.jsonl"), scratch.path("same.jsonl")).unwrap();
    let mut calls = vec![
        ("sim m --record m/main.lua", "reads it"),
        ("sim m --record m/empty.lua", "reads it"),
        ("sim m --input in.jsonl --record m/../in.jsonl", "reads it"),
        ("sim m --record notes.md", "not a recording"),
        ("play m --record word.zip", "not a recording"),
        ("play m --ticks 1 --screenshot m/wall.png", "reads it"),
        ("play m --ticks 1 --screenshot in.jsonl", "not a PNG"),
        ("pack m.zip -o m.zip", "reads it"),
        ("pack m -o word.zip", "not a zip"),
    ];
    if cfg!(unix) {
        calls.push(("sim m --input in.jsonl --record same.jsonl", "reads it"));
    }
    for (arguments, words) in calls {
        let victim = arguments.rsplit(' ').next().unwrap();
        let before = scratch.read(victim);
        scratch.run(arguments).expect(2, words);
        assert_eq!(scratch.read(victim), before, "{arguments}");
    }
    scratch.run("sim m --record m").expect(2, "folder");
    scratch.run("sim m --record no/a").expect(2, "no folder no");
    let twice = "play m --ticks 1 --record a --screenshot a";
    scratch.run(twice).expect(2, "another option");
}

#[test]
fn pack_replaces_only_its_own_zip_of_the_same_mod() {
    let scratch = with_level();
    let by_hand = |inner: &str, text: &str| {
        let date = zip::DateTime::from_date_and_time(2020, 1, 1, 0, 0, 0).unwrap();
        let options = zip::write::SimpleFileOptions::DEFAULT.last_modified_time(date);
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file(inner, options).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
        zip.finish().unwrap().into_inner()
    };
    scratch
        .write("essay.docx", by_hand("word/document.xml", "irreplaceable"))
        .write("backup.zip", by_hand("mod.toml", "name = 'm'"))
        .write("other.lua", FLOOR)
        .write("bobs/m/mod.toml", "authors = 'Bob'")
        .write("m/mod.toml", "authors = 'Ann'");
    scratch.run("pack other.lua").expect(0, "");
    scratch.run("pack bobs/m -o bobs.zip").expect(0, "");
    for victim in ["essay.docx", "backup.zip", "other.zip", "bobs.zip"] {
        let before = scratch.read(victim);
        scratch
            .run(&format!("pack m -o {victim}"))
            .expect(2, "not an earlier pack of m");
        assert_eq!(scratch.read(victim), before, "{victim}");
    }
    for _ in 0..2 {
        scratch.run("pack m").expect(0, "Wrote");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_ends_a_run_in_good_order_unless_it_was_ignored() {
    for (ignored, last) in [("HUP", "TERM"), ("INT", "HUP")] {
        let scratch = with_level();
        let arguments = "sim m --watch --input in.jsonl --record m/walkthrough.jsonl";
        let script = format!("trap '' {ignored}; exec \"$0\" {arguments}");
        let mut command = scratch.program("env");
        command.args([
            "--default-signal",
            "sh",
            "-c",
            &script,
            env!("CARGO_BIN_EXE_teacup"),
        ]);
        let mut game = Running::start(command, false);
        let id = game.child.id();
        let send = |signal| {
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {id}")])
                .status()
                .unwrap()
        };
        game.wait(6);
        if ignored == "HUP" {
            send("HUP");
            while game.lines.try_recv().is_ok() {}
            game.wait(30);
        }
        send(last);
        assert_eq!(game.exit_code(), Some(130));
        assert!(scratch.read("m/walkthrough.jsonl").lines().count() > 5);
    }
}

#[test]
fn an_old_recording_stays_until_there_is_a_new_one() {
    let scratch = with_level();
    let record = "sim m --ticks 9 --record m/walkthrough.jsonl";
    scratch.run(record).expect(0, "no input to record");
    assert_eq!(scratch.read("m/walkthrough.jsonl"), OLD.as_bytes());

    let record = format!("{record} --input in.jsonl");
    scratch.write("m/main.lua", "platform(");
    scratch.run(&record).expect(1, "did not load");
    assert_eq!(scratch.read("m/walkthrough.jsonl"), OLD.as_bytes());

    scratch
        .write("m/main.lua", FLOOR)
        .run(&record)
        .expect(0, "");
    assert_eq!(scratch.read("m/walkthrough.jsonl").lines().count(), 11);
    assert_eq!(scratch.names_in("m"), ["main.lua", "walkthrough.jsonl"]);
}

#[test]
fn a_kill_loses_neither_the_old_recording_nor_the_new() {
    let scratch = with_level();
    let arguments = "sim m --watch --input in.jsonl --record m/walkthrough.jsonl";
    Running::start(scratch.command(arguments.split(' ')), false).until("\"tick\":5,");
    assert_eq!(scratch.read("m/walkthrough.jsonl"), OLD.as_bytes());
    assert!(scratch.read("m/walkthrough.new-1.jsonl").lines().count() > 5);
}

#[test]
fn a_recording_that_was_cut_short_plays_with_a_note() {
    let scratch = with_level();
    scratch.write("m/walkthrough.jsonl", format!("{OLD}{{\"tick\": 90, \"sou"));
    let played = scratch.run("sim m --ticks 60 --input m/walkthrough.jsonl");
    let trace = played.expect(0, "walkthrough.jsonl:2").trace();
    assert!(trace[60]["player"]["position"][0].as_f64().unwrap() < -4.0);
    scratch.run("check m").expect(0, "cut short");
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_reported_and_leaves_nothing_behind() {
    let scratch = with_level();
    let noise: Vec<_> = std::iter::repeat_with(|| fastrand::u8(..))
        .take(9000)
        .collect();
    scratch.write("m/noise.bin", noise);
    let before = [scratch.names_in("."), scratch.names_in("m")];
    for (arguments, words) in [
        ("new level", "cannot write level"),
        ("pack m", "cannot write m.zip"),
        ("export m -o game", "cannot write game"),
        (
            "sim m --input in.jsonl --record m/walkthrough.jsonl",
            "the recording stops",
        ),
    ] {
        scratch.run_on_full_disk(arguments).expect(2, words);
        assert_eq!([scratch.names_in("."), scratch.names_in("m")], before);
    }
    assert_eq!(scratch.read("m/walkthrough.jsonl"), OLD.as_bytes());
    let fresh = "sim m --input in.jsonl --record fresh.jsonl";
    scratch.run_on_full_disk(fresh).expect(2, "recording stops");
    scratch.run("new level").expect(0, "");
}

#[test]
#[cfg(unix)]
fn ctrl_c_finishes_a_recording_and_deletes_a_draft() {
    let scratch = with_level();
    let arguments = "sim m --watch --input in.jsonl --record m/walkthrough.jsonl";
    let mut game = Running::start(scratch.command(arguments.split(' ')), false);
    game.until("\"tick\":5,");
    assert_eq!(game.interrupt(), Some(130));
    assert!(scratch.read("m/walkthrough.jsonl").lines().count() > 5);

    // Noise packs slowly, which leaves time to interrupt it.
    let noise = std::iter::repeat_with(|| fastrand::u8(..)).take(40 << 20);
    scratch.write("m/noise.bin", noise.collect::<Vec<_>>());
    let before = scratch.names_in(".");
    let mut export = Running::start(scratch.command(["export", "m", "-o", "game"]), true);
    export.until("m: ok");
    while scratch.names_in(".") == before {
        assert!(export.child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(export.interrupt(), Some(130));
    assert_eq!(scratch.names_in("."), before);
}

#[test]
fn edit_writes_a_whole_script_or_leaves_it() {
    let scratch = Scratch::new();
    let script = format!(
        "platform('a', {{ position = vec3(1, 2, 3) }})\n{}",
        "-- Padding.\n".repeat(500)
    );
    scratch.write("m/main.lua", &script);
    scratch.run("pack m").expect(0, "");
    let refusals = [
        ("edit m.zip a --position 0,0,0", 2, "--from"),
        ("edit obby gangway --remove", 2, "--from"),
        ("edit m b --remove", 2, "did you mean"),
        ("edit m a", 2, "--position"),
        ("edit m a --position 1,inf,3", 2, "three finite numbers"),
        (
            "edit m a --size -1,1,1",
            1,
            "m/main.lua:1: the result would not load",
        ),
        ("edit m a --position -4,2,3 --dry-run", 0, ""),
    ];
    for (arguments, status, words) in refusals {
        scratch.run(arguments).expect(status, words);
    }
    #[cfg(unix)]
    scratch
        .run_on_full_disk("edit m a --position -4,2,3")
        .expect(2, "cannot write");
    assert_eq!(scratch.read("m/main.lua"), script.as_bytes());
    assert_eq!(scratch.names_in("m"), ["main.lua"]);

    let edited = scratch.run("edit m a --position -4,2,3").expect(0, "");
    assert!(
        edited
            .out
            .contains("\n+platform('a', { position = vec3(-4, 2, 3) })\n")
    );
    assert_eq!(
        scratch.read("m/main.lua"),
        script.replace('1', "-4").as_bytes()
    );
}

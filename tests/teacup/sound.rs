//! Sound from Lua, heard through `sim --audio`.

use std::io::Cursor;

use super::*;

/// A level of direct current is the simplest sound to measure: every sample tells the volume.
fn steady(level: i16, seconds: f64) -> Vec<u8> {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 8_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Vec::new();
    let mut writer = hound::WavWriter::new(Cursor::new(&mut bytes), format).unwrap();
    for _ in 0..(seconds * 8_000.0) as u32 {
        writer.write_sample(level).unwrap();
    }
    writer.finalize().unwrap();
    bytes
}

fn level(script: &str) -> Scratch {
    let scratch = Scratch::new();
    let at_tick = "function at(tick, act) on('tick', function() if math.round(world.time * 60) == tick then act() end end) end ";
    scratch.write("m/main.lua", format!("{FLOOR}{at_tick}{script}"));
    scratch.write("m/a.wav", steady(8_000, 0.5));
    scratch.write("m/tune.wav", steady(1_000, 4.0));
    scratch
}

/// The last left and right samples of each tick, in hundreds.
fn heard(scratch: &Scratch, flags: &str) -> Vec<[i32; 2]> {
    let arguments = format!("sim m --brief --ticks 120 --audio out.wav {flags}");
    scratch.run(&arguments).expect(0, "");
    let mut file = hound::WavReader::open(scratch.path("out.wav")).unwrap();
    assert_eq!((file.spec().channels, file.spec().sample_rate), (2, 48_000));
    assert_eq!(file.duration(), 120 * 800);
    let hundreds = |sample: hound::Result<i16>| (f64::from(sample.unwrap()) / 100.0).round() as i32;
    let samples: Vec<_> = file.samples().map(hundreds).collect();
    let ticks = samples.chunks(1600);
    ticks.map(|tick| [tick[1598], tick[1599]]).collect()
}

#[test]
fn a_sound_starts_in_its_tick_and_is_an_event() {
    let scratch = level("at(60, function() world.play('a.wav', { volume = 0.5, pitch = 2 }) end)");
    let ticks = heard(&scratch, "");
    assert!(ticks[..60].iter().all(|tick| *tick == [0, 0]));
    assert_eq!(
        [ticks[60], ticks[73], ticks[75]],
        [[40, 40], [40, 40], [0, 0]]
    );
    let events = scratch.run("sim m --brief").events();
    let event = serde_json::json!({"kind": "sound", "mod": "m", "text": "a.wav"});
    assert_eq!(events.iter().filter(|one| **one == event).count(), 1);
}

#[test]
fn every_kind_of_thing_loops_its_sound_while_it_is_in_the_world() {
    for (making, copy) in [
        ("platform({ position = vec3(8, 1, 0)", "{}"),
        (
            "prop({ position = vec3(8, 0.5, 0)",
            "{ position = vec3(8, 0.5, 0) }",
        ),
        ("character({ spawn = vec3(8, 0, 0)", "{}"),
        ("option({ orbit = function() return vec3(8, 0, 0) end", "{}"),
    ] {
        let scratch = level(&format!(
            "local thing = {making}, sound = 'a.wav' }})
             at(50, function() thing.enabled = false end)
             at(70, function() copy = thing:copy({copy}) end)
             at(90, function() copy:remove() end)"
        ));
        let ticks = heard(&scratch, "");
        for [left, right] in [ticks[45], ticks[85]] {
            assert!(
                left > 0 && right > left * 3 / 2,
                "{making}: {left}, {right}"
            );
        }
        assert_eq!([ticks[60], ticks[100]], [[0, 0]; 2], "{making}");
    }
}

#[test]
fn pause_and_rewind_leave_the_music_alone() {
    let scratch = level(
        "world.music = 'tune.wav' option({ orbit = function() return vec3(0, 0.5, 0) end, sound = 'a.wav' })",
    );
    let lines = [
        (20, "p", 1),
        (21, "p", 0),
        (40, "p", 1),
        (70, "r", 1),
        (90, "r", 0),
    ];
    let line = |(tick, key, value)| {
        format!("{{\"tick\": {tick}, \"source\": \"{key}\", \"value\": {value}}}\n")
    };
    scratch.write("in.jsonl", lines.map(line).concat());
    let ticks = heard(&scratch, "--input in.jsonl");
    assert_eq!(
        [15, 30, 60, 80, 110].map(|tick| ticks[tick][0]),
        [90, 10, 90, 10, 90]
    );
}

#[test]
fn one_line_gives_the_player_steps_a_jump_and_a_landing() {
    let scratch = level("require('base:sounds').player()");
    let input = "{\"tick\": 1, \"source\": \"w\", \"value\": 1}\n{\"tick\": 50, \"source\": \"space\", \"value\": 1}";
    scratch.write("in.jsonl", input);
    let events = scratch
        .run("sim m --brief --ticks 140 --input in.jsonl")
        .expect(0, "")
        .events();
    let mut files: Vec<_> = events
        .iter()
        .filter_map(|event| event["text"].as_str())
        .collect();
    files.dedup();
    assert_eq!(
        files,
        ["step", "jump", "land", "step"].map(|name| format!("base:sounds/{name}.wav"))
    );
}

#[test]
fn mistakes_are_named_at_their_line() {
    for (script, words) in [
        ("world.play('b.wav')", "a.wav"),
        ("world.play('a.wav', { volum = 2 })", "\"volume\""),
        ("world.play('a.wav', { pitch = 0 })", "pitch"),
        ("world.play('../a.wav')", "outside the mod"),
        ("world.music = 'cut.wav'", "m/cut.wav is cut short"),
        ("platform({ sound = 'cut.wav' })", "m/cut.wav is cut short"),
        (
            "at(5, function() while true do world.play('a.wav') end end)",
            "10,000",
        ),
    ] {
        let scratch = level(script);
        scratch.write("m/cut.wav", &steady(1, 2.0)[..1000]);
        scratch
            .run("sim m --brief --ticks 10")
            .expect(1, "m/main.lua:1")
            .expect(1, words);
    }
}

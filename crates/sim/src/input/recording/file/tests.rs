use super::*;
use crate::input::recording::Ending;

/// A recording with every kind of line, and its text.
fn sample() -> (Playback, String) {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut change = |control| match control {
        Control::Button(button) => Change::Button(button, [0.0, 1.0, rng.f64()][rng.usize(..3)]),
        Control::Axis(axis) => Change::Axis(axis, DVec2::new(rng.f64(), -rng.f64())),
    };
    let others = [Change::Scrub(-40), Change::Preferences(Default::default())];
    let changes = Control::all()
        .map(&mut change)
        .chain(others)
        .map(Cue::Change);
    let console = Order::Console {
        r#mod: "m".into(),
        code: "print('\"')\n".into(),
    };
    let orders = [Order::Restart(1), console].map(Cue::Order);
    let ending = Cue::Ending(Ending {
        position: [0.1, -2.0, 3e9],
        respawns: 2,
    });
    let cues: VecDeque<_> = (0..).zip(changes.chain(orders).chain([ending])).collect();
    let beginning = json!({ "settings": { "m": { "on": true } }, "saved": { "m": { "é": 0.1 } } });
    let beginning = serde_json::from_value(beginning).unwrap();
    let mut text = header(&beginning);
    text.extend(cues.iter().map(|(tick, it)| format_line(*tick, it)));
    let playback = Playback {
        beginning: Some(beginning),
        note: None,
        cues,
    };
    (playback, text)
}

#[test]
fn what_is_written_reads_back_exactly() {
    let (playback, text) = sample();
    assert_eq!(Playback::parse("file", text.as_bytes()).unwrap(), playback);
}

#[test]
fn a_recording_cut_at_any_byte_plays_its_whole_lines() {
    let (_, text) = sample();
    let ends = (1..400).chain(text.len() - 400..text.len());
    for end in ends {
        let cut = &text.as_bytes()[..end];
        let playback = Playback::parse("file", cut).unwrap();
        let ends_line = text.as_bytes()[end] == b'\n';
        let lines = memchr::memchr_iter(b'\n', cut).count() + usize::from(ends_line);
        assert_eq!(playback.cues.len(), lines.saturating_sub(1), "{end}");
        assert_eq!(playback.note.is_none(), ends_line || cut.ends_with(b"\n"));
    }
}

#[test]
fn a_last_line_that_is_wrong_and_not_short_is_an_error() {
    for line in ["{\"tick\": 9, \"sou\n", "{\"tick\": 9}", "hello"] {
        let fault = Playback::parse("file", line.as_bytes())
            .unwrap_err()
            .to_string();
        assert!(fault.starts_with("file:1:"), "{fault}");
    }
}

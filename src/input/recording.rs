//! Input files: JSON Lines, sorted by tick.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use bevy::math::DVec2;
use bevy::prelude::Resource;
use serde_json::{Value, json};

use super::preferences::Preferences;
use super::sources::{Axis, Change, Control};
use crate::text::{self, quoted, suggest, tell};

const SCRUB: &str = "scrub";
const PREFERENCES: &str = "preferences";
const EXAMPLE: &str = r#"a line looks like {"tick": 60, "source": "w", "value": 1}"#;
const LARGEST_VALUE: f64 = 1e9;

#[derive(Resource, Default, Debug, PartialEq)]
pub(crate) struct Playback(VecDeque<(u64, Change)>);

impl Playback {
    pub fn open(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path)
            .map_err(|error| format!("{}: cannot read the input file: {error}", path.display()))?;
        Self::parse(&path.display().to_string(), &bytes)
    }

    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, String> {
        let bytes = text::normalize(bytes).map_err(|cause| format!("{file}:1: {cause}"))?;
        let mut lines = VecDeque::<(u64, Change)>::new();
        for (index, line) in bytes.split(|&byte| byte == b'\n').enumerate() {
            // Files joined end to end have a byte-order mark in the middle.
            let line = line
                .strip_prefix(b"\xef\xbb\xbf")
                .unwrap_or(line)
                .trim_ascii();
            if line.is_empty() || line.starts_with(b"#") || line.starts_with(b"//") {
                continue;
            }
            let fault = |cause: String| format!("{file}:{}: {cause}", index + 1);
            let (tick, change) = parse_line(line).map_err(fault)?;
            if let Some(&(before, _)) = lines.back().filter(|(before, _)| *before > tick) {
                return Err(fault(format!(
                    "tick {tick} comes after tick {before}; the lines must be sorted by tick"
                )));
            }
            lines.push_back((tick, change));
        }
        Ok(Self(lines))
    }

    pub fn last_tick(&self) -> u64 {
        self.0.back().map_or(0, |&(tick, _)| tick)
    }

    pub fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take_until(&mut self, tick: u64) -> Vec<Change> {
        let due = self.0.partition_point(|&(at, _)| at <= tick);
        self.0.drain(..due).map(|(_, change)| change).collect()
    }
}

fn parse_line(line: &[u8]) -> Result<(u64, Change), String> {
    let line = std::str::from_utf8(line).map_err(|_| text::NOT_UTF8)?;
    let fields: serde_json::Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        let cause = error.to_string();
        let hint = text::stray(line).unwrap_or(if line.starts_with('[') {
            "write one object on each line, with no list around them"
        } else {
            EXAMPLE
        });
        format!(
            "this is not a JSON object ({}); {hint}",
            text::clip(cause.split(" at line").next().unwrap_or_default(), 200)
        )
    })?;
    const KEYS: [&str; 3] = ["tick", "source", "value"];
    if let Some(key) = fields.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!(
            "there is no field {}{}",
            quoted(key),
            suggest(key, KEYS)
        ));
    }
    let field = |key: &str| {
        fields
            .get(key)
            .ok_or_else(|| format!("\"{key}\" is missing; {EXAMPLE}"))
    };
    let wrong = |key: &str, wanted: &str| {
        format!(
            "\"{key}\" must be {wanted}, not {}",
            text::clip(&fields[key].to_string(), 60)
        )
    };

    let whole = |value: &Value| value.as_f64().filter(|number| number.fract() == 0.0);
    let tick = whole(field("tick")?)
        .filter(|&tick| tick >= 0.0)
        .ok_or_else(|| wrong("tick", "a whole number, 0 or more, without quotes"))?;
    let source = field("source")?
        .as_str()
        .ok_or_else(|| wrong("source", "a name in quotes"))?
        .trim();
    let value = field("value")?;
    let number = |value: &Value| {
        value
            .as_f64()
            .filter(|number| number.abs() <= LARGEST_VALUE)
    };
    let pair = match value.as_array().map(Vec::as_slice) {
        Some([x, y]) => number(x).zip(number(y)).map(DVec2::from),
        _ => None,
    };
    let change = if source == SCRUB {
        Change::Scrub(whole(value).ok_or_else(|| wrong("value", "a whole number of ticks"))? as i32)
    } else if source == PREFERENCES {
        let preferences = serde_json::from_value::<Preferences>(value.clone());
        let fault = |error| format!("these preferences cannot be used: {error}");
        Change::Preferences(preferences.map_err(fault)?.into())
    } else {
        match Control::named(source)? {
            Control::Button(button) => {
                let amount = value
                    .as_bool()
                    .map(f64::from)
                    .or(number(value))
                    .filter(|amount| (0.0..=1.0).contains(amount));
                Change::Button(
                    button,
                    amount.ok_or_else(|| wrong("value", "from 0 to 1 for a button"))?,
                )
            }
            Control::Axis(Axis::Wheel) => {
                let clicks = number(value).map(|clicks| DVec2::new(0.0, clicks)).or(pair);
                Change::Axis(
                    Axis::Wheel,
                    clicks.ok_or_else(|| wrong("value", "a number for the wheel"))?,
                )
            }
            Control::Axis(axis) => Change::Axis(
                axis,
                pair.ok_or_else(|| wrong("value", &format!("[x, y] for {source}")))?,
            ),
        }
    };
    Ok((tick as u64, change))
}

/// Writes each tick's changes straight to the file, so that a crash loses none.
#[derive(Resource)]
pub(crate) struct Recorder {
    file: Option<File>,
    path: PathBuf,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self, String> {
        let file = File::create(path)
            .map_err(|error| format!("{}: cannot write the recording: {error}", path.display()))?;
        Ok(Self {
            file: Some(file),
            path: path.into(),
        })
    }

    pub fn write(&mut self, tick: u64, changes: &[Change]) {
        let lines: String = changes
            .iter()
            .map(|change| format_line(tick, change))
            .collect();
        if let Some(Err(error)) = self
            .file
            .as_mut()
            .filter(|_| !lines.is_empty())
            .map(|file| file.write_all(lines.as_bytes()))
        {
            tell(format!(
                "{}: the recording stops at tick {tick}: {error}",
                self.path.display()
            ));
            self.file = None;
        }
    }
}

fn format_line(tick: u64, change: &Change) -> String {
    let number = |value: f64| {
        if value.fract() == 0.0 {
            json!(value as i64)
        } else {
            json!(value)
        }
    };
    let (source, value) = match *change {
        Change::Button(button, value) => (button.name(), number(value)),
        Change::Axis(Axis::Wheel, by) if by.x == 0.0 => ("wheel", number(by.y)),
        Change::Axis(axis, by) => (
            Control::Axis(axis).name(),
            json!([number(by.x), number(by.y)]),
        ),
        Change::Scrub(ticks) => (SCRUB, json!(ticks)),
        Change::Preferences(ref preferences) => (PREFERENCES, json!(**preferences)),
    };
    format!("{{\"tick\": {tick}, \"source\": \"{source}\", \"value\": {value}}}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back_exactly() {
        let mut rng = fastrand::Rng::with_seed(2);
        let lines: VecDeque<_> = (Control::all().zip(0..))
            .map(|(control, tick)| match control {
                Control::Button(button) => (
                    tick,
                    Change::Button(button, [0.0, 1.0, rng.f64()][rng.usize(..3)]),
                ),
                Control::Axis(axis) => {
                    (tick, Change::Axis(axis, DVec2::new(rng.f64(), -rng.f64())))
                }
            })
            .chain([(900, Change::Scrub(-40))])
            .chain([(901, Change::Preferences(Default::default()))])
            .collect();
        let text: String = lines
            .iter()
            .map(|(tick, change)| format_line(*tick, change))
            .collect();
        assert_eq!(
            Playback::parse("file", text.as_bytes()),
            Ok(Playback(lines))
        );
    }
}

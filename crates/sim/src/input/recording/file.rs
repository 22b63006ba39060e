//! Input files: JSON Lines, sorted by tick.

use std::collections::VecDeque;
use std::path::Path;

use glam::DVec2;
use serde_json::{Map, Value, json};

use super::cue::{Cue, Order};
use super::error::{EXAMPLE, LineError, PlaybackError};
use crate::input::control::{Axis, Control};
use crate::input::devices::Change;
use crate::input::preferences::Preferences;
use teacup_mods::store::Beginning;
use teacup_text::{self as text, suggest, tell};

/// Sources that are no device.
const START: &str = "start";
const FINISH: &str = "finish";
const CHOOSE: &str = "choose";
const SCRUB: &str = "scrub";
const HALT: &str = "halt";
const PREFERENCES: &str = "preferences";

const KEYS: [&str; 3] = ["tick", "source", "value"];
/// More than any device reports, and little enough that sums and squares of it stay finite.
const LARGEST_VALUE: f64 = 1e9;

/// An input file that is being played.
#[derive(Clone, Default, Debug, PartialEq)]
pub struct Playback {
    /// The settings and saved data that it was recorded with. A file written by hand has none.
    pub beginning: Option<Beginning>,
    /// What to tell the user if the last line was cut short.
    pub note: Option<String>,
    cues: VecDeque<(u64, Cue)>,
}

enum RecordingLine {
    Start(Beginning),
    Cue(u64, Cue),
}

impl Playback {
    pub fn open(path: &Path) -> Result<Self, PlaybackError> {
        let bytes = std::fs::read(path).map_err(|cause| PlaybackError::Unreadable {
            path: path.into(),
            cause,
        })?;
        let playback = Self::parse(&path.display().to_string(), &bytes)?;
        if let Some(note) = &playback.note {
            tell(note);
        }
        Ok(playback)
    }

    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, PlaybackError> {
        let at = |line, cause| PlaybackError::BadLine {
            file: file.into(),
            line,
            cause,
        };
        let bytes = text::normalize(bytes).map_err(|cause| at(1, cause.into()))?;
        let mut playback = Self::default();
        for (index, whole) in bytes.split_inclusive(|&byte| byte == b'\n').enumerate() {
            // Files joined end to end have a byte-order mark in the middle.
            let line = whole.strip_prefix(b"\xef\xbb\xbf").unwrap_or(whole);
            let line = line.trim_ascii();
            if line.is_empty() || line.starts_with(b"#") || line.starts_with(b"//") {
                continue;
            }
            let number = index + 1;
            match parse_line(line).and_then(|line| playback.add(line)) {
                Ok(()) => {}
                Err(_) if !whole.ends_with(b"\n") && is_cut_short(line) => {
                    playback.note = Some(format!(
                        "note: {file}:{number}: the last line was cut short, so it is left out"
                    ));
                }
                Err(cause) => return Err(at(number, cause)),
            }
        }
        Ok(playback)
    }

    fn add(&mut self, line: RecordingLine) -> Result<(), LineError> {
        match line {
            RecordingLine::Start(_) if self.has_lines() => return Err(LineError::LateStart),
            RecordingLine::Start(beginning) => self.beginning = Some(beginning),
            RecordingLine::Cue(tick, _) if tick < self.last_tick() => {
                let last = self.last_tick();
                return Err(LineError::Unsorted { tick, last });
            }
            RecordingLine::Cue(tick, cue) => self.cues.push_back((tick, cue)),
        }
        Ok(())
    }

    /// Whether it holds more than comments.
    pub fn has_lines(&self) -> bool {
        self.beginning.is_some() || !self.cues.is_empty()
    }

    pub fn last_tick(&self) -> u64 {
        self.cues.back().map_or(0, |&(tick, _)| tick)
    }

    /// The same input, begun so many ticks later.
    pub fn delayed(mut self, ticks: u64) -> Self {
        for (tick, _) in &mut self.cues {
            *tick = tick.saturating_add(ticks);
        }
        self
    }

    pub fn is_over(&self) -> bool {
        self.cues.is_empty()
    }

    pub fn take_until(&mut self, tick: u64) -> Vec<Cue> {
        let due = self.cues.partition_point(|&(at, _)| at <= tick);
        let due = self.cues.drain(..due);
        due.map(|(_, cue)| cue).collect()
    }
}

/// Whether the bytes are the start of an object and no more. A power cut may leave zeros after it.
fn is_cut_short(line: &[u8]) -> bool {
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    serde_json::from_slice::<Map<String, Value>>(written).is_err_and(|error| error.is_eof())
}

fn parse_line(line: &[u8]) -> Result<RecordingLine, LineError> {
    let line = std::str::from_utf8(line).map_err(|_| LineError::NotUtf8)?;
    let fields: Map<String, Value> =
        serde_json::from_str(line).map_err(|error| syntax_fault(line, &error))?;
    if let Some(key) = fields.keys().find(|key| !KEYS.contains(&key.as_str())) {
        let hint = suggest(key, KEYS);
        let key = key.clone();
        return Err(LineError::UnknownField { key, hint });
    }
    let field = |key| fields.get(key).ok_or(LineError::MissingField(key));
    let tick = field("tick")?;
    let tick = whole(tick)
        .filter(|&tick| tick >= 0.0)
        .ok_or_else(|| wrong("tick", tick, "a whole number, 0 or more, without quotes"))?;
    let source = field("source")?;
    let source = source
        .as_str()
        .ok_or_else(|| wrong("source", source, "a name in quotes"))?;
    let value = field("value")?;
    match source.trim() {
        START => serde_json::from_value(value.clone())
            .map(RecordingLine::Start)
            .map_err(unusable("these settings and saved data")),
        source => Ok(RecordingLine::Cue(tick as u64, parse_cue(source, value)?)),
    }
}

fn syntax_fault(line: &str, error: &serde_json::Error) -> LineError {
    let usual = if line.starts_with('[') {
        "write one object on each line, with no list around them"
    } else {
        EXAMPLE
    };
    let hint = text::stray(line).unwrap_or(usual);
    let column = error.column().max(1);
    LineError::Syntax { column, hint }
}

fn unusable(what: impl Into<String>) -> impl FnOnce(serde_json::Error) -> LineError {
    |cause| LineError::Unusable {
        what: what.into(),
        cause,
    }
}

fn parse_cue(source: &str, value: &Value) -> Result<Cue, LineError> {
    let unfit = |error| unusable(format!("this \"{source}\" line"))(error);
    if source == FINISH {
        serde_json::from_value(value.clone())
            .map(Cue::Ending)
            .map_err(unfit)
    } else if Order::SOURCES.contains(&source) {
        let order = json!({ "source": source, "value": value });
        serde_json::from_value(order).map(Cue::Order).map_err(unfit)
    } else {
        parse_change(source, value).map(Cue::Change)
    }
}

fn parse_change(source: &str, value: &Value) -> Result<Change, LineError> {
    let must_be = |wanted: &str| wrong("value", value, wanted);
    if source == SCRUB {
        let ticks = whole(value).ok_or_else(|| must_be("a whole number of ticks"))?;
        return Ok(Change::Scrub(ticks as i32));
    }
    if source == HALT {
        return (number(value) == Some(1.0))
            .then_some(Change::Halt)
            .ok_or_else(|| must_be("1"));
    }
    if source == CHOOSE {
        let id = value.as_str().filter(|id| id.contains(':'));
        let id = id.ok_or_else(|| must_be("a panel's id, such as \"mod:start\""))?;
        return Ok(Change::Choose(id.into()));
    }
    if source == PREFERENCES {
        let preferences = serde_json::from_value::<Preferences>(value.clone());
        let fault = unusable("these preferences");
        return Ok(Change::Preferences(preferences.map_err(fault)?.into()));
    }
    match Control::named(source)? {
        Control::Button(button) => (value.as_bool().map(f64::from).or(number(value)))
            .filter(|amount| (0.0..=1.0).contains(amount))
            .map(|amount| Change::Button(button, amount))
            .ok_or_else(|| must_be("from 0 to 1 for a button")),
        Control::Axis(Axis::Wheel) => (number(value).map(|clicks| DVec2::new(0.0, clicks)))
            .or(pair(value))
            .map(|clicks| Change::Axis(Axis::Wheel, clicks))
            .ok_or_else(|| must_be("a number for the wheel")),
        Control::Axis(axis) => pair(value)
            .map(|pair| Change::Axis(axis, pair))
            .ok_or_else(|| must_be(&format!("[x, y] for {source}"))),
    }
}

fn whole(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| number.fract() == 0.0)
}

fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64();
    number.filter(|number| number.abs() <= LARGEST_VALUE)
}

fn pair(value: &Value) -> Option<DVec2> {
    match value.as_array()?.as_slice() {
        [x, y] => Some(DVec2::new(number(x)?, number(y)?)),
        _ => None,
    }
}

fn wrong(key: &'static str, value: &Value, wanted: &str) -> LineError {
    let given = text::clip(&value.to_string(), 60).into();
    LineError::WrongValue {
        key,
        wanted: wanted.into(),
        given,
    }
}

/// A recording's first line. It has the same three fields as the rest, for programs that read them.
pub fn header(beginning: &Beginning) -> String {
    line(0, START, &json!(beginning))
}

pub fn format_line(tick: u64, cue: &Cue) -> String {
    match cue {
        Cue::Change(change) => format_change(tick, change),
        Cue::Ending(ending) => line(tick, FINISH, &json!(ending)),
        Cue::Order(order) => {
            let order = json!(order);
            line(
                tick,
                order["source"].as_str().unwrap_or_default(),
                &order["value"],
            )
        }
    }
}

fn format_change(tick: u64, change: &Change) -> String {
    let number = |value: f64| {
        if value.fract() == 0.0 {
            json!(value as i64)
        } else {
            json!(value)
        }
    };
    match *change {
        Change::Button(button, value) => line(tick, button.name(), &number(value)),
        Change::Axis(Axis::Wheel, by) if by.x == 0.0 => line(tick, "wheel", &number(by.y)),
        Change::Axis(axis, by) => {
            let pair = json!([number(by.x), number(by.y)]);
            line(tick, Control::Axis(axis).name(), &pair)
        }
        Change::Choose(ref id) => line(tick, CHOOSE, &json!(**id)),
        Change::Halt => line(tick, HALT, &json!(1)),
        Change::Scrub(ticks) => line(tick, SCRUB, &json!(ticks)),
        Change::Preferences(ref preferences) => line(tick, PREFERENCES, &json!(**preferences)),
    }
}

fn line(tick: u64, source: &str, value: &Value) -> String {
    format!("{{\"tick\": {tick}, \"source\": \"{source}\", \"value\": {value}}}\n")
}

#[cfg(test)]
mod tests;

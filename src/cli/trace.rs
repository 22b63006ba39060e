//! A line of the trace.

use std::io::{self, Write};

use bevy::math::DVec3;
use serde::Serialize;
use serde_json::ser::Formatter;

use teacup_sim::game::Game;
use teacup_sim::log::Entry;
use teacup_sim::panel::Panel;
use teacup_sim::simulation::Playthrough;
use teacup_text::is_unsafe;
use teacup_world::character::{Character, Crowd};
use teacup_world::level::{Kind, Level};

/// The events since the line before. With a long `--every`, a talkative mod's prints are cut off.
#[derive(Default)]
pub(super) struct Events {
    entries: Vec<Entry>,
    printed_bytes: usize,
    sound_bytes: usize,
}

impl Events {
    pub fn push(&mut self, entry: Entry) {
        const MOST_BYTES: usize = 64 << 20;
        if let Entry::Sound { text, .. } = &entry {
            self.sound_bytes += text.len() + size_of::<Entry>();
            if self.sound_bytes > MOST_BYTES {
                return;
            }
        }
        let Entry::Print { r#mod, text } = entry else {
            return self.entries.push(entry);
        };
        if self.printed_bytes <= MOST_BYTES {
            self.printed_bytes += text.len() + size_of::<Entry>();
            let text = if self.printed_bytes > MOST_BYTES {
                "(the other prints before this line of the trace were dropped)".into()
            } else {
                text
            };
            self.entries.push(Entry::Print { r#mod, text });
        }
    }
}

#[derive(Serialize)]
struct TraceLine<'a> {
    tick: u64,
    time: f64,
    level: Option<&'a str>,
    player: BodyLine<'a>,
    camera: CameraLine,
    #[serde(skip_serializing_if = "Option::is_none")]
    platforms: Option<ThingLines<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    props: Option<ThingLines<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<ThingLines<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    characters: Option<Characters<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    panels: Option<PanelLines>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ghost: Option<Vec<[f64; 3]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
    events: Vec<Entry>,
}

#[derive(Serialize)]
pub(super) struct Stats {
    tick_ms: f64,
    lua_bytes: usize,
    things: usize,
    entities: usize,
    rewind_ticks: usize,
}

impl Stats {
    pub fn of(playthrough: &Playthrough, cost: std::time::Duration) -> Self {
        let usage = playthrough.scripts().usage();
        Self {
            tick_ms: cost.as_secs_f64() * 1e3,
            lua_bytes: usage.iter().map(|used| used.memory).sum(),
            things: playthrough.game().level.count(),
            entities: playthrough.rigid_bodies(),
            rewind_ticks: playthrough.timeline().span().0,
        }
    }
}

#[derive(Serialize)]
struct BodyLine<'a> {
    position: [f64; 3],
    velocity: [f64; 3],
    up: [f64; 3],
    forward: [f64; 3],
    grounded: bool,
    ground: Option<&'a str>,
}

impl<'a> BodyLine<'a> {
    fn of(character: &Character, level: &'a Level) -> Self {
        let ground = character.ground().and_then(|id| level.get(id));
        Self {
            position: character.position().into(),
            velocity: character.velocity().into(),
            up: character.up().into(),
            forward: character.forward().into(),
            grounded: ground.is_some(),
            ground: ground.map(|ground| &*ground.name),
        }
    }
}

struct Characters<'a>(&'a Crowd, &'a Level);

impl Serialize for Characters<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(crowd, level) = self;
        let line = |(id, character)| Some((&*level.get(id)?.name, BodyLine::of(character, level)));
        serializer.collect_map(crowd.iter().filter_map(line))
    }
}

struct PanelLines(Vec<Panel>);

#[derive(Serialize)]
struct PanelLine<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

impl Serialize for PanelLines {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|panel| {
            let text = panel.text.as_deref();
            (&*panel.id, PanelLine { text })
        }))
    }
}

#[derive(Serialize)]
struct CameraLine {
    position: [f64; 3],
    target: [f64; 3],
    up: [f64; 3],
}

#[derive(Serialize)]
struct ThingLine {
    position: [f64; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f64; 3]>,
}

struct ThingLines<'a>(&'a Level, Kind, DVec3);

impl Serialize for ThingLines<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(level, kind, origin) = self;
        let mut ids: Vec<_> = level
            .ids()
            .filter(|&id| level.thing(id).kind == kind)
            .collect();
        ids.sort_unstable();
        serializer.collect_map(ids.into_iter().map(|id| {
            let pose = level.pose_at(id, 1.0);
            let rotation = (kind != Kind::Option).then(|| pose.rotation.to_array());
            (
                &*level.thing(id).name,
                ThingLine {
                    position: (origin + pose.position).into(),
                    rotation,
                    scale: (kind == Kind::Platform).then(|| pose.scale.into()),
                },
            )
        }))
    }
}

/// Writes numbers without their rounding noise, and escapes all that a terminal might obey.
struct Tidy;

impl Formatter for Tidy {
    fn write_f64<W: Write + ?Sized>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        const STEPS_PER_UNIT: f64 = 1e9;
        /// A larger number has no ninth decimal to round.
        const LARGEST_ROUNDED: f64 = 1e6;
        let rounded = if value.abs() < LARGEST_ROUNDED {
            // Adding zero turns -0.0 into 0.0.
            (value * STEPS_PER_UNIT).round() / STEPS_PER_UNIT + 0.0
        } else {
            value
        };
        serde_json::ser::CompactFormatter.write_f64(writer, rounded)
    }

    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let is_escaped =
            |character: char| is_unsafe(character) || matches!(character, '\u{2028}' | '\u{2029}');
        if !fragment.contains(is_escaped) {
            return writer.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| {
            if is_escaped(character) {
                write!(writer, "\\u{:04x}", character as u32)
            } else {
                write!(writer, "{character}")
            }
        })
    }
}

pub(super) fn write_line(
    out: &mut impl Write,
    playthrough: &Playthrough,
    events: Events,
    brief: bool,
    stats: Option<Stats>,
) -> io::Result<()> {
    let Game {
        level,
        player,
        crowd,
        ..
    } = playthrough.game();
    let view = playthrough.game().view();
    let level_name = playthrough.scripts().level();
    let things = |kind: Kind, origin: DVec3| (!brief).then_some(ThingLines(level, kind, origin));

    let line = TraceLine {
        tick: playthrough.steps(),
        time: level.time(),
        level: level_name.as_deref(),
        player: BodyLine::of(player, level),
        camera: CameraLine {
            position: view.eye.into(),
            target: view.target.into(),
            up: view.up.into(),
        },
        platforms: things(Kind::Platform, DVec3::ZERO),
        props: things(Kind::Prop, DVec3::ZERO),
        options: things(Kind::Option, player.middle()),
        characters: (!brief).then_some(Characters(crowd, level)),
        panels: (!brief).then(|| PanelLines(playthrough.scripts().panels())),
        ghost: playthrough
            .ghost()
            .map(|ghost| ghost.path.iter().map(DVec3::to_array).collect()),
        stats,
        events: events.entries,
    };
    line.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Tidy))?;
    out.write_all(b"\n")
}

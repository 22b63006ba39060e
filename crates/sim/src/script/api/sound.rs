//! `world.play`, `world.music`, and a thing's `sound`.

use std::sync::Arc;

use glam::DVec3;

use super::files;
use crate::log::{Entry, OneShot};
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::types::{self, LARGEST, OPTIONAL_VECTOR, Type};
use crate::script::model::ids::ModId;
use crate::script::model::{Model, poses};
use crate::script::schema::{Field, Function};
use teacup_luau::{Lua, Mistake};
use teacup_mods::sound::SoundFile;
use teacup_world::level::Id;

const SOUND: &str = "sound";
const MUSIC: &str = "music";
/// Each is an event in the trace, so they are bounded as messages are.
const MOST_PLAYS: usize = 10_000;
/// The mixer's work for a sound grows with its pitch.
const PITCH: Type = Type::Number(0.01, 16.0);

const LOOP: &[Type] = &[Type::File(files::load::<SoundFile>), Type::Nil];
const OPTIONS: &[Type] = &[
    Type::Struct(&[
        ("at", OPTIONAL_VECTOR),
        ("volume", &[Type::Number(0.0, LARGEST), Type::Nil]),
        ("pitch", &[PITCH, Type::Nil]),
    ]),
    Type::Nil,
];

pub fn thing_field() -> Field<Id> {
    let get = |model: &Model, id| model.things.record(id).stored.get(SOUND);
    let set = |model: &mut Model, id: Id, value| {
        model.things.record_mut(id).stored.set(SOUND, value);
        model.sounding.insert(id.index(), id);
    };
    let doc = "A sound file that loops at it, while it is enabled.";
    Field::declared(SOUND, LOOP, doc, get, set)
}

pub fn music_field() -> Field<ModId> {
    let doc = "A sound file that loops everywhere. It goes on through pause and rewind.";
    Field::stored(MUSIC, LOOP, doc)
}

pub fn play_function() -> Function {
    Function::new(
        c"play",
        "(path: string, options?: { at?: vector, volume?: number, pitch?: number })",
        play,
        "Plays an Ogg Vorbis, WAV, MP3 or FLAC file once. With `at` it comes from that point. `volume` and `pitch` are 1.",
    )
}

fn play(lua: Lua) -> Result<i32, Mistake> {
    let path = types::argument(lua, 1, "the path", &[Type::Text(2048)])?;
    let path = path.text().unwrap_or_default();
    let options = types::argument(lua, 2, "the table of options", OPTIONS)?;
    let file = load_or_keep(lua, &path)?;

    let model = &mut *context::model(lua);
    let playing = &mut model.mods[caller(lua)];
    playing.sounds_played += 1;
    if playing.sounds_played > MOST_PLAYS {
        return Err("a mod may play 10,000 sounds in a tick at most".into());
    }
    let factor = |name| {
        options
            .entry(name)
            .given()
            .map_or(1.0, |value| value.number())
    };
    model.game.log.entries.push(Entry::Sound {
        r#mod: playing.name.clone(),
        text: path.to_string(),
        sound: OneShot {
            file,
            at: options.entry("at").given().map(|at| at.wide()),
            volume: factor("volume"),
            pitch: factor("pitch"),
        },
    });
    Ok(0)
}

/// A save that broke the file was reported at its reload, and play goes on with the old sound.
fn load_or_keep(lua: Lua, written: &str) -> Result<Arc<SoundFile>, Mistake> {
    let loaded = files::load::<SoundFile>(lua, written);
    let name = match &loaded {
        Ok(file) => file.name.clone(),
        Err(cause) if context::peek(lua).loading.is_some() => return Err(cause.clone()),
        Err(_) => {
            let (package, path) = files::locate(lua, written)?;
            format!("{}/{path}", package.name).into()
        }
    };
    let model = context::peek(lua);
    let last_good = model.mods[caller(lua)].media.get(&name);
    last_good.ok_or_else(|| loaded.err().unwrap_or_else(|| "it is no sound".into()))
}

pub fn music(model: &Model) -> Option<Arc<SoundFile>> {
    model.mods.media(&model.stored.get(MUSIC).file()?)
}

/// Each enabled thing that has a `sound`, with that and its place in the world.
pub fn loops(model: &Model) -> impl Iterator<Item = (Id, Arc<SoundFile>, DVec3)> {
    let ids = model.sounding.values().copied();
    ids.filter(|&id| model.game.level.is_enabled(id))
        .filter_map(|id| {
            let file = model.things.record(id).stored.get(SOUND).file()?;
            let at = poses::world_pose(model, id).position;
            Some((id, model.mods.media(&file)?, at))
        })
}

//! Loading mods only to see where they put everything.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bevy_color::Srgba;
use glam::{DVec3, Vec3};
use teacup_luau::{Allowance, Key, Lua};
use teacup_mods::Resolved;
use teacup_world::character::Character;
use teacup_world::level::{Id, Kind, Pose};

use super::api::catalog;
use super::bridge::{curves, handles, types};
use super::model::Model;
use super::model::ids::ModId;
use super::model::levels::Entrance;
use super::model::mods::Mod;
use super::model::records::Channel;
use super::reload::Loader;
use super::run::phases;
use crate::log::Entry;

pub use teacup_luau::Place;

/// The seconds at which a function of a mod's own is asked. No usual period divides them.
const SAMPLE_TIMES: [f64; 6] = [0.0, 0.37, 1.13, 2.71, 7.39, 31.7];

/// A level at tick 0.
pub struct Layout {
    /// The player, and then what the top levels made, in order.
    pub things: Vec<Placed>,
    /// The scripts that were loaded, as `mod/file.lua`.
    pub scripts: BTreeSet<Arc<str>>,
    pub errors: Vec<String>,
    /// Whether a top level has assigned `player.spawn`.
    pub has_spawn: bool,
    pub level: Option<Arc<str>>,
    pub levels: Arc<[String]>,
}

/// A thing, or the player.
pub struct Placed {
    /// As `mod:name`, or `player`.
    pub name: Arc<str>,
    pub kind: Kind,
    /// The line that made it, and then each call that led there.
    pub places: Vec<Place>,
    /// Its parent's index among the things.
    pub parent: Option<usize>,
    /// In the world. A body's is that of its spawn, and a thing with none of its own has the identity.
    pub pose: Pose,
    /// Degrees, in the parent's space.
    pub rotation: DVec3,
    pub size: DVec3,
    pub color: Srgba,
    /// What its position, rotation and scale go through, for each that is a function.
    pub motions: [Option<Motion>; 3],
}

/// Values of a pose function, in the parent's space. To shift them all alike is to shift the whole motion.
#[derive(Clone, PartialEq)]
pub enum Motion {
    /// Those that a path or keyframes go through.
    Points(Vec<Vec3>),
    /// That of a wave or a circle, and then the samples.
    Around(Vec<Vec3>),
    Samples(Vec<Vec3>),
}

impl Motion {
    pub fn values(&self) -> &[Vec3] {
        match self {
            Self::Points(values) | Self::Around(values) | Self::Samples(values) => values,
        }
    }

    /// Those of its values that a person has written.
    pub fn points(&self) -> &[Vec3] {
        match self {
            Self::Points(points) => points,
            Self::Around(values) => &values[..1],
            Self::Samples(_) => &[],
        }
    }
}

/// Whether a `color` field would take this text.
pub fn is_color(text: &str) -> bool {
    types::parse_color(text).is_ok()
}

/// Loads that have no effect outside themselves: their prints, sounds and saved data go nowhere.
#[derive(Default)]
pub struct Trials {
    /// For each level that has been tried, the files and meshes that its mods decoded.
    decoded: HashMap<Option<Arc<str>>, Vec<Mod>>,
}

impl Trials {
    /// Starts a level afresh, in a model of its own.
    pub fn load(&mut self, mods: Vec<Resolved>, level: Option<&str>) -> Layout {
        let mut model = Model::default();
        model.levels.current = Entrance::to(level);
        let decoded = self.decoded.entry(level.map(Arc::from)).or_default();
        let mut loader = Loader::default();
        loader.lenders = decoded.clone();
        loader.start(&mut model, Some(mods));
        phases::tidy(&mut model);
        if !model.game.log.had_error || decoded.is_empty() {
            let decoded_by = |one: &Mod| Mod {
                name: one.name.clone(),
                media: one.media.clone(),
                meshes: one.meshes.clone(),
                ..Mod::default()
            };
            *decoded = model.mods.in_order().map(decoded_by).collect();
        }
        Layout::of(&mut model)
    }
}

impl Layout {
    /// This runs pose functions out of turn, so the model is not fit to be played afterwards.
    fn of(model: &mut Model) -> Self {
        let ids = declared(model);
        let indices: HashMap<Id, usize> = ids.iter().copied().zip(1..).collect();
        let mut things = vec![body("player".into(), &model.game.player)];
        things.extend(ids.iter().map(|&id| placed(model, id, &indices)));

        let errors = model.game.log.entries.iter();
        let errors = errors.filter_map(|entry| match entry {
            Entry::Error { text, .. } => Some(text.clone()),
            _ => None,
        });
        let errors = errors.collect();
        let spawn = catalog::settings().find(|setting| setting.name == "spawn");
        let spawn =
            spawn.and_then(|spawn| model.mods.declared_setting(spawn.id, &model.mods.order));

        let mut scripts = BTreeSet::new();
        for mod_id in model.mods.order.clone() {
            let functions = pose_functions(model, &ids, mod_id);
            model.enter_as_host(mod_id, Allowance::Load, |lua| {
                scripts.extend(lua.scripts());
                for (id, channel, function) in functions {
                    things[indices[&id]].motions[channel as usize] =
                        Some(motion(lua, id, function));
                }
            });
        }
        Self {
            things,
            scripts,
            errors,
            has_spawn: spawn.is_some(),
            level: model.levels.current.level.clone(),
            levels: model.levels.names.clone(),
        }
    }
}

fn declared(model: &Model) -> Vec<Id> {
    let all = model
        .mods
        .in_order()
        .flat_map(|one| &*one.names.declarations);
    all.copied()
        .filter(|&id| model.game.level.is_live(id))
        .collect()
}

/// An option goes with the player, a joint with what it holds, and a panel is on the screen.
pub fn has_own_pose(kind: Kind) -> bool {
    matches!(kind, Kind::Platform | Kind::Prop | Kind::Character)
}

fn body(name: Arc<str>, character: &Character) -> Placed {
    let settings = &character.settings;
    let width = 2.0 * settings.radius;
    Placed {
        name,
        kind: Kind::Character,
        places: Vec::new(),
        parent: None,
        pose: Pose {
            position: settings.spawn,
            ..Pose::IDENTITY
        },
        rotation: DVec3::Y * settings.spawn_yaw,
        size: DVec3::new(width, settings.height, width),
        color: Srgba::NONE,
        motions: Default::default(),
    }
}

fn placed(model: &Model, id: Id, indices: &HashMap<Id, usize>) -> Placed {
    let level = &model.game.level;
    let thing = level.thing(id);
    let places = model.things.record(id).places().cloned().collect();
    if let Some(character) = model.game.character(id) {
        return Placed {
            places,
            color: thing.color,
            ..body(thing.name.clone(), character)
        };
    }
    let (pose, rotation) = if has_own_pose(thing.kind) {
        (level.wanted_pose(id), level.wanted(id).rotation.as_dvec3())
    } else {
        (Pose::IDENTITY, DVec3::ZERO)
    };
    Placed {
        name: thing.name.clone(),
        kind: thing.kind,
        places,
        parent: level.parent(id).and_then(|id| indices.get(&id).copied()),
        pose,
        rotation,
        size: thing.size.as_dvec3(),
        color: thing.color,
        motions: Default::default(),
    }
}

/// Those that live in one mod's Lua state.
fn pose_functions(model: &Model, ids: &[Id], owner: ModId) -> Vec<(Id, Channel, Key)> {
    let of_thing = |&id: &Id| {
        Channel::POSE.into_iter().filter_map(move |channel| {
            let function = model.things.motor(id).function(channel)?;
            (function.owner == owner).then_some((id, channel, function.key))
        })
    };
    let posed = ids
        .iter()
        .filter(|&&id| has_own_pose(model.game.level.thing(id).kind));
    posed.flat_map(of_thing).collect()
}

fn motion(lua: Lua, id: Id, function: Key) -> Motion {
    if let Some(points) = curves::points_of(lua, function) {
        return Motion::Points(points);
    }
    let top = lua.top();
    let sample = |time| {
        lua.push_pose_call(function, time, handles::bits(id));
        let value = lua.try_call(2, 1).ok();
        let value = value.and_then(|()| curves::vector_at(lua, -1));
        lua.truncate(top);
        value.unwrap_or_default()
    };
    let samples = SAMPLE_TIMES.map(sample);
    match curves::center_of(lua, function) {
        Some(center) => Motion::Around(std::iter::once(center).chain(samples).collect()),
        None => Motion::Samples(samples.into()),
    }
}

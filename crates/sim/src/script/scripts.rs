//! What the screen, the mixer and the solver ask of the scripts. None of it runs their code or changes the game.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use std::time::Duration;

use bevy_color::Srgba;
use bevy_platform::hash::FixedHasher;
use glam::DVec3;
use teacup_luau::Variable;
use teacup_mods::media::Decode;
use teacup_mods::sound::SoundFile;
use teacup_world::level::{FileRef, Id};

use super::api::scenery::{FONT, SKY};
use super::api::{CONTROL, catalog, sound};
use super::model::bindings::Binding;
use super::model::ids::{FieldId, ModId};
use super::model::mods::Mod;
use super::model::records::Channel;
use super::model::value::Value;
use super::model::{Model, layers, poses};
use super::run::panels;
use super::schema::Access;
use super::screen;
use crate::input::control::Source;
use crate::log::Entry;
use crate::panel::Panel;

/// The scripts' part of the screen.
#[derive(Clone, Default, PartialEq)]
pub struct ScreenStatus {
    pub problems: Vec<Entry>,
    pub sky: Option<Srgba>,
    pub sky_image: Option<FileRef>,
    pub font: Option<FileRef>,
    /// Each action with its sources, in the order bound.
    pub bindings: Vec<(Arc<str>, Vec<Source<()>>)>,
}

pub struct Usage {
    pub name: String,
    pub time: Duration,
    pub memory: usize,
}

#[derive(Clone, Copy)]
pub struct Scripts<'a>(pub(crate) &'a Model);

/// For the screen.
impl Scripts<'_> {
    pub fn status(self) -> ScreenStatus {
        let model = self.0;
        let problems = model.mods.in_order().flat_map(|one| &one.problems.shown);
        ScreenStatus {
            problems: problems.map(|(_, entry)| entry.clone()).collect(),
            sky: model.stored.get(SKY).color(),
            sky_image: model.stored.get(SKY).file(),
            font: model.stored.get(FONT).file(),
            bindings: self.bindings(),
        }
    }

    /// The panels that show, from the back to the front. Each is followed by its children.
    pub fn panels(self) -> Vec<Panel> {
        screen::panels(self.0)
    }

    /// The ids of the buttons that show.
    pub fn buttons(self) -> Vec<Arc<str>> {
        let id = |button| self.0.game.level.thing(button).name.clone();
        panels::buttons(self.0).map(id).collect()
    }

    /// Whether the `move` action may steer the player now.
    pub fn steers_player(self) -> bool {
        !self.0.game.is_held && self.0.stored.get(CONTROL).is_function()
    }

    /// The level being played, if the game has levels.
    pub fn level(self) -> Option<Arc<str>> {
        self.0.levels.current.level.clone()
    }

    pub fn levels(self) -> Arc<[String]> {
        self.0.levels.names.clone()
    }

    /// Each mod's script time in the last tick, and its Lua memory, in load order.
    pub fn usage(self) -> Vec<Usage> {
        let usage = |one: &Mod| Usage {
            name: one.name.clone(),
            time: one.spent,
            memory: one.vm.as_ref().map_or(0, |vm| vm.memory()),
        };
        self.0.mods.in_order().map(usage).collect()
    }

    /// Every file of a kind that the mods have loaded, by name.
    pub fn all_media<T: Decode>(self) -> Vec<(Arc<str>, Arc<T>)> {
        self.0
            .mods
            .all
            .iter()
            .flat_map(|one| one.media.all())
            .collect()
    }

    /// What the mods' authors should know, and is no error.
    pub fn notes(self) -> Vec<String> {
        let notes = self.0.mods.in_order().flat_map(|one| one.notes.values());
        let on_clips = super::api::looks::notes_on_clips(self.0);
        notes
            .cloned()
            .chain(on_clips)
            .chain(self.clashes())
            .collect()
    }

    /// A note for each setting, and each field of a thing, that several add-ons set.
    pub fn clashes(self) -> BTreeSet<String> {
        let model = self.0;
        let mut addons = model.mods.order.clone();
        addons.retain(|&mod_id| is_addon(model, mod_id));
        let note = |&(thing, field): &(Option<Id>, FieldId)| {
            let laid = layers::laid(&model.mods, thing, field, &addons);
            let names: Vec<_> = laid.map(|(addon, _)| &*model.mods[addon].name).collect();
            let (whose, field) = match thing {
                _ if names.len() < 2 => return None,
                Some(id) => (
                    &*model.game.level.get(id)?.name,
                    catalog::thing_field(model, id, field).name,
                ),
                None if catalog::setting(field).is_private => return None,
                None => (field.class, catalog::setting(field).name),
            };
            let names = names.join(" and ");
            Some(format!(
                "{names} each set {whose}'s {field}; the last has its way"
            ))
        };
        let layers = addons
            .iter()
            .map(|&addon| &model.mods[addon].declared.layer);
        layers
            .flat_map(|layer| layer.fields.keys())
            .filter_map(note)
            .collect()
    }
}

/// For the mixer.
impl Scripts<'_> {
    pub fn music(self) -> Option<Arc<SoundFile>> {
        sound::music(self.0)
    }

    /// Each enabled thing that has a `sound`, with that and its place in the world.
    pub fn loops(self) -> Vec<(Id, Arc<SoundFile>, DVec3)> {
        sound::loops(self.0).collect()
    }
}

/// For the solver.
impl Scripts<'_> {
    /// Whether the thing has a function that contact can set off.
    pub fn reacts_to_player(self, id: Id) -> bool {
        self.0.is_scripted(id) && self.0.things.record(id).stored.functions().next().is_some()
    }

    /// Visits the plain values that every mod's Lua can reach. See [`teacup_luau::Vm::variables`].
    pub fn variables(
        self,
        is_lasting: &mut dyn FnMut(u64) -> bool,
        visit: &mut dyn FnMut(Variable),
    ) {
        for (mod_id, vm) in self.0.mods.loaded() {
            vm.variables(mod_id as u64, is_lasting, visit);
        }
    }

    /// Visits the settings, and those fields of these things that a script has assigned or that a function
    /// gives. A field that is as it was declared has the value zero.
    pub fn fields(self, things: &[Id], visit: &mut dyn FnMut(Variable)) {
        let model = self.0;
        let mut tell = |name: u64, value: Option<Value>| {
            let value = value.map_or(0, hash);
            visit(Variable {
                name,
                value,
                is_whole_number: false,
            });
        };
        tell(hash("level"), Some(self.level().into()));
        for setting in catalog::settings().filter(|setting| !setting.is_private) {
            tell(hash(setting.id), Some((setting.get)(model, 0)));
        }
        for &id in things {
            let is_live = model.game.level.is_live(id) && model.things.has(id);
            tell(hash(id), (!is_live).then_some(Value::Nil));
            if !is_live {
                continue;
            }
            for (field, declared) in &model.things.record(id).overridden {
                let field = catalog::thing_field(model, id, *field);
                if field.access == Access::Declared {
                    let live = Some((field.get)(model, id)).filter(|live| live != declared);
                    tell(hash((id, field.id)), live);
                }
            }
            for channel in Channel::POSE {
                if model.things.motor(id).function(channel).is_some() {
                    tell(
                        hash((id, channel as u8)),
                        Some(poses::value(model, id, channel)),
                    );
                }
            }
        }
    }

    /// Each action, with the sources that work it now. A function among them is only marked.
    pub fn bindings(self) -> Vec<(Arc<str>, Vec<Source<()>>)> {
        let listed = |binding: &Binding| {
            (
                binding.action.clone(),
                binding.sources.iter().map(Source::bare).collect(),
            )
        };
        self.0.resolved_bindings().iter().map(listed).collect()
    }
}

/// Whether a mod says that it is an add-on, or depends on one that has things.
fn is_addon(model: &Model, mod_id: ModId) -> bool {
    let is_its_game = |&other: &ModId| {
        layers::depends_on(model, mod_id, other) && !model.mods[other].names.declarations.is_empty()
    };
    let says_so = model.mods[mod_id].manifest().is_some_and(|it| it.addon);
    says_so || model.mods.order.iter().any(is_its_game)
}

fn hash(value: impl Hash) -> u64 {
    FixedHasher.hash_one(value)
}

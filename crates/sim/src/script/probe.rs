//! What the solver and the mixer ask of the scripts. None of it runs their code or changes the game.

use std::sync::Arc;

use glam::DVec3;

use super::api::sound;
use super::bridge::Runtime;
use crate::input::control::Source;
use teacup_luau::Variable;
use teacup_mods::sound::SoundFile;
use teacup_world::level::Id;

/// A generous measure of a thing's copy in the level and in the model, and of a prop's in Rapier.
const THING_BYTES: usize = 1_500;
const PROP_BYTES: usize = 6_000;
/// The same for what every game has.
const GAME_BYTES: usize = 32_000;

#[derive(Clone, Copy)]
pub struct Probe<'a>(pub &'a Runtime);

impl Probe<'_> {
    /// Whether the thing has a function that contact can set off.
    pub fn reacts_to_player(self, id: Id) -> bool {
        let model = self.0.model();
        model.is_scripted(id) && model.things.record(id).stored.functions().next().is_some()
    }

    /// The `rate` of a thing's clock.
    pub fn rate(self, id: Id) -> Option<f64> {
        let model = self.0.model();
        (model.is_scripted(id)).then(|| model.things.motor(id).clock.rate)
    }

    /// Visits the plain values that every mod's Lua can reach. See [`teacup_luau::Vm::variables`].
    pub fn variables(
        self,
        is_lasting: &mut dyn FnMut(u64) -> bool,
        visit: &mut dyn FnMut(Variable),
    ) {
        for (mod_id, vm) in self.0.loaded() {
            vm.variables(mod_id as u64, is_lasting, visit);
        }
    }

    /// Each action, with the sources that work it now and are not functions.
    pub fn bindings(self) -> Vec<(Arc<str>, Vec<Source<()>>)> {
        let plain = |source: &Source<_>| match *source {
            Source::Control(control) => Some(Source::Control(control)),
            Source::Direction(buttons) => Some(Source::Direction(buttons)),
            Source::Function(_) | Source::Taken(_) => None,
        };
        let bindings = self.0.model_mut().resolved_bindings();
        let each = bindings.iter().map(|binding| {
            let sources = binding.sources.iter().filter_map(plain);
            (binding.action.clone(), sources.collect())
        });
        each.collect()
    }

    pub fn music(self) -> Option<Arc<SoundFile>> {
        sound::music(&self.0.model())
    }

    /// Each enabled thing that has a `sound`, with that and its place in the world.
    pub fn loops(self) -> Vec<(Id, Arc<SoundFile>, DVec3)> {
        sound::loops(&self.0.model()).collect()
    }

    /// What a snapshot taken now would hold, were it to share nothing with another.
    pub fn snapshot_bytes(self) -> usize {
        let level = &self.0.model().game.level;
        let lua: usize = self.0.loaded().map(|(_, vm)| vm.memory()).sum();
        GAME_BYTES + lua + level.count() * THING_BYTES + level.props().count() * PROP_BYTES
    }
}

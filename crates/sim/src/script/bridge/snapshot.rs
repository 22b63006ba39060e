//! The model and every Lua state at one moment.

use std::rc::Rc;

use teacup_luau::Checkpoint;

use crate::script::model::Model;
use crate::script::model::mods::Mod;

/// What a name or a listener takes, with its share of the table that it is in.
const ENTRY_BYTES: usize = 64;

/// Its model names the Lua states of its time, and keeps them alive though a save replaces them.
pub struct ModelSnapshot {
    model: Model,
    /// By the mod's id.
    checkpoints: Vec<Option<Checkpoint>>,
}

impl Model {
    pub(crate) fn snapshot(&self) -> ModelSnapshot {
        let checkpoint = |one: &Mod| Some(one.vm.as_ref()?.checkpoint());
        ModelSnapshot {
            checkpoints: self.mods.all.iter().map(checkpoint).collect(),
            model: self.clone(),
        }
    }

    pub(crate) fn restore(&mut self, snapshot: &ModelSnapshot) {
        let later = std::mem::replace(self, snapshot.model.clone());
        self.game.level.follow_revisions_of(&later.game.level);
        for (one, checkpoint) in self.mods.all.iter().zip(&snapshot.checkpoints) {
            if let Some((vm, checkpoint)) = one.vm.as_ref().zip(checkpoint.as_ref()) {
                vm.roll_back(checkpoint)
                    .expect("the checkpoint is the state's own, and no job is running");
            }
        }
    }
}

impl ModelSnapshot {
    /// About how much memory it holds that it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let (own, others) = (&self.model, &other.model);
        let mut bytes = size_of::<Model>()
            + own.game.bytes_apart_from(&others.game)
            + own.things.bytes_apart_from(&others.things);
        let absent = Mod::default();
        for (mod_id, one) in own.mods.all.iter().enumerate() {
            bytes += mod_bytes(one, others.mods.all.get(mod_id).unwrap_or(&absent));
            let others = other.checkpoints.get(mod_id).and_then(Option::as_ref);
            let checkpoint = self.checkpoints[mod_id].as_ref();
            bytes += checkpoint.map_or(0, |own| own.bytes_apart_from(others));
        }
        bytes
    }
}

fn mod_bytes(own: &Mod, other: &Mod) -> usize {
    let unless = |is_shared: bool, bytes: &dyn Fn() -> usize| if is_shared { 0 } else { bytes() };
    let is_same_state = own.vm.as_ref().map(Rc::as_ptr) == other.vm.as_ref().map(Rc::as_ptr);
    let (made, declared) = (&own.names.made, &own.declared);
    size_of::<Mod>()
        + own.media.bytes_apart_from(&other.media)
        + unless(is_same_state, &|| {
            own.vm.as_ref().map_or(0, |vm| vm.memory())
        })
        + unless(made.is_same_as(&other.names.made), &|| {
            made.len() * ENTRY_BYTES
        })
        + unless(declared.is_same_as(&other.declared), &|| {
            declared.listener_count * ENTRY_BYTES
        })
        + unless(own.meshes.is_same_as(&other.meshes), &|| {
            own.meshes.bytes_apart_from(&other.meshes)
        })
}

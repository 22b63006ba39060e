//! Putting a mod's platforms where its new code has them, with no other effect of their functions.

use teacup_world::level::{Id, LocalPose};

use crate::log::Entry;
use crate::script::model::ids::ModId;
use crate::script::model::{Model, turns};
use crate::script::run::movers;

/// Runs a mod's pose functions, and undoes all but their failures. Gives the poses that would change.
pub fn try_poses(model: &mut Model, mod_id: ModId) -> Vec<(Id, LocalPose)> {
    let mut own = turns::movers(model).to_vec();
    own.retain(|&(_, owner)| owner == mod_id);
    if own.is_empty() {
        return Vec::new();
    }
    let start = model.snapshot();
    let logged = model.game.log.entries.len();
    movers::pose(model, &own);
    let mut tried = model.clone();
    model.restore(&start);

    let entries = tried.game.log.entries.drain(logged..);
    model
        .game
        .log
        .entries
        .extend(entries.filter(|entry| matches!(entry, Entry::Error { .. })));
    model.game.log.had_error = tried.game.log.had_error;
    model.effects.is_unrepeatable = tried.effects.is_unrepeatable;
    model.mods[mod_id].problems = std::mem::take(&mut tried.mods[mod_id].problems);
    let mut poses = Vec::new();
    for (id, _) in own {
        let (motor, then) = (model.things.motor_mut(id), tried.things.motor(id));
        motor.frozen = then.frozen;
        motor.unposed = then.unposed;
        motor.uneven_scale = then.uneven_scale;
        let pose = *tried.game.level.local(id);
        poses.extend((pose != *model.game.level.local(id)).then_some((id, pose)));
    }
    poses
}

/// Moves the platforms whose functions the save has changed. A function may take a step each time that
/// it is called, so a new pose is an edit only if the old code, called now, gives another.
pub fn move_edited(model: &mut Model, mod_id: ModId, mut before: Model) {
    let poses = try_poses(model, mod_id);
    let was_there = |before: &Model, id| before.game.level.is_live(id);
    let old: Vec<_> = poses
        .iter()
        .map(|&(id, _)| (id, mod_id))
        .filter(|&(id, _)| was_there(&before, id))
        .collect();
    movers::pose(&mut before, &old);
    for (id, pose) in poses {
        if !was_there(&before, id) || before.game.level.wanted(id) != pose {
            *model.game.level.place(id) = pose;
        }
    }
}

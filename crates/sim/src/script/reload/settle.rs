//! Making a mod's platforms and panels as its new code has them, with no other effect of their functions.

use teacup_world::level::{Id, LocalPose};

use crate::log::Entry;
use crate::script::model::ids::ModId;
use crate::script::model::{Model, turns};
use crate::script::run::{movers, panels};

/// Runs a job that calls a mod's functions, and undoes all but their failures. Gives the model that it left.
fn try_out(model: &mut Model, mod_id: ModId, job: impl FnOnce(&mut Model)) -> Model {
    let start = model.snapshot();
    let logged = model.game.log.entries.len();
    job(model);
    let mut tried = model.clone();
    model.restore(&start);

    let entries = tried.game.log.entries.drain(logged..);
    model.game.log.extend(entries.filter(Entry::is_error));
    model.effects.is_unrepeatable = tried.effects.is_unrepeatable;
    model.mods[mod_id].problems = std::mem::take(&mut tried.mods[mod_id].problems);
    tried
}

/// Has a mod's panels show what its new functions give.
pub fn compute_panels(model: &mut Model, mod_id: ModId) {
    let own = panels::with_functions(model, Some(mod_id));
    if own.is_empty() {
        return;
    }
    let tried = try_out(model, mod_id, |model| panels::compute(model, Some(mod_id)));
    // A function may have been the first to ask for an image.
    model.mods[mod_id].media = tried.mods[mod_id].media.clone();
    for (id, _) in own {
        model.things.record_mut(id).computed = tried.things.record(id).computed.clone();
    }
}

/// Runs a mod's pose functions, to no other effect. Gives the poses that would change.
pub fn try_poses(model: &mut Model, mod_id: ModId) -> Vec<(Id, LocalPose)> {
    let mut own = turns::movers(model).to_vec();
    own.retain(|&(_, owner)| owner == mod_id);
    if own.is_empty() {
        return Vec::new();
    }
    let tried = try_out(model, mod_id, |model| movers::pose(model, &own));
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

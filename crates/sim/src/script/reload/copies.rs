//! Bringing the copies that were made in play up to date with their originals.

use crate::script::api::{catalog, copy};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::report::Fault;
use crate::script::schema::Access;
use teacup_world::level::Id;

/// Runs once the load is over. `old` is the model as it was before.
pub fn follow_originals(model: &mut Model, mod_id: ModId, old: &Model) {
    let is_own = |&id: &Id| model.things.has(id) && model.things.record(id).owner == mod_id;
    let with_original = |id| Some((id, model.things.record(id).copy_of?));
    let copies: Vec<_> = model
        .game
        .level
        .known()
        .filter(is_own)
        .filter_map(with_original)
        .collect();
    for (id, original) in copies {
        follow_fields(model, id, original);
        if model.game.level.is_live(id) {
            add_new_children(model, id, original, old);
        }
    }
}

/// A copy takes every function, and every value that it has not set itself.
fn follow_fields(model: &mut Model, id: Id, original: Id) {
    model.game.level.edit(id).shape = model.game.level.thing(original).shape.clone();
    let fields = catalog::kind_of(model, id).class.fields.iter();
    for field in fields.filter(|field| field.access == Access::Declared) {
        let declared = copy::declared_value(model, original, field).unwrap_or_default();
        let live = (field.get)(model, id);
        let overridden = &mut model.things.record_mut(id).overridden;
        let own = overridden.iter_mut().find(|(known, _)| *known == field.id);
        let is_own = own
            .map(|(_, inherited)| inherited.clone_from(&declared))
            .is_some();
        if live != declared && (live.is_function() || !is_own) {
            (field.set)(model, id, declared);
        }
    }
    model.things.motor_mut(id).frozen = false;
    if let Some(declared) = model.things.record(original).declared_state.clone() {
        let state = &mut model.things.record_mut(id).state;
        *state = Some(
            state
                .as_ref()
                .map_or(declared.clone(), |kept| kept.filled_from(&declared)),
        );
    }
}

/// A copy's children are copies too, so each takes only the new branches that start at its own original.
fn add_new_children(model: &mut Model, id: Id, original: Id, old: &Model) {
    let mut new = copy::descendants(model, original);
    new.retain(|&member| !old.game.level.knows(member));
    let kind = catalog::kind_of(model, id);
    if let Err(mistake) = copy::copy_descendants(model, kind, &new, original, id) {
        let record = model.things.record(original);
        model.report(
            record.owner,
            Fault::new(record.place.clone(), mistake.cause),
        );
    }
}

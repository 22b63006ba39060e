//! The scripts' part in a character's tick.

use crate::script::model::{Model, layers};
use glam::DVec3;

use super::gravity;
use crate::script::api::sensing::{handler, own_handler};
use crate::script::api::{CONTROL, GRAVITY, ON_RESPAWN};
use crate::script::bridge::types::OPTIONAL_VECTOR;
use crate::script::bridge::{calls, context};
use teacup_world::character::{Character, CharacterEvent};
use teacup_world::level::{Id, Kind};
use teacup_world::tick::DT;

/// Asks each character's `control` for its intent, and finds the gravity where it is.
pub fn steer(model: &mut Model) {
    for (_, character) in model.game.crowd.iter_mut() {
        character.intent.movement = Default::default();
        character.intent.face = None;
        character.gravity = None;
    }
    let characters = model.things.live(Kind::Character);
    model.for_each(
        &layers::with_guests(model, characters.clone()),
        |lua, id| {
            let Some(control) = own_handler(lua, id, CONTROL) else {
                return;
            };
            let asked = calls::call(
                lua,
                &control,
                "a character's control",
                &[DT.into(), id.into()],
                [OPTIONAL_VECTOR; 2],
            );
            let [movement, face] = asked.unwrap_or_default();
            if let Some(character) = context::edit(lua).game.crowd.get_mut(id) {
                character.intent.movement = movement.wide();
                character.intent.face = face.given().map(|face| face.wide());
            }
        },
    );
    if model.stored.get(GRAVITY).is_function() {
        characters
            .iter()
            .for_each(|&(id, _)| find_gravity(model, id));
    }
}

fn gravity_for(model: &mut Model, id: Id, place: fn(&Character) -> DVec3) -> Option<DVec3> {
    let place = place(model.game.crowd.get(id)?);
    gravity::at(model, place)
}

fn find_gravity(model: &mut Model, id: Id) {
    let gravity = gravity_for(model, id, |character| character.body.centre);
    if let Some(character) = model.game.crowd.get_mut(id) {
        character.gravity = gravity;
    }
}

/// Stands a character at its spawn, against the gravity there, with the velocity that it has.
fn stand_at_spawn(model: &mut Model, id: Id) {
    let gravity = gravity_for(model, id, |character| character.settings.spawn);
    let game = &mut model.game;
    let gravity = gravity.unwrap_or(game.level.gravity);
    if let Some(character) = game.crowd.get_mut(id) {
        let velocity = character.velocity();
        let wants_to_jump = character.intent.jump;
        character.stand_at_spawn(gravity);
        character.launch(velocity);
        character.intent.jump = wants_to_jump;
    }
}

/// Puts those of `made` that are new characters in the world.
pub fn place_new(model: &mut Model, made: impl IntoIterator<Item = Id>) {
    for id in made {
        let is_character = model.game.crowd.get(id).is_some();
        let is_new = is_character && std::mem::take(&mut model.things.motor_mut(id).unposed);
        if is_new {
            stand_at_spawn(model, id);
        }
    }
}

/// Calls `on_respawn` for those that were crushed or fell.
pub fn tell_respawns(model: &mut Model) {
    let respawned = model
        .game
        .crowd
        .iter()
        .filter(|(_, character)| character.events.contains(&CharacterEvent::Respawn));
    let respawned: Vec<_> = respawned.map(|(id, _)| id).collect();
    for id in respawned {
        stand_at_spawn(model, id);
        let on_respawn = handler(model, id, ON_RESPAWN);
        if let Some(on_respawn) = on_respawn {
            model.call(&on_respawn, ON_RESPAWN, &[id.into()], []);
        }
    }
}

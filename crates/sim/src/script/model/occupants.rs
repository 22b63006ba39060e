//! Who is on or in each platform, in order of arrival.

use super::ids::Object;
use super::root::Model;
use super::value::Value;
use teacup_world::character::PLAYER;
use teacup_world::level::Id;

/// The handle of the player, a character or a prop.
pub fn handle(who: Id) -> Value {
    if who == PLAYER {
        Value::Object(Object::Player)
    } else {
        who.into()
    }
}

pub fn of(model: &Model, platform: Id) -> &[Id] {
    model
        .things
        .occupants
        .get(&platform)
        .map_or(&[], Vec::as_slice)
}

/// Says whether that is news.
pub fn enter(model: &mut Model, platform: Id, who: Id) -> bool {
    let occupants = model.things.occupants.entry(platform).or_default();
    let is_new = !occupants.contains(&who);
    occupants.extend(is_new.then_some(who));
    is_new
}

/// Says whether that is news.
pub fn leave(model: &mut Model, platform: Id, who: Id) -> bool {
    let was_there = of(model, platform).contains(&who);
    let occupants = &mut model.things.occupants;
    if let Some(there) = occupants.get_mut(&platform) {
        there.retain(|&other| other != who);
        if there.is_empty() {
            occupants.remove(&platform);
        }
    }
    was_there
}

/// The platforms that it is on or in.
pub fn hosts(model: &Model, who: Id) -> Vec<Id> {
    let hosts = model
        .things
        .occupants
        .iter()
        .filter(|(_, occupants)| occupants.contains(&who));
    hosts.map(|(&platform, _)| platform).collect()
}

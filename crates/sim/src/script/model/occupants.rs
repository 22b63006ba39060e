//! Who is on or in each platform, in order of arrival.

use super::ids::Object;
use super::journal::Undo;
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
    let place = of(model, platform).len();
    let is_new = !of(model, platform).contains(&who);
    if is_new {
        insert(model, platform, who, place);
        model.record_undo(Undo::Entered(platform, who));
    }
    is_new
}

/// Says whether that is news.
pub fn leave(model: &mut Model, platform: Id, who: Id) -> bool {
    let Some(place) = take_out(model, platform, who) else {
        return false;
    };
    model.record_undo(Undo::Left(platform, who, place));
    true
}

pub fn insert(model: &mut Model, platform: Id, who: Id, place: usize) {
    let occupants = model.things.occupants.entry(platform).or_default();
    occupants.insert(place.min(occupants.len()), who);
}

/// Gives the place that it had.
pub fn take_out(model: &mut Model, platform: Id, who: Id) -> Option<usize> {
    let occupants = model.things.occupants.get_mut(&platform)?;
    let place = occupants.iter().position(|&there| there == who)?;
    occupants.remove(place);
    if occupants.is_empty() {
        model.things.occupants.remove(&platform);
    }
    Some(place)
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

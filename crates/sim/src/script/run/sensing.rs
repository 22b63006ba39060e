//! Calling `on_enter`, `on_leave` and `on_touch`.

use std::collections::BTreeSet;

use glam::DVec3;

use super::events;
use crate::script::api::sensing::{ON_ENTER, ON_LEAVE, ON_TOUCH, handler};
use crate::script::model::mods::Event;
use crate::script::model::value::Value;
use crate::script::model::{Model, occupants};
use teacup_world::character::{PLAYER, SensorEvent};
use teacup_world::level::{Id, Kind};

/// What physics has found of the props in this tick.
#[derive(Default)]
pub struct PropContacts {
    /// A prop, what it has begun to touch, and the normal toward that.
    pub touches: Vec<(Id, Id, DVec3)>,
    /// A platform that senses all, and a prop that is on or in it.
    pub occupancy: Vec<(Id, Id)>,
}

/// The player comes first, then each character, and then the props.
pub fn tell(model: &mut Model, props: PropContacts) {
    let events = take_events(model);
    for (who, event) in events {
        match event {
            SensorEvent::Enter(platform) => enter(model, platform, who),
            SensorEvent::Leave(platform) => leave(model, platform, who),
            SensorEvent::Touch(other, normal) => touch(model, who, other, -normal),
        }
    }
    for (prop, other, normal) in props.touches {
        touch(model, prop, other, normal);
    }
    catch_up(model, props.occupancy);
}

fn take_events(model: &mut Model) -> Vec<(Id, SensorEvent)> {
    model
        .game
        .sensed
        .clone_from(&model.game.player.sensor_events);
    let player = std::iter::once((PLAYER, &mut model.game.player));
    let mut events = Vec::new();
    for (who, character) in player.chain(model.game.crowd.iter_mut()) {
        events.extend(character.sensor_events.drain(..).map(|event| (who, event)));
    }
    events
}

fn kind(model: &Model, id: Id) -> Option<Kind> {
    model
        .is_scripted(id)
        .then(|| model.game.level.thing(id).kind)
}

fn senses(model: &Model, platform: Id, who: Id) -> bool {
    kind(model, platform) == Some(Kind::Platform)
        && (who == PLAYER || model.game.level.thing(platform).senses_all)
}

fn enter(model: &mut Model, platform: Id, who: Id) {
    let is_there = who == PLAYER || model.game.level.is_live(who);
    let is_news =
        is_there && senses(model, platform, who) && occupants::enter(model, platform, who);
    if is_news {
        call(model, platform, ON_ENTER, None, who);
    }
}

fn leave(model: &mut Model, platform: Id, who: Id) {
    let is_news = occupants::leave(model, platform, who);
    if is_news && senses(model, platform, who) {
        call(model, platform, ON_LEAVE, None, who);
    }
}

/// The normal points from `who` at `other`.
fn touch(model: &mut Model, who: Id, other: Id, normal: DVec3) {
    // Two bodies, or two props, each have an event of their own.
    let tells_other = match kind(model, other) {
        Some(Kind::Platform) => senses(model, other, who),
        Some(Kind::Prop) => kind(model, who) != Some(Kind::Prop),
        _ => false,
    };
    // Adding zero turns a negative zero into a plain one.
    call(model, who, ON_TOUCH, Some(normal + 0.0), other);
    if who == PLAYER {
        model.things.departing = Some(other);
        events::announce(
            model,
            Event::Touch,
            None,
            &[(normal + 0.0).into(), other.into()],
        );
        model.things.departing = None;
    }
    if tells_other {
        call(model, other, ON_TOUCH, Some(-normal + 0.0), who);
    }
}

/// Props have no events of their own, and a platform may start or stop sensing those who are on it
/// already. So the occupants are compared with who is really there.
fn catch_up(model: &mut Model, mut there: Vec<(Id, Id)>) {
    for (who, character) in model.game.crowd.iter() {
        let platforms = character
            .body
            .occupied
            .iter()
            .filter(|&&platform| senses(model, platform, who));
        there.extend(platforms.map(|&platform| (platform, who)));
    }
    there.retain(|&(_, who)| model.game.level.is_enabled(who));
    let mut listed = BTreeSet::new();
    for (&platform, occupants) in &model.things.occupants {
        listed.extend(
            occupants
                .iter()
                .filter(|&&who| who != PLAYER)
                .map(|&who| (platform, who)),
        );
    }
    there.retain(|pair| !listed.remove(pair));
    for (platform, who) in listed {
        leave(model, platform, who);
    }
    for (platform, who) in there {
        enter(model, platform, who);
    }
}

/// A platform that senses only the player is not given `who`.
fn call(model: &mut Model, id: Id, name: &str, normal: Option<DVec3>, who: Id) {
    let Some(function) = handler(model, id, name) else {
        return;
    };
    let thing = model.game.level.thing(id);
    let mut arguments: Vec<Value> = vec![id.into()];
    arguments.extend(normal.map(Value::from));
    if thing.senses_all || thing.kind != Kind::Platform {
        arguments.push(occupants::handle(who));
    }
    // The other side of a touch may have been told first, and have removed itself.
    model.things.departing = Some(who);
    model.call(&function, name, &arguments, []);
    model.things.departing = None;
}

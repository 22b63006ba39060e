//! Calling `on_enter`, `on_leave` and `on_touch`.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::script::api::sensing::{ON_ENTER, ON_LEAVE, ON_TOUCH, handler};
use crate::script::bridge::Runtime;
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
pub fn tell(runtime: &Runtime, props: PropContacts) {
    let events = take_events(&mut runtime.model_mut());
    for (who, event) in events {
        match event {
            SensorEvent::Enter(platform) => enter(runtime, platform, who),
            SensorEvent::Leave(platform) => leave(runtime, platform, who),
            SensorEvent::Touch(other, normal) => touch(runtime, who, other, -normal),
        }
    }
    for (prop, other, normal) in props.touches {
        touch(runtime, prop, other, normal);
    }
    catch_up(runtime, props.occupancy);
}

fn take_events(model: &mut Model) -> Vec<(Id, SensorEvent)> {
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

fn enter(runtime: &Runtime, platform: Id, who: Id) {
    let mut model = runtime.model_mut();
    let is_there = who == PLAYER || model.game.level.is_live(who);
    let is_news =
        is_there && senses(&model, platform, who) && occupants::enter(&mut model, platform, who);
    drop(model);
    if is_news {
        call(runtime, platform, ON_ENTER, None, who);
    }
}

fn leave(runtime: &Runtime, platform: Id, who: Id) {
    let is_news = occupants::leave(&mut runtime.model_mut(), platform, who);
    if is_news && senses(&runtime.model(), platform, who) {
        call(runtime, platform, ON_LEAVE, None, who);
    }
}

/// The normal points from `who` at `other`.
fn touch(runtime: &Runtime, who: Id, other: Id, normal: DVec3) {
    let model = runtime.model();
    // Two bodies, or two props, each have an event of their own.
    let tells_other = match kind(&model, other) {
        Some(Kind::Platform) => senses(&model, other, who),
        Some(Kind::Prop) => kind(&model, who) != Some(Kind::Prop),
        _ => false,
    };
    drop(model);
    // Adding zero turns a negative zero into a plain one.
    call(runtime, who, ON_TOUCH, Some(normal + 0.0), other);
    if tells_other {
        call(runtime, other, ON_TOUCH, Some(-normal + 0.0), who);
    }
}

/// Props have no events of their own, and a platform may start or stop sensing those who are on it
/// already. So the occupants are compared with who is really there.
fn catch_up(runtime: &Runtime, mut there: Vec<(Id, Id)>) {
    let model = runtime.model();
    for (who, character) in model.game.crowd.iter() {
        let platforms = character
            .body
            .occupied
            .iter()
            .filter(|&&platform| senses(&model, platform, who));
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
    drop(model);
    there.retain(|pair| !listed.remove(pair));
    for (platform, who) in listed {
        leave(runtime, platform, who);
    }
    for (platform, who) in there {
        enter(runtime, platform, who);
    }
}

/// A platform that senses only the player is not given `who`.
fn call(runtime: &Runtime, id: Id, name: &str, normal: Option<DVec3>, who: Id) {
    let mut model = runtime.model_mut();
    let Some(function) = handler(&model, id, name) else {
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
    drop(model);
    runtime.call(&function, name, &arguments, []);
    runtime.model_mut().things.departing = None;
}

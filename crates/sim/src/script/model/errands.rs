//! Where `walk_to` sends a walker, as the script wrote it.

use glam::DVec3;
use teacup_world::level::Id;
use teacup_world::route::Goal;

use super::root::Model;

/// Metres by which rounding may move a spot on a thing from one load to the next.
const ROUNDING: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Errand {
    pub point: DVec3,
    /// The thing that the spot moves with, and the spot in its space.
    pub pin: Option<(Id, DVec3)>,
}

impl Errand {
    /// The thing may have moved between two loads. A point that is spelled out is then another spot on
    /// it, and one that is worked out from the thing is another point, yet neither has been edited.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self.pin, other.pin) {
            (Some((thing, own)), Some((other_thing, others))) => {
                thing == other_thing
                    && (self.point == other.point || own.distance(others) < ROUNDING)
            }
            (None, None) => self.point == other.point,
            _ => false,
        }
    }
}

/// With no errand, the walker stops.
pub fn send(model: &mut Model, who: Id, errand: Option<Errand>) {
    let routes = &mut model.game.routes;
    match errand {
        Some(Errand { point, pin: None }) => routes.walk_to(who, Goal::fixed(point)),
        Some(Errand {
            point,
            pin: Some((thing, own)),
        }) => routes.walk_to(who, Goal::on(thing, own, point)),
        None => routes.stop(who),
    }
}

//! Other characters, as obstacles to the one that is moving.

use glam::DVec3;

use super::capsule::Capsule;
use super::controller::Character;
use super::tolerances::SQUEEZE;
use crate::level::Id;
use crate::level::solid::Contact;

/// Stands for the player in events. No thing has this id.
pub const PLAYER: Id = body_id(u32::MAX);
/// A neighbour that is deeper than a squeeze by less than this keeps its full size. If it gave way to
/// rounding error too, walking into it would sink in a little more on each tick.
const LEAST_GIVE: f64 = 1e-4;

/// An id for a character that has no thing in the level. Things count their serials from 1.
pub const fn body_id(number: u32) -> Id {
    Id {
        serial: 0,
        slot: number,
    }
}

/// One of several characters that are ticked together.
pub struct GroupMember<'a> {
    pub id: Id,
    pub character: &'a mut Character,
}

/// Another character's way through this tick.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub id: Id,
    pub start: Capsule,
    pub end: Capsule,
    pub velocity: DVec3,
    /// Where it is in this sub-step.
    pub now: Capsule,
    /// How much thinner it counts, so that it stops the moving character without pushing it.
    give: f64,
}

impl Neighbour {
    pub fn new(id: Id, start: Capsule, end: Capsule, velocity: DVec3) -> Self {
        Self {
            id,
            start,
            end,
            velocity,
            now: start,
            give: 0.0,
        }
    }

    pub fn seek(&mut self, share: f64) {
        self.now = self.start.lerp(&self.end, share);
    }

    /// Shrinks until it only squeezes `capsule`.
    pub fn give_way_to(&mut self, capsule: &Capsule) {
        let overlap = -SQUEEZE - capsule.approach(&self.now).gap;
        self.give = if overlap > LEAST_GIVE { overlap } else { 0.0 };
    }

    pub fn contact(&self, capsule: &Capsule, range: f64) -> Option<Contact> {
        let approach = capsule.approach(&self.now);
        let gap = approach.gap + self.give;
        let normal = approach.normal.filter(|_| gap < range)?;
        Some(Contact {
            id: self.id,
            point: approach.point,
            normal,
            gap,
        })
    }
}

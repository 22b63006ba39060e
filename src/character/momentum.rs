//! The velocity of a spot of a solid, as the player inherits it.
//!
//! It is taken from the last three ticks, so that a jump in pose that lasts one tick, such as the
//! return of a sawtooth, never becomes velocity.

use bevy::math::{DMat3, DVec3};

use super::carry::Anchor;
use super::stride::Stride;
use crate::level::solid::Contact;
use crate::level::{Id, Pose};
use crate::tick::TICK_RATE;

/// How many moving solids are watched. One that is not counts as still.
const MOST_WATCHED: usize = 12;

/// The velocity of every point of a solid during one tick, as a function of its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Flow {
    linear: DMat3,
    origin: DVec3,
}

impl Flow {
    const STILL: Self = Self {
        linear: DMat3::ZERO,
        origin: DVec3::ZERO,
    };

    fn between(before: &Pose, now: &Pose) -> Self {
        let axes = |pose: &Pose| DMat3::from_quat(pose.rotation) * DMat3::from_diagonal(pose.scale);
        Self {
            linear: (axes(now) - axes(before)) * TICK_RATE,
            origin: (now.position - before.position) * TICK_RATE,
        }
    }
}

/// The moving solids near the player, each with its last three flows, the newest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory(Vec<(Id, [Flow; 3])>);

impl Memory {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    fn flows(&self, id: Id) -> [Flow; 3] {
        self.0
            .iter()
            .find(|(watched, _)| *watched == id)
            .map_or([Flow::STILL; 3], |(_, flows)| *flows)
    }

    fn velocity(&self, id: Id, spot: DVec3) -> DVec3 {
        let [new, middle, old] = self.flows(id).map(|flow| flow.linear * spot + flow.origin);
        let (latest, earlier) = (new - middle, middle - old);
        let smooth = latest.distance(earlier) <= earlier.length() / 2.0;
        // Otherwise the median: the one that is not an end of the two farthest apart.
        let across = new.distance(old);
        let velocity = if smooth || earlier.length() > latest.length().max(across) {
            new
        } else if across >= latest.length() {
            middle
        } else {
            old
        };
        velocity.clamp_length_max(super::FASTEST)
    }
}

impl Stride<'_> {
    pub fn remember_motion(&mut self) {
        let (level, centre, ground) = (self.space.level, self.body.centre, self.body.ground);
        let memory = &self.body.memory;
        let mut moving: Vec<_> = (self.space.solids.iter())
            .filter(|solid| level.is_moving(solid.id) || memory.flows(solid.id)[0] != Flow::STILL)
            .map(|solid| {
                let underfoot = ground.is_some_and(|anchor| anchor.id == solid.id);
                (
                    if underfoot {
                        -1.0
                    } else {
                        level.bounds_at(solid.id, &solid.pose).distance(centre)
                    },
                    solid,
                )
            })
            .collect();
        moving.sort_by(|a, b| a.0.total_cmp(&b.0));
        let watched = moving.iter().take(MOST_WATCHED).map(|(_, solid)| {
            let [middle, old, _] = memory.flows(solid.id);
            (
                solid.id,
                [
                    Flow::between(&solid.pose, &level.pose_at(solid.id, 1.0)),
                    middle,
                    old,
                ],
            )
        });
        self.body.memory = Memory(watched.collect());
        if let Some(anchor) = ground {
            self.body.inherited = self.spot_velocity(&anchor);
        }
    }

    pub fn spot_velocity(&self, anchor: &Anchor) -> DVec3 {
        self.body.memory.velocity(anchor.id, anchor.spot()) + self.belt(anchor)
    }

    pub fn contact_velocity(&self, contact: &Contact) -> DVec3 {
        self.body.memory.velocity(
            contact.id,
            self.space.pose(contact.id).to_local(contact.point),
        )
    }
}

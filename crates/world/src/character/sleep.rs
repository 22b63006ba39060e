//! Leaving out the stride of a character that stands still on still ground.
//!
//! A stride follows from the body, its settings, its intent and what is near. Once one has changed
//! nothing, the next would not either until one of those does. So sleeping never changes a result.

use std::sync::Arc;

use glam::DVec3;

use super::body::Body;
use super::controller::Character;
use super::settings::CharacterSettings;
use super::space::MOST_SOLIDS;
use crate::level::bounds::Bounds;
use crate::level::{Id, Level};

/// All that a stride which changed nothing depended on.
pub(super) struct Sleep {
    body: Body,
    asked: Asked,
    /// Where it looked, and each thing that was there with its revision.
    region: Bounds,
    things: Vec<(Id, u32)>,
}

/// What is asked of a body, by its game and by its world.
#[derive(PartialEq)]
struct Asked {
    settings: CharacterSettings,
    face: Option<DVec3>,
    gravity: DVec3,
    kill_height: Option<f64>,
    dt: f64,
}

/// The things in a region, with none in place of each that moves.
fn still_things(level: &Level, region: Bounds) -> impl Iterator<Item = Option<(Id, u32)>> {
    let ids = level
        .near(region, MOST_SOLIDS)
        .into_iter()
        .map(|solid| solid.id);
    ids.map(|id| (!level.is_moving(id)).then(|| (id, level.revision_of(id))))
}

impl Character {
    fn asked(&self, level: &Level, dt: f64) -> Asked {
        Asked {
            settings: self.settings,
            face: self.intent.face,
            gravity: self.gravity.unwrap_or(level.gravity),
            kill_height: level.kill_height,
            dt,
        }
    }

    /// Whether it stands, with nothing moving nearby, and is not asked to move.
    pub(super) fn is_idle(&self) -> bool {
        self.intent.movement == DVec3::ZERO
            && !self.intent.jump
            && self.body.ground.is_some()
            && self.body.velocity == DVec3::ZERO
            && self.body.nearby_motion.is_empty()
    }

    /// Falls asleep if a stride, which looked at `region`, has left the body as it was.
    pub(super) fn try_to_sleep(&mut self, before: Body, region: Bounds, level: &Level, dt: f64) {
        if before == self.body
            && self.sensor_events.is_empty()
            && let Some(things) = still_things(level, region).collect()
        {
            let asked = self.asked(level, dt);
            self.sleep = Some(Arc::new(Sleep {
                body: before,
                asked,
                region,
                things,
            }));
        }
    }

    /// Whether it is asleep, and only another character could wake it in this tick.
    pub(super) fn is_undisturbed(&self, level: &Level, dt: f64) -> bool {
        self.sleep.as_deref().is_some_and(|sleep| {
            self.is_idle()
                && sleep.body == self.body
                && sleep.asked == self.asked(level, dt)
                && still_things(level, sleep.region).eq(sleep.things.iter().copied().map(Some))
        })
    }
}

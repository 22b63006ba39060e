//! Hinges whose limits are a turn or more apart, or nearly so.
//!
//! Rapier reads a hinge's angle within one turn. So the turns are counted here, and Rapier is given
//! only the limit that is near, with a second one that the hinge cannot reach in a tick.

use std::collections::BTreeMap;

use glam::Vec3;

use super::joints::Link;
use super::props::{PlannedProp, position_of};
use crate::level::joint::Freedom;
use crate::level::{Id, Level};
use crate::tick::DT;

/// The most degrees between two limits that Rapier is given. The rest of the turn is the room in
/// which it can tell which of them has been passed.
const WIDEST: f32 = 300.0;
/// A hinge that is far past a limit is brought back by one that is this many degrees behind it.
const OVERSHOOT: f32 = 10.0;

/// The angle of each such hinge at the start of the tick, in degrees from where it was declared.
#[derive(Clone, Default)]
pub(super) struct Windings(BTreeMap<Id, f32>);

impl Windings {
    /// `props` is sorted by id. A hinge keeps its turns while it or its prop is disabled.
    pub fn count(&mut self, level: &Level, links: &[Link], props: &[PlannedProp]) {
        self.0.retain(|&id, _| level.is_live(id));
        for link in links {
            let is_wide = matches!(link.joint.freedom, Freedom::Hinge(Some([low, high])) if high - low > WIDEST);
            let prop = |id| Some(&props[position_of(props, id)?]);
            let Some(a) = is_wide.then(|| prop(link.joint.a)).flatten() else {
                continue;
            };
            let b = link.joint.b.and_then(prop);
            let [near, far] = link.ends(level, a.body(), b.map(PlannedProp::body));
            let turn = far.rotation.inverse() * near.rotation;
            let within_a_turn = (2.0 * turn.x.atan2(turn.w)).to_degrees();

            // The spin that the last tick ended with tells how many turns it has made in that tick.
            let last_spin =
                |prop: &PlannedProp| prop.known.map_or(Vec3::ZERO, |one| one.body.motion.spin);
            let spin = last_spin(a) - b.map_or(far.spin, last_spin);
            let turned = (spin.dot(far.rotation * Vec3::X) * DT as f32).to_degrees();
            let expected = self.0.get(&link.id).map_or(0.0, |angle| angle + turned);
            let turns = ((expected - within_a_turn) / 360.0).round();
            self.0.insert(link.id, within_a_turn + turns * 360.0);
        }
    }

    /// The limits that Rapier is to keep a hinge within in this tick.
    pub fn limits(&self, id: Id, [low, high]: [f32; 2]) -> Option<[f32; 2]> {
        let Some(&angle) = self.0.get(&id).filter(|_| high - low > WIDEST) else {
            return Some([low, high]);
        };
        if angle > high - WIDEST / 2.0 {
            let high = high.max(angle - OVERSHOOT);
            Some([high - WIDEST, high])
        } else if angle < low + WIDEST / 2.0 {
            let low = low.min(angle + OVERSHOOT);
            Some([low, low + WIDEST])
        } else {
            None
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * size_of::<(Id, f32)>()
    }
}

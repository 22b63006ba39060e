//! Dead ends at the edge of what can be stood on.
//!
//! A step can end on a surface that is just too steep, from which the walker slides back to where it
//! was. It would do that for ever, so after one such stumble it keeps its feet until it is sent another way.

use glam::DVec3;

use super::state::Stride;
use crate::character::body::Stumble;
use crate::character::tolerances::SAME_FACE;

impl Stride<'_> {
    /// Whether a step that loses the ground here is known to lead nowhere.
    pub(super) fn has_stumbled(&self) -> bool {
        self.body.stumble.is_some_and(|stumble| stumble.has_landed)
    }

    /// Follows a walker from the tick in which it loses the ground, and forgets one that gets anywhere.
    pub(super) fn note_stumble(&mut self, was_standing: bool) {
        let body = &mut *self.body;
        let heading = body.wish.normalize_or_zero();
        if self.jumped || heading == DVec3::ZERO {
            body.stumble = None;
            return;
        }
        if was_standing && body.ground.is_none() {
            body.stumble = Some(Stumble {
                from: body.centre,
                heading,
                has_landed: false,
            });
        }
        let Some(stumble) = &mut body.stumble else {
            return;
        };
        let moved = body.centre - stumble.from;
        let is_landing = !was_standing && body.ground.is_some();
        let has_gone_on = is_landing && moved.dot(heading) > 0.0;
        stumble.has_landed |= is_landing;
        if has_gone_on
            || moved.length() > self.settings.sub_step()
            || stumble.heading.dot(heading) < SAME_FACE
        {
            body.stumble = None;
        }
    }
}

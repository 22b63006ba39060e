//! Keeping out of solids.
//!
//! Each overlap, the deepest first, adds a plane that the character must be outside. The character
//! goes to the nearest place that satisfies them all, which settles in an acute corner where pushing
//! out of one wall after the other would jitter. Where there is no such place, there is no room.

use std::f64::consts::FRAC_PI_4;

use glam::DVec3;

use super::state::Stride;
use crate::character::directions::upright;
use crate::character::planes::{MOST_PLANES, Plane, Planes, shortest_shift};
use crate::character::tolerances::{EDGE_ON, ROUNDING, SKIN, SQUEEZE};
use crate::level::solid::Contact;

/// An overlap deeper than this is more than any squeeze leaves, so something has appeared there.
const BURIED: f64 = SQUEEZE * 2.0 + 1e-4;
/// A character is left squeezed if the skin would cost a move of more than this many times the overlap.
const MOST_LEVERAGE: f64 = 12.0;
/// The farthest that a buried character is moved to find room.
const FARTHEST_ESCAPE: f64 = 200.0;

/// How overlap is undone.
#[derive(Clone, Copy)]
struct Rules {
    gap: f64,
    /// Push a walker straight up out of ground, and level out of walls.
    walking: bool,
    /// Leave props and other characters out.
    platforms_only: bool,
    /// The length of the move that led here, which may always be taken back.
    moved: f64,
}

const CLEAR: Rules = Rules {
    gap: SKIN,
    walking: false,
    platforms_only: false,
    moved: 0.0,
};
const WALKING: Rules = Rules {
    walking: true,
    ..CLEAR
};
const SQUEEZED: Rules = Rules {
    gap: -SQUEEZE,
    ..CLEAR
};
const SQUEEZED_BY_PLATFORMS: Rules = Rules {
    platforms_only: true,
    ..SQUEEZED
};

impl Stride<'_> {
    /// Shrinks the neighbours until none overlaps the character at `centre`.
    pub(super) fn make_way(&mut self, centre: DVec3) {
        let capsule = self.capsule_at(centre);
        for neighbour in self.space.neighbours.iter_mut() {
            neighbour.give_way_to(&capsule);
        }
    }

    /// The nearest place to `centre` that is clear of every solid.
    pub(super) fn push_out(&self, centre: DVec3) -> Option<DVec3> {
        self.push_out_after(centre, DVec3::ZERO)
    }

    /// The nearest clear place to where the move `own` leads.
    fn push_out_after(&self, from: DVec3, own: DVec3) -> Option<DVec3> {
        let moved = own.length();
        let is_walking = self.body.ground.is_some() && !self.settings.gravity_free;
        let attempts: &[Rules] = if is_walking {
            &[WALKING, CLEAR, SQUEEZED]
        } else {
            &[CLEAR, SQUEEZED]
        };
        attempts
            .iter()
            .find_map(|&rules| self.resolve(from + own, Rules { moved, ..rules }))
    }

    /// Where a move of the character's own ends. One that a narrowing gap would turn into a leap is cut short.
    pub(super) fn press_on(&self, from: DVec3, own: DVec3) -> Option<DVec3> {
        let whole = self.push_out_after(from, own)?;
        let farthest = own.length() + self.settings.leeway();
        if whole.distance(from) <= farthest {
            return Some(whole);
        }
        // What the solids' own motion does to a character who keeps still is no leap.
        let Some(still) = self.push_out(from) else {
            return Some(whole);
        };
        let shorter = [0.5, 0.25]
            .into_iter()
            .filter_map(|share| self.push_out_after(from, own * share));
        std::iter::once(whole)
            .chain(shorter)
            .find(|end| end.distance(still) <= farthest)
    }

    /// Props and other characters never crush: they are squeezed out instead.
    pub(super) fn push_out_of_platforms(&self, centre: DVec3) -> Option<DVec3> {
        self.resolve(centre, SQUEEZED_BY_PLATFORMS)
    }

    /// The direction in which a contact pushes a walker. A wall's is level, so that it is not climbed.
    pub(super) fn walking_normal(&self, contact: &Contact) -> DVec3 {
        let level = contact.normal.reject_from_normalized(self.vertical);
        if self.is_gentle(contact.normal) && self.space.is_walkable(contact.id) {
            self.vertical
        } else if level.length() > EDGE_ON && contact.normal.dot(self.vertical) > 0.0 {
            level.normalize()
        } else {
            contact.normal
        }
    }

    /// How far an overlap of this depth may move the character. Nearly parallel jaws would shoot it far
    /// out sideways, through whatever is there.
    fn farthest_push(&self, depth: f64, rules: Rules) -> f64 {
        let farthest = self.settings.sub_step() + depth * 2.0;
        if rules.gap > 0.0 {
            farthest.min(depth * MOST_LEVERAGE + rules.moved * 2.0)
        } else {
            farthest
        }
    }

    fn resolve(&self, start: DVec3, rules: Rules) -> Option<DVec3> {
        let mut planes = Planes::new();
        let mut shift = DVec3::ZERO;
        let mut limit = 0.0;
        while planes.len() <= MOST_PLANES {
            let contacts = self
                .space
                .contacts(self.capsule_at(start + shift), rules.gap - ROUNDING);
            let counts =
                |contact: &&Contact| !rules.platforms_only || self.space.is_platform(contact.id);
            let Some(deepest) = contacts.iter().find(counts) else {
                return Some(start + shift);
            };
            let normal = if rules.walking {
                self.walking_normal(deepest)
            } else {
                deepest.normal
            };
            let depth = rules.gap - deepest.gap;
            if planes.is_empty() {
                limit = self.farthest_push(depth, rules);
            }
            planes.push(Plane {
                normal,
                depth: shift.dot(normal) + depth / normal.dot(deepest.normal),
            });

            shift = shortest_shift(&planes).filter(|shift| shift.length() <= limit)?;
        }
        None
    }

    /// Comes out of what the character has been put inside, or has appeared around it. That is never a crush.
    pub(super) fn come_out(&mut self) {
        let centre = self.body.centre;
        let overlaps = self.space.contacts(self.capsule(), -BURIED);
        let Some(deepest) = overlaps
            .iter()
            .find(|contact| self.space.is_platform(contact.id))
        else {
            return;
        };
        self.space
            .cover(self.capsule().bounds().grown(self.margin() - deepest.gap));
        let Some(room) = self.push_out(centre).or_else(|| self.nearest_room(centre)) else {
            return;
        };
        self.body.centre = room;
        self.keep_ground(room, DVec3::ZERO);
    }

    /// Searches outward for a clear place, trying upward first and downward last.
    pub(super) fn nearest_room(&mut self, centre: DVec3) -> Option<DVec3> {
        let up = self.body.up;
        let ways: Vec<_> = std::iter::once(up)
            .chain(compass(up, 0.0))
            .chain(compass(up, 1.0))
            .collect();
        let outward = escape_distances()
            .flat_map(|distance| ways.iter().map(move |&way| centre + way * distance));
        let downward = escape_distances().map(|distance| centre - up * distance);
        for place in outward.chain(downward) {
            if self.space.is_overworked() {
                return None;
            }
            let capsule = self.capsule_at(place);
            self.space.cover(capsule.bounds().grown(self.margin()));
            if self.space.contacts(capsule, 0.0).is_empty() {
                return Some(place);
            }
        }
        None
    }
}

/// Eight directions around `up`, each with this slope.
fn compass(up: DVec3, slope: f64) -> impl Iterator<Item = DVec3> {
    let frame = upright(up);
    (0..8).map(move |step| {
        let (x, z) = (f64::from(step) * FRAC_PI_4).sin_cos();
        frame * DVec3::new(x, slope, z).normalize()
    })
}

/// Distances that start fine and grow, so that a near way out is exact and a far one is cheap.
fn escape_distances() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(0.1), |distance| Some(distance * 1.2 + 0.05))
        .take_while(|&distance| distance < FARTHEST_ESCAPE)
}

//! Walking in a straight line, and keeping clear of edges.

use glam::{DQuat, DVec3, Vec3Swizzles};

use super::movers::Frame;
use super::stance::{Stance, Stop};
use super::step::PARALLEL;
use super::terrain::Terrain;
use crate::level::bounds::Bounds;
use crate::level::{Kind, Shape};

/// A line that needs more work than this is not followed to its end, which keeps ticks short.
const MOST_WORK: usize = 8000;
/// Strides over open floor are no longer than this, so that few solids are looked at for each.
const LONGEST_STRIDE: f64 = 12.0;
/// A step that gains less than this share of its length is up against a wall.
const LEAST_PROGRESS: f64 = 0.25;
/// A gravity-free line gets a bend wherever up has turned by this cosine's angle, about 25 degrees.
const BEND: f64 = 0.9;
/// The exposure of a metre within the margin of a ledge or a wall, and of one right against either.
const NEAR: f64 = 1.0;
const AGAINST: f64 = 4.0;

/// A straight walk that reached its end.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub length: f64,
    /// The metres of it that are close to a ledge or a wall, weighted by how close.
    pub exposure: f64,
    /// Where it goes round a corner or a curve, for a gravity-free body.
    pub bends: Vec<Stance>,
    /// Whether it passes from one frame to another.
    pub changes_frame: bool,
    /// Whether it was too much work to follow any farther.
    pub was_cut_short: bool,
}

impl Line {
    /// The exposure of a metre that scrapes along a wall or a rim.
    pub const MOST_EXPOSURE: f64 = NEAR + AGAINST;
    /// Over hills or round a planet, a straight walk is at most this many times its chord.
    pub const MOST_DETOUR: f64 = 1.6;
}

/// The flat direction from one stance to another, and the flat distance.
///
/// Where up differs between a gravity-free body's two stances, their surfaces are unfolded into one
/// plane, which gives the shortest way over the crease between them.
pub(crate) fn heading_to(from: &Stance, to: &Stance, gravity_free: bool) -> (DVec3, f64) {
    /// The sine of the least angle between two surfaces for which their crease is well defined.
    const LEAST_FOLD: f64 = 0.2;
    let offset = to.centre - from.centre;
    let mut flat = offset.reject_from_normalized(from.up);
    let (crease, fold) = from.up.cross(to.up).normalize_and_length();
    if gravity_free && fold > LEAST_FOLD {
        let toward = crease.cross(from.up);
        let beyond = -offset.dot(from.up) / fold;
        let before = offset.dot(toward) - beyond * from.up.dot(to.up);
        let slack = offset.length() * 0.1;
        if before * beyond >= 0.0 || before.abs().min(beyond.abs()) < slack {
            flat = crease * offset.dot(crease) + toward * (before + beyond);
        }
    }
    let radius = from.centre.distance(from.point);
    if gravity_free && offset.length() < radius / 2.0 && !from.is_upright_like(to) {
        // In an inner corner, the other surface is got onto by walking into it.
        flat += (-to.up).reject_from_normalized(from.up).normalize_or_zero() * (radius / 2.0);
    }
    (flat.normalize_or_zero(), flat.length())
}

impl Terrain<'_> {
    /// Walks straight from one stance to another, in no more than `longest` metres.
    pub fn line(&mut self, from: &Stance, to: &Stance, longest: f64) -> Option<Line> {
        let (line, end) = self.walk_toward(from, to, longest);
        self.is_at(&end, to).then_some(line)
    }

    fn is_at(&self, stance: &Stance, to: &Stance) -> bool {
        stance.centre.distance(to.centre) < self.agent.radius / 4.0 && stance.is_upright_like(to)
    }

    /// Walks straight toward a stance as far as it can, and tells where that is.
    pub fn walk_toward(&mut self, from: &Stance, to: &Stance, longest: f64) -> (Line, Stance) {
        let agent = self.agent;
        let deadline = self.scene.work.get() + MOST_WORK;
        let frame = self.scene.frame_of(from.ground);
        let mut line = Line::default();
        let mut at = *from;
        let mut bent_up = from.up;
        let mut stalls = 0;
        while line.length <= longest && self.scene.work.get() < deadline {
            let (heading, distance) = heading_to(&at, to, agent.gravity_free);
            if distance < agent.radius / 40.0 {
                break;
            }
            let along = at.incline(heading);
            let open = self.open_radius(&at, distance * along.length()) / along.length();
            if open >= agent.stride().min(distance) {
                at = at.shifted(along * open.min(distance));
                line.length += along.length() * open.min(distance);
                continue;
            }
            let stride = agent.stride().min(distance);
            let Ok(step) = self.step(&at, heading * stride) else {
                break;
            };
            let moved = step.stance.centre - at.centre;
            let has_turned = agent.gravity_free && step.stance.up.dot(at.up) < PARALLEL;
            // In an inner corner, the step that turns onto the wall may gain nothing.
            if moved.dot(heading) < stride * LEAST_PROGRESS {
                stalls += 1;
                if !has_turned || stalls > 2 {
                    break;
                }
            }
            if step.stance.ground != at.ground {
                line.changes_frame |= self.scene.frame_of(step.stance.ground) != frame;
            }
            at = step.stance;
            let wall =
                f64::from(step.is_tight) * NEAR + f64::from(step.slid || at.is_leaning()) * AGAINST;
            let slope = f64::from(self.is_nearly_too_steep(&at)) * AGAINST;
            line.exposure += stride * (wall + slope + self.ledge_exposure(&at, heading));
            line.length += moved.length().max(stride * LEAST_PROGRESS);
            if agent.gravity_free && at.up.dot(bent_up) < BEND {
                bent_up = at.up;
                line.bends.push(at);
            }
        }
        line.was_cut_short = self.scene.work.get() >= deadline;
        line.bends.retain(|bend| !self.is_at(bend, to));
        (line, at)
    }

    /// Walks a distance straight ahead, following the surface and sliding along walls.
    pub fn walk(&mut self, from: &Stance, heading: DVec3, distance: f64) -> Result<Stance, Stop> {
        let steps = (distance / self.agent.stride()).ceil().max(1.0);
        let mut travel = heading * (distance / steps);
        let mut at = *from;
        for _ in 0..steps as usize {
            let next = self.step(&at, travel)?.stance;
            travel = DQuat::from_rotation_arc(at.up, next.up) * travel;
            at = next;
        }
        Ok(at)
    }

    /// Whether a flat offset can be walked with no fall, and with no wall to turn the walk much aside.
    pub fn can_walk(&mut self, from: &Stance, offset: DVec3) -> bool {
        let (heading, distance) = offset.normalize_and_length();
        self.open_radius(from, distance) >= distance
            || self.walk(from, heading, distance).is_ok_and(|end| {
                let miss = (end.centre - from.centre - offset).reject_from_normalized(from.up);
                miss.length() < self.agent.radius / 4.0 + distance / 20.0
            })
    }

    /// How far the feet are from the rim of the flat face that they are on, where that is quick to tell.
    pub fn room_on_face(&self, stance: &Stance) -> f64 {
        let Some(solid) = self.scene.level.solid(stance.ground) else {
            return 0.0;
        };
        let pose = self.pose(solid.id);
        let half = solid.thing.size.as_dvec3() * pose.scale / 2.0;
        let point = pose.rotation.inverse() * (stance.point - pose.position);
        let normal = (pose.rotation.inverse() * stance.normal).abs();
        let inside = half - point.abs();
        let room = match solid.thing.shape {
            Shape::Box if normal.x > PARALLEL => inside.y.min(inside.z),
            Shape::Box if normal.y > PARALLEL => inside.x.min(inside.z),
            Shape::Box if normal.z > PARALLEL => inside.x.min(inside.y),
            Shape::Cylinder if normal.y > PARALLEL => {
                (1.0 - (point.xz() / half.xz()).length()) * half.xz().min_element()
            }
            _ => 0.0,
        };
        // Where gravity varies by place, a flat face may grow too steep.
        let up_is_fixed = self.agent.gravity_free || self.scene.gravity.is_none();
        if up_is_fixed { room.max(0.0) } else { 0.0 }
    }

    /// How far a body can go in any direction on its face, up to `wanted`, and keep its margins.
    pub fn open_radius(&mut self, stance: &Stance, wanted: f64) -> f64 {
        /// A solid that stands out of the floor by less than this is part of it.
        const FLUSH: f64 = 1e-3;
        let agent = self.agent;
        let room = self.room_on_face(stance) - agent.ledge_margin();
        let mut open = room.min(wanted).min(LONGEST_STRIDE);
        if open < agent.stride().min(wanted) || stance.is_leaning() {
            return 0.0;
        }
        let head = stance.centre + stance.axis * agent.spine;
        let margin = agent.wall_margin() * 2.0;
        let around = Bounds::between(stance.centre, head).grown(agent.radius + margin + open);
        self.cover(around);
        let frame = self.scene.frame_of(stance.ground);
        for nearby in self.within(around) {
            let solid = &nearby.solid;
            let Bounds { min, max } = nearby.bounds;
            let highest = DVec3::select(stance.face.cmpgt(DVec3::ZERO), max, min);
            let is_below = (highest - stance.point).dot(stance.face) < FLUSH;
            let is_out_of_reach =
                nearby.bounds.distance(stance.centre) > open + agent.spine + agent.radius + margin;
            if solid.id == stance.ground
                || is_out_of_reach
                || (is_below && self.scene.frame_of(solid.id) == frame)
            {
                continue;
            }

            // A mesh is measured by its box where it can be, since it may have many triangles in range.
            let range = match solid.thing.shape {
                Shape::Mesh(_) => (open + margin).min(agent.radius * 3.0),
                _ => open + margin,
            };
            let by_box = nearby.bounds.distance(stance.centre) - agent.spine - agent.radius;
            let gap = if by_box > range {
                by_box
            } else {
                let closest = self.ask(|| solid.closest(stance.centre, head, agent.radius, range));
                closest.map_or(range, |contact| contact.gap)
            };
            open = open.min(gap - margin);
        }
        for obstacle in self.obstacles.iter() {
            open = open.min(obstacle.centre.distance(stance.centre) - obstacle.radius);
        }
        open.max(0.0)
    }

    fn is_clear_of_ledges(&self, stance: &Stance) -> bool {
        self.agent.gravity_free || self.room_on_face(stance) >= self.agent.ledge_margin()
    }

    /// How much a drop in one direction adds to the exposure of a metre.
    fn exposure_toward(&mut self, stance: &Stance, direction: DVec3) -> f64 {
        let radius = self.agent.radius;
        if self.has_floor(
            stance,
            direction * (self.agent.ledge_margin() + radius * 0.4),
        ) {
            0.0
        } else if self.has_floor(stance, direction * (radius * 0.6)) {
            NEAR
        } else {
            AGAINST
        }
    }

    fn ledge_exposure(&mut self, stance: &Stance, heading: DVec3) -> f64 {
        if self.is_clear_of_ledges(stance) {
            return 0.0;
        }
        let left = stance.up.cross(heading).normalize_or_zero();
        self.exposure_toward(stance, left) + self.exposure_toward(stance, -left)
    }

    /// The sum of the directions in which there is no floor `distance` away, of `count` directions tried.
    pub fn toward_ledge(&mut self, stance: &Stance, distance: f64, count: usize) -> DVec3 {
        if self.room_on_face(stance) >= distance {
            return DVec3::ZERO;
        }
        let directions = stance.compass(count);
        directions
            .filter(|&direction| !self.has_floor(stance, direction * distance))
            .sum()
    }

    /// Moves a stance a little away from ledges and walls, or to the middle where it is between two.
    pub fn with_margins(&mut self, stance: &Stance) -> Stance {
        let agent = self.agent;
        let mut at = *stance;
        for share in [0.5, 0.4, 0.3, 0.15] {
            let away = self.away_from_ledges(&at) + self.away_from_walls(&at);
            let away = away.reject_from_normalized(at.up);
            // Opposite directions cancel, but for rounding.
            if away.length() < 0.1 {
                break;
            }
            match self.step(&at, away.normalize() * (agent.radius * share)) {
                Ok(step) if step.stance.up.dot(at.up) > BEND => at = step.stance,
                _ => break,
            }
        }
        at
    }

    fn away_from_ledges(&mut self, stance: &Stance) -> DVec3 {
        if self.is_clear_of_ledges(stance) {
            return DVec3::ZERO;
        }
        let distance = self.agent.ledge_margin() + self.agent.radius / 2.0;
        // Four directions are enough to tell that there is floor all round, as there mostly is.
        let mut quarters = stance.compass(4);
        if quarters.all(|direction| self.has_floor(stance, direction * (distance * 1.4))) {
            return DVec3::ZERO;
        }
        let directions = stance.compass(8);
        directions
            .map(|direction| -direction * self.exposure_toward(stance, direction))
            .sum()
    }

    fn away_from_walls(&mut self, stance: &Stance) -> DVec3 {
        let head = stance.centre + stance.axis * self.agent.spine;
        let contacts = self.contacts(stance.centre, head, self.agent.wall_margin() * 2.0);
        let walls = contacts.iter().map(|contact| contact.normal);
        let away: DVec3 = walls.filter(|normal| normal.dot(stance.up) < 0.5).sum();
        away.clamp_length_max(1.0)
    }

    /// Whether a stance is on a rim or on a prop, which a path avoids where it can.
    pub fn is_risky(&self, stance: &Stance) -> bool {
        stance.normal.dot(stance.face) < PARALLEL
            || self.scene.level.thing(stance.ground).kind == Kind::Prop
    }

    /// The frame that a stance is in.
    pub fn frame(&self, stance: &Stance) -> Frame {
        self.scene.frame_of(stance.ground)
    }
}

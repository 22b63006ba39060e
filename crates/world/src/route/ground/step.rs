//! One step under gravity, by the character's own `Gait`.
//!
//! 1. Let the lower sphere down from above the place aimed at, until it finds ground or a stair.
//! 2. If the body overlaps a wall there, move the aim out of the wall and try again.

use glam::DVec3;

use super::agent::Agent;
use super::stance::{Stance, Step, Stop};
use super::terrain::Terrain;
use crate::character::gait::PAST_EDGE;
use crate::level::solid::{Contact, RAY};

/// Overlap that is let pass, so that a gap of exactly the body's size is a way through.
pub(super) const SQUEEZE: f64 = 0.002;
/// How many walls may turn one step aside.
pub(super) const MOST_SLIDES: usize = 4;
/// Unit vectors whose dot product is above this are the same direction.
pub(super) const PARALLEL: f64 = 0.9995;
/// Heights within this of each other are level.
const LEVEL: f64 = 0.02;
/// A contact whose normal has less of a level part than this cannot push a body aside.
const LEAST_SIDEWAYS: f64 = 0.05;
/// Near an edge a step is taken in this many parts, so that no gap is stepped across unseen.
const CAREFUL_PARTS: usize = 3;

impl Terrain<'_> {
    /// Walks a flat vector that is no longer than the agent's stride, sliding along walls.
    pub fn step(&mut self, from: &Stance, travel: DVec3) -> Result<Step, Stop> {
        let step = if self.agent.gravity_free {
            self.cling(from, travel)?
        } else {
            self.step_under_gravity(from, travel)?
        };
        if self.meets_obstacle(from, step.stance.centre) {
            return Err(Stop::Wall);
        }
        Ok(step)
    }

    fn step_under_gravity(&mut self, from: &Stance, travel: DVec3) -> Result<Step, Stop> {
        let is_on_a_face = |stance: &Stance| stance.normal.dot(stance.face) > PARALLEL;
        let whole = self.slide_to(from, travel);
        let is_plain = whole.is_ok_and(|Step { stance, .. }| {
            let may_hide_a_ledge =
                self.is_over_a_step_apart(from, &stance) && stance.face.dot(from.face) < PARALLEL;
            is_on_a_face(from) && is_on_a_face(&stance) && !may_hide_a_ledge
        });
        if is_plain || travel.length() * CAREFUL_PARTS as f64 <= self.agent.stride() {
            return whole;
        }
        let part = travel / CAREFUL_PARTS as f64;
        let mut step = self.slide_to(from, part)?;
        for _ in 1..CAREFUL_PARTS {
            let next = self.slide_to(&step.stance, part)?;
            step = Step {
                slid: step.slid || next.slid,
                ..next
            };
        }
        Ok(step)
    }

    fn slide_to(&mut self, from: &Stance, travel: DVec3) -> Result<Step, Stop> {
        let mut aim = from.centre + travel;
        let up = self.up_at(aim);
        for slides in 0..=MOST_SLIDES {
            let ground = self.ground_at(from, aim, up)?;
            let centre = ground.map_or(aim, |stance| stance.centre);
            let head = centre + up * self.agent.spine;
            let contacts = self.contacts(centre, head, self.agent.wall_margin());
            let Some(wall) = contacts.first().filter(|contact| contact.gap < -SQUEEZE) else {
                let is_beside = |contact: &Contact| contact.normal.dot(up) < 0.5;
                return Ok(Step {
                    stance: ground.ok_or(Stop::Drop)?,
                    is_tight: contacts.iter().any(is_beside),
                    slid: slides > 0,
                });
            };
            let sideways = wall.normal.reject_from_normalized(up);
            if sideways.length() < LEAST_SIDEWAYS {
                // Underfoot, this is a surface that is never ground. Overhead, it is a low roof.
                let is_underfoot = wall.normal.dot(up) > 0.0;
                return Err(if is_underfoot { Stop::Drop } else { Stop::Wall });
            }
            aim += sideways * (-wall.gap / sideways.length_squared());
            if aim.distance(from.centre) > travel.length() + self.agent.stride() / 2.0 {
                break;
            }
        }
        Err(Stop::Wall)
    }

    /// The ground within a step of `from` that holds a body at `aim`, walls aside.
    fn ground_at(&mut self, from: &Stance, aim: DVec3, up: DVec3) -> Result<Option<Stance>, Stop> {
        let travel = aim - from.centre;
        let rise = self.agent.rise_over(travel.length()) + LEVEL;
        let top = aim + up * rise;
        for hit in self.hits(top, -up, rise * 2.0, self.agent.radius) {
            let mut stance = Stance::new(hit.id, hit.point, top - up * hit.gap, hit.normal);
            (stance.up, stance.axis) = (up, up);
            if let Some(face) = self.face_to_walk_on(from, &stance, &hit) {
                stance.face = face;
                if self.is_within_a_step(from, &stance) {
                    return Ok(Some(stance));
                }
            }
            let is_left_behind = hit.normal.dot(travel) > 0.0;
            if is_left_behind && (hit.point - from.point).dot(up) < LEVEL {
                return Err(Stop::Drop);
            }
        }
        Ok(None)
    }

    fn is_over_a_step_apart(&self, from: &Stance, to: &Stance) -> bool {
        (to.point - from.point).dot(to.up).abs() > self.agent.gait.highest_step_from(0.0)
    }

    /// Footholds may be over a step apart in height only where the body rolls along a gentle slope between them.
    fn is_within_a_step(&self, from: &Stance, to: &Stance) -> bool {
        let offset = to.centre - from.centre;
        let run = offset.reject_from_normalized(to.up).length();
        let is_a_slope = offset.dot(to.up).abs() <= self.agent.slope_over(run) + LEVEL;
        step_between(from, to) <= self.agent.gait.highest_step_from(0.0)
            && (is_a_slope || !self.is_over_a_step_apart(from, to))
    }

    pub(super) fn is_gentle(&self, normal: DVec3, up: DVec3) -> bool {
        self.agent.gait.is_gentle(normal, up)
    }

    /// The face that holds a body up at a contact, if one does.
    fn face_to_walk_on(&mut self, from: &Stance, at: &Stance, hit: &Contact) -> Option<DVec3> {
        let up = at.up;
        if !self.is_walkable(hit.id) {
            return None;
        }
        let is_gentle = self.is_gentle(hit.normal, up);
        if is_gentle && hit.normal.dot(up).max(hit.normal.dot(from.face)) > PARALLEL {
            return Some(hit.normal);
        }
        let Agent { gait, radius, .. } = self.agent;
        let ray = |start, reach| {
            let solid = self.solid(hit.id)?;
            self.ask(|| solid.first_hit(start, -up, reach, RAY))
        };
        let face = if is_gentle {
            let top = gait.top_beyond(hit, up, PAST_EDGE, LEVEL * 2.0, ray);
            let Some(top) = top.filter(|top| top.normal.dot(hit.normal) < PARALLEL) else {
                return Some(hit.normal);
            };
            top.normal
        } else {
            let rise = gait.highest_step_from(0.0) - (hit.point - from.point).dot(up);
            gait.step_top(hit, up, rise, radius, ray)?.normal
        };
        let overhang = (at.centre - hit.point).reject_from_normalized(up).length();
        let is_climbing = hit
            .normal
            .dot((at.centre - from.centre).reject_from_normalized(up))
            < 0.0
            && ((hit.point - from.point).dot(up) > LEVEL || !self.is_gentle(from.normal, up));
        let holds = (is_gentle && overhang <= self.agent.overhang())
            || is_climbing
            || self.stair_below(at, gait.highest_step_from(0.0)).is_some();
        holds.then_some(face)
    }

    /// The normal of the stair under a body that hangs from an edge, if that is at most `depth` below the edge.
    pub(super) fn stair_below(&mut self, at: &Stance, depth: f64) -> Option<DVec3> {
        let reach = (at.centre - at.point).dot(at.up) + depth;
        let gait = self.agent.gait;
        gait.stair_below(at.centre, at.point, at.up, |from| {
            let hit = *self.hits(from, -at.up, reach, RAY).first()?;
            self.is_walkable(hit.id).then_some(hit.normal)
        })
    }

    /// The first surface under a flat offset from the feet, and how far it is above or below where the
    /// ground would be if it went on. A crack narrower than the body's radius is not looked down.
    pub(super) fn surface_at(&mut self, stance: &Stance, offset: DVec3) -> Option<(Contact, f64)> {
        let probe = self.agent.radius / 2.0;
        let climb = (stance.incline(offset) - offset).dot(stance.up);
        let above = climb.max(0.0) + self.agent.gait.step_height + probe * 3.0;
        let below = -climb.min(0.0) + self.agent.gait.step_height + probe;
        let level = stance.point + (stance.centre - stance.point).reject_from_normalized(stance.up);
        let top = level + offset + stance.up * above;
        let hit = *self.hits(top, -stance.up, above + below, probe).first()?;
        // The ground may keep its slope or level out, and either is the same ground.
        let height = (hit.point - stance.point).dot(stance.up);
        Some((hit, height - height.clamp(climb.min(0.0), climb.max(0.0))))
    }

    /// Whether there is something to stand on, or a wall, at a flat offset from the feet.
    pub fn has_floor(&mut self, stance: &Stance, offset: DVec3) -> bool {
        self.surface_at(stance, offset)
            .is_some_and(|(hit, height)| {
                height > self.agent.gait.step_height
                    || (height > -self.agent.gait.step_height - LEVEL && self.is_walkable(hit.id))
            })
    }

    /// Whether there is a face that a body can stand on, within a step, at a flat offset from the feet.
    pub fn has_gentle_floor(&mut self, stance: &Stance, offset: DVec3) -> bool {
        self.surface_at(stance, offset)
            .is_some_and(|(hit, height)| {
                height.abs() <= self.agent.gait.step_height
                    && self.is_walkable(hit.id)
                    && self.is_gentle(hit.normal, stance.up)
            })
    }

    /// Whether there is ground within a step of the feet's height at a flat offset from them.
    pub fn has_landing(&mut self, stance: &Stance, offset: DVec3) -> bool {
        self.surface_at(stance, offset)
            .is_some_and(|(hit, height)| {
                height.abs() < self.agent.gait.step_height + LEVEL && self.is_walkable(hit.id)
            })
    }
}

/// The change in height between two footholds that neither one's slope accounts for.
fn step_between(from: &Stance, to: &Stance) -> f64 {
    let offset = to.point - from.point;
    let [first, second] = [from, to].map(|end| offset.dot(end.face) / end.up.dot(end.face));
    if first * second < 0.0 {
        // The two faces meet in a crease between the footholds.
        return 0.0;
    }
    first.abs().min(second.abs())
}

//! What a drag of a handle comes to, with snapping.

use bevy::math::{DVec2, DVec3};

use super::camera::{FreeCamera, Ray};
use super::handles::{Grip, Subject};

/// The steps that are taken with the grid off, in metres and degrees.
const FINE: Steps = Steps {
    metres: 0.01,
    degrees: 1.0,
};
/// A view that is more nearly level than this sine slides a thing across the screen, not along the ground.
const LEVEL_VIEW: f64 = 0.1;
/// Near the horizon one pixel is kilometres, so a drag ends at this many times the depth that it began at.
const FARTHEST: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Steps {
    pub metres: f64,
    pub degrees: f64,
}

impl Steps {
    /// `grid` is in metres.
    pub fn of(grid: Option<f64>) -> Self {
        let degrees = 15.0;
        grid.map_or(FINE, |metres| Self { metres, degrees })
    }
}

pub(super) fn snap(value: f64, step: f64) -> f64 {
    (value / step).round() * step
}

/// How a subject differs from what it was. Whole steps are counted from there, so what lined up still does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Motion {
    /// Metres along its parent's axes.
    pub shift: DVec3,
    /// Degrees, added to each of its angles.
    pub turn: DVec3,
    /// Metres along its own axes, added to its box.
    pub growth: DVec3,
}

impl Motion {
    pub fn shifting(shift: DVec3) -> Self {
        Self {
            shift,
            ..Self::default()
        }
    }

    /// What each side of a subject's box is multiplied by.
    pub fn factor(&self, subject: &Subject) -> DVec3 {
        let size = subject.extent.size();
        DVec3::select(
            size.cmpgt(DVec3::ZERO),
            (size + self.growth) / size,
            DVec3::ONE,
        )
    }

    pub fn applied_to(&self, subject: &Subject) -> Subject {
        Subject {
            position: subject.position + subject.axes * self.shift,
            axes: subject.axes,
            degrees: subject.degrees + self.turn,
            extent: subject.extent.scaled(self.factor(subject)),
        }
    }
}

pub(super) struct Drag {
    pub grip: Grip,
    /// As it was when the drag began.
    pub subject: Subject,
    /// Where it was taken hold of, in the world and on the screen.
    pub held: DVec3,
    pub from: DVec2,
}

impl Drag {
    /// The point of a motion that it moves, given the one that had the handles.
    pub fn point(&self, active: Option<usize>) -> Option<usize> {
        match self.grip {
            Grip::Point(index) => Some(index),
            _ => active,
        }
    }

    /// With `both_sides`, a face takes the opposite one the other way. A pointer that is past the horizon gives nothing.
    pub fn to(
        &self,
        at: DVec2,
        camera: &FreeCamera,
        steps: Steps,
        both_sides: bool,
    ) -> Option<Motion> {
        let subject = &self.subject;
        let rays = [self.from, at].map(|at| camera.ray(at));
        match self.grip {
            Grip::Arrow(axis) => {
                let way = subject.axes * DVec3::AXES[axis];
                let metres = along(rays, subject.position, way)?;
                Some(Motion::shifting(
                    DVec3::AXES[axis] * snap(metres, steps.metres),
                ))
            }
            Grip::Square(axis) => self.slide(rays, axis, steps),
            Grip::Body | Grip::Point(_) => {
                let view = (subject.axes.inverse() * camera.forward()).abs();
                let across = if view.y < LEVEL_VIEW {
                    view.max_position()
                } else {
                    1
                };
                self.slide(rays, across, steps)
            }
            Grip::Ring(axis) => {
                let centre = camera.project(subject.position)?;
                let clockwise = (self.from - centre)
                    .try_normalize()?
                    .angle_to((at - centre).try_normalize()?);
                let away = subject.gimbal()[axis].dot(camera.ray(centre).direction);
                let degrees = snap(clockwise.to_degrees() * away.signum(), steps.degrees);
                Some(Motion {
                    turn: DVec3::AXES[axis] * degrees,
                    ..Motion::default()
                })
            }
            Grip::Face(axis, end) => {
                let out = subject.rotation() * DVec3::AXES[axis] * end;
                let metres = along(rays, subject.face(axis, end), out)?;
                Some(self.stretch(axis, end, metres, steps, both_sides))
            }
        }
    }

    fn slide(&self, rays: [Ray; 2], across: usize, steps: Steps) -> Option<Motion> {
        let axes = self.subject.axes;
        let shift = axes.inverse() * on_plane(rays, self.held, axes * DVec3::AXES[across])?;
        Some(Motion::shifting(
            shift.map(|metres| snap(metres, steps.metres)),
        ))
    }

    fn stretch(
        &self,
        axis: usize,
        end: f64,
        metres: f64,
        steps: Steps,
        both_sides: bool,
    ) -> Motion {
        let Subject { extent, axes, .. } = self.subject;
        let size = extent.size()[axis];
        if size <= 0.0 {
            return Motion::default();
        }
        // It keeps a part of a step at least, so that it never turns inside out.
        let most_lost = ((size - FINE.metres / 2.0) / steps.metres).floor() * steps.metres;
        let sides = if both_sides { 2.0 } else { 1.0 };
        let growth = snap(metres * sides, steps.metres).max(-most_lost.max(0.0));
        // A size scales the box about the thing's position, so a shift puts back what is to stay.
        let stays = extent.middle()[axis] - f64::from(!both_sides) * end * size / 2.0;
        let shift = DVec3::AXES[axis] * -stays * growth / size;
        Motion {
            shift: axes.inverse() * self.subject.rotation() * shift,
            turn: DVec3::ZERO,
            growth: DVec3::AXES[axis] * growth,
        }
    }
}

/// The shift that stands a subject on a surface, at the step that is nearest to a point of it.
pub(super) fn rest_on(subject: &Subject, point: DVec3, normal: DVec3, steps: Steps) -> Motion {
    let wanted = point + normal * subject.reach(-normal) - subject.position;
    let [wanted, normal] = [wanted, normal].map(|vector| subject.axes.inverse() * vector);
    let across = normal.abs().max_position();
    let mut shift = wanted.map(|metres| snap(metres, steps.metres));
    shift[across] += (wanted - shift).dot(normal) / normal[across];
    shift[across] = snap(shift[across], 0.001);
    Motion::shifting(shift)
}

/// How far the second ray meets a plane from where the first does.
fn on_plane(rays: [Ray; 2], point: DVec3, normal: DVec3) -> Option<DVec3> {
    let depth = |ray: Ray| (point - ray.origin).dot(normal) / ray.direction.dot(normal);
    let [first, second] = rays.map(depth);
    (second > 0.0 && second < first * FARTHEST).then(|| rays[1].at(second) - rays[0].at(first))
}

/// The same along a line, by way of the plane through it that faces the eye.
fn along(rays: [Ray; 2], point: DVec3, way: DVec3) -> Option<f64> {
    let normal = rays[0].direction.reject_from(way).try_normalize()?;
    Some(on_plane(rays, point, normal)?.dot(way))
}

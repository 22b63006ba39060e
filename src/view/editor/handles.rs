//! The handles of what is selected. Each is a few lines, which are both drawn and grabbed.

use std::f64::consts::TAU;

use bevy::gizmos::transform_gizmo::point_to_segment_dist;
use bevy::math::{DQuat, DVec2, DVec3};

use super::camera::FreeCamera;
use teacup_world::level::bounds::Bounds;

/// An arrow's length and a ring's radius, as a share of the window's shorter side.
const LENGTH: f64 = 0.15;
/// A handle that is seen more nearly end-on or edge-on than this cosine cannot be dragged well.
const EDGE_ON: f64 = 0.12;
const RING_STEPS: u8 = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Turn,
    Size,
}

/// What can be taken hold of. Axes are numbered from X.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grip {
    Arrow(usize),
    /// It moves the thing across this axis.
    Square(usize),
    Ring(usize),
    /// With 1 or -1 for the end of the axis.
    Face(usize, f64),
    /// One of the points of a motion.
    Point(usize),
    /// The thing itself.
    Body,
}

/// What the handles are on, as it is shown now.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub position: DVec3,
    /// Its parent's axes. A move along one of them changes one number of the source.
    pub axes: DQuat,
    /// Its rotation among those axes, in degrees.
    pub degrees: DVec3,
    /// Its box about its position, in metres along its own axes.
    pub extent: Bounds,
}

impl Subject {
    pub fn point(position: DVec3, axes: DQuat) -> Self {
        Self {
            position,
            axes,
            degrees: DVec3::ZERO,
            extent: Bounds::around(DVec3::ZERO, DVec3::ZERO),
        }
    }

    /// The axes that its three angles turn it about. Y comes first, then X, then Z.
    pub fn gimbal(&self) -> [DVec3; 3] {
        let yawed = self.axes * DQuat::from_rotation_y(self.degrees.y.to_radians());
        [
            yawed * DVec3::X,
            yawed * DVec3::Y,
            self.rotation() * DVec3::Z,
        ]
    }

    pub fn rotation(&self) -> DQuat {
        let [x, y, z] = self.degrees.to_array().map(f64::to_radians);
        self.axes * DQuat::from_euler(bevy::math::EulerRot::YXZ, y, x, z)
    }

    /// Its box along the world's axes.
    pub fn bounds(&self) -> Bounds {
        self.extent.turned(self.rotation()).moved(self.position)
    }

    pub fn face(&self, axis: usize, end: f64) -> DVec3 {
        let middle = self.extent.middle() + DVec3::AXES[axis] * self.extent.size() / 2.0 * end;
        self.position + self.rotation() * middle
    }

    /// How far its box reaches from its position in a direction.
    pub fn reach(&self, direction: DVec3) -> f64 {
        let own = self.rotation().inverse() * direction;
        (own * self.extent.min)
            .max(own * self.extent.max)
            .element_sum()
    }
}

pub(super) struct Handle {
    pub grip: Grip,
    pub line: Vec<DVec3>,
}

/// How many metres long an arrow at this point is.
fn length_at(camera: &FreeCamera, point: DVec3) -> f64 {
    LENGTH * camera.size.min_element() * camera.pixel_at(point)
}

pub(super) fn of(subject: &Subject, tool: Tool, camera: &FreeCamera) -> Vec<Handle> {
    let Some(sight) = camera.project(subject.position).map(|at| camera.ray(at)) else {
        return Vec::new();
    };
    let centre = subject.position;
    let length = length_at(camera, centre);
    let facing = |way: DVec3| way.dot(sight.direction).abs();
    let is_end_on = |way: DVec3| way.cross(sight.direction).length() < EDGE_ON;
    let mut handles = Vec::new();
    let mut add = |grip, line| handles.push(Handle { grip, line });
    for axis in 0..3 {
        let [way, next, last] = [0, 1, 2].map(|step| subject.axes * DVec3::AXES[(axis + step) % 3]);
        match tool {
            Tool::Move => {
                if !is_end_on(way) {
                    let side = way.cross(sight.direction).normalize();
                    add(
                        Grip::Arrow(axis),
                        arrow(centre, way * length, side * length),
                    );
                }
                if facing(way) > 2.0 * EDGE_ON {
                    let middle = centre + (next + last) * length * 0.4;
                    add(
                        Grip::Square(axis),
                        patch(middle, [next, last], length * 0.08),
                    );
                }
            }
            Tool::Turn => add(
                Grip::Ring(axis),
                ring(centre, subject.gimbal()[axis], length),
            ),
            Tool::Size if is_end_on(subject.rotation() * DVec3::AXES[axis]) => {}
            Tool::Size => {
                for end in [1.0, -1.0] {
                    // It stands off the face, so that those of a thin thing are apart.
                    let face = subject.face(axis, end);
                    let out = subject.rotation() * DVec3::AXES[axis] * end;
                    let knob = face + out * length_at(camera, face) * 0.25;
                    add(
                        Grip::Face(axis, end),
                        [vec![face, knob], dot(knob, camera)].concat(),
                    );
                }
            }
        }
    }
    handles
}

/// A small filled disc that faces the camera.
pub(super) fn dot(centre: DVec3, camera: &FreeCamera) -> Vec<DVec3> {
    let radius = length_at(camera, centre) * 0.06;
    let rings = [0.2, 0.6, 1.0].map(|share| ring(centre, camera.forward(), radius * share));
    rings.concat()
}

/// Its head is filled by a line that goes from side to side.
fn arrow(from: DVec3, along: DVec3, side: DVec3) -> Vec<DVec3> {
    let tip = from + along;
    let mut line = vec![from + along * 0.15, tip];
    for width in [0.07, 0.035] {
        let base = from + along * 0.8;
        line.extend([base + side * width, base - side * width, tip]);
    }
    line
}

/// A square, filled with smaller ones.
fn patch(middle: DVec3, [a, b]: [DVec3; 2], half: f64) -> Vec<DVec3> {
    let corners = [a + b, a - b, -a - b, b - a, a + b];
    let square = |share: f64| corners.map(|corner| middle + corner * half * share);
    [1.0, 0.6, 0.2].map(square).concat()
}

fn ring(centre: DVec3, axis: DVec3, radius: f64) -> Vec<DVec3> {
    let (a, b) = axis.any_orthonormal_pair();
    (0..=RING_STEPS)
        .map(|step| (f64::from(step) / f64::from(RING_STEPS) * TAU).sin_cos())
        .map(|(sine, cosine)| centre + (a * cosine + b * sine) * radius)
        .collect()
}

/// The nearest handle that is within `reach` pixels of a point of the screen.
pub(super) fn at(handles: &[Handle], camera: &FreeCamera, at: DVec2, reach: f64) -> Option<Grip> {
    let gap = |handle: &Handle| {
        let seen = |point| Some(camera.project(point)?.as_vec2());
        let gap_to = |ends: &[DVec3]| {
            Some(point_to_segment_dist(
                at.as_vec2(),
                seen(ends[0])?,
                seen(ends[1])?,
            ))
        };
        let gaps = handle.line.windows(2).filter_map(gap_to);
        f64::from(gaps.fold(f32::INFINITY, f32::min))
    };
    let gaps = handles.iter().map(|handle| (gap(handle), handle.grip));
    let near = gaps.filter(|&(gap, _)| gap <= reach);
    Some(near.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

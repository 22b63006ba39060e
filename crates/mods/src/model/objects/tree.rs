//! Where a file's nodes are at any time, as the poses that platforms can have.
//!
//! A node's place in the world is a matrix, which may mirror and shear. It is taken apart into a
//! pose, whose scale is above zero on every axis, and a bend that is left for the mesh.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4, Vec3};
use teacup_world::level::{LocalPose, Pose, to_degrees};

use super::keyframes::{self, Motion};
use crate::model::document::Animation;
use crate::model::drawing::DEEPEST;
use crate::model::error::{Excess, ModelError};
use crate::model::file::ModelFile;
use crate::model::scene::{Local, ModelScene, Placed};
use crate::model::writer::finite;

/// A scale is never nearer to zero than this, so that what is squashed flat still has a rotation.
const THINNEST: f32 = 1e-6;
/// Scales whose axes differ by less than this share count as even.
const EVEN: f32 = 1e-4;

pub(super) struct Tree {
    /// A parent is before its children.
    pub links: Vec<Link>,
    /// From the document's nodes to positions in `links`.
    pub positions: HashMap<usize, usize>,
}

/// A node in its place.
pub(super) struct Link {
    pub parent: Option<usize>,
    /// Its index in the document, if it is one of the document's own.
    pub node: Option<usize>,
    pub mesh: Option<usize>,
    /// At the start of its keyframes. No axis of its scale is zero.
    pub rest: Local,
    motion: Option<Arc<Motion>>,
    /// It or one above it is scaled unevenly, so a turn under it stretches what turns.
    is_uneven: bool,
    /// Its proportions in the world change with time, and so the poses under it must too.
    deforms: bool,
}

fn is_even(scale: Vec3) -> bool {
    let scale = scale.abs();
    scale.max_element() - scale.min_element() <= EVEN * scale.max_element()
}

impl Link {
    fn new(placed: &Placed, motion: Option<Arc<Motion>>, above: Option<&Self>) -> Self {
        let mut link = Self {
            parent: placed.parent,
            node: placed.node,
            mesh: placed.mesh.map(|(index, _)| index),
            rest: placed.local,
            motion,
            is_uneven: false,
            deforms: false,
        };
        let (mut scale, rotation, translation) = link.parts(Some(0.0));
        let motion = link.motion.as_deref();
        let scales = || {
            motion
                .iter()
                .flat_map(|motion| &motion.scale)
                .flat_map(|track| track.vectors())
        };
        // What grows from nothing takes its proportions from when it is largest.
        let volume = |scale: &Vec3| scale.element_product().abs();
        if scale.abs().min_element() <= f64::from(THINNEST) {
            let largest = scales().max_by(|a, b| volume(a).total_cmp(&volume(b)));
            scale = largest.map_or(scale, |largest| largest.as_dvec3());
        }
        let scale = scale.as_vec3().map(finite);
        let scale = scale.abs().max(Vec3::splat(THINNEST)).copysign(scale + 0.0);
        let is_under_uneven = above.is_some_and(|above| above.is_uneven);
        let turns = motion.is_some_and(|motion| motion.rotation.is_some());
        let deforms = above.is_some_and(|above| above.deforms)
            || (turns && is_under_uneven)
            || scales().any(|other| !is_even(other / scale));
        link.deforms = deforms;
        link.is_uneven = is_under_uneven || deforms || !is_even(scale);
        link.rest = Local {
            translation: translation.as_vec3().map(finite),
            rotation: rotation.as_quat(),
            scale,
        };
        link
    }

    /// Its scale, rotation and translation at a clock's time, or else at rest.
    fn parts(&self, clock: Option<f64>) -> (DVec3, DQuat, DVec3) {
        let mut scale = self.rest.scale.as_dvec3();
        let mut rotation = self.rest.rotation.as_dquat().normalize();
        let mut translation = self.rest.translation.as_dvec3();
        if let Some((motion, clock)) = self.motion.as_deref().zip(clock) {
            let time = motion.looped(clock);
            scale = (motion.scale.as_ref()).map_or(scale, |track| track.vector_at(time));
            rotation = (motion.rotation.as_ref()).map_or(rotation, |track| track.rotation_at(time));
            translation =
                (motion.translation.as_ref()).map_or(translation, |track| track.vector_at(time));
        }
        (scale, rotation, translation)
    }

    /// A mesh is mirrored once and for all, so the scale keeps the signs that it has at rest.
    fn matrix(&self, clock: Option<f64>) -> DAffine3 {
        let (scale, rotation, translation) = self.parts(clock);
        let scale = scale.abs().max(DVec3::splat(THINNEST.into()));
        let scale = scale.copysign(self.rest.scale.as_dvec3());
        DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    }

    /// Whether it is scaled down to a line or a point. Scaled to a sheet, it is still there.
    pub fn has_vanished(&self, clock: Option<f64>) -> bool {
        let (scale, ..) = self.parts(clock);
        let is_flat = scale.abs().cmple(DVec3::splat(THINNEST.into()));
        is_flat.bitmask().count_ones() >= 2
    }

    /// Whether it has keyframes for its translation, its rotation and its scale.
    fn tracks(&self) -> [bool; 3] {
        self.motion.as_deref().map_or([false; 3], |motion| {
            [&motion.translation, &motion.rotation, &motion.scale].map(Option::is_some)
        })
    }
}

impl Tree {
    /// Joints stay at rest, since their clips are a model's and not a platform's.
    pub fn of(
        file: &ModelFile,
        scene: &ModelScene,
        animations: &[Animation],
        joints: &HashSet<usize>,
    ) -> Result<Self, ModelError> {
        if scene.nodes.iter().any(|node| node.depth > DEEPEST) {
            return Err(Excess::Depth.into());
        }
        let nodes = scene
            .nodes
            .iter()
            .filter_map(|placed| Some((placed.node?, placed.local)));
        let nodes = nodes.filter(|(node, _)| !joints.contains(node)).collect();
        let motions = keyframes::motions(file, animations, &nodes)?.into_iter();
        let motions: HashMap<_, _> = motions
            .map(|(node, motion)| (node, Arc::new(motion)))
            .collect();
        let mut links = Vec::new();
        for placed in &scene.nodes {
            let motion = placed.node.and_then(|node| motions.get(&node));
            // A node may be in many places, and each looks at all the keys of its scale.
            let scales = motion.and_then(|motion| motion.scale.as_ref());
            file.spend(scales.map_or(0, |track| track.vectors().len()))?;
            let above = placed.parent.map(|parent| &links[parent]);
            links.push(Link::new(placed, motion.cloned(), above));
        }
        let positions = scene.positions.clone();
        Ok(Self { links, positions })
    }

    /// A link, and then those above it.
    pub fn lineage(&self, link: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(link), |&link| self.links[link].parent)
    }

    pub fn world(&self, link: usize, clock: Option<f64>) -> DAffine3 {
        let matrices = self
            .lineage(link)
            .map(|link| self.links[link].matrix(clock));
        matrices.fold(DAffine3::IDENTITY, |below, matrix| matrix * below)
    }

    /// Whether nothing in the file ever moves it.
    pub fn is_still(&self, link: usize) -> bool {
        self.lineage(link)
            .all(|link| self.links[link].motion.is_none())
    }

    /// Whether its position, its rotation and its scale change in the space of a link above it.
    pub fn moves_under(&self, link: usize, above: Option<usize>) -> [bool; 3] {
        let own = &self.links[link];
        let mut between = self
            .lineage(link)
            .skip(1)
            .take_while(|&link| Some(link) != above);
        let is_carried = between.any(|link| self.links[link].motion.is_some())
            || own.parent.is_some_and(|parent| self.links[parent].deforms);
        let [shifts, turns, grows] = own.tracks();
        [shifts, turns, grows || own.deforms].map(|moves| moves || is_carried)
    }

    /// The axes to mirror its mesh in, as -1s. Of those that serve, these leave it turned the least.
    pub fn mirror(&self, link: usize) -> DVec3 {
        const CHOICES: [DVec3; 4] = [
            DVec3::new(-1.0, 1.0, 1.0),
            DVec3::new(1.0, 1.0, -1.0),
            DVec3::new(1.0, -1.0, 1.0),
            DVec3::NEG_ONE,
        ];
        let axes = unit_axes(self.world(link, None).matrix3);
        if axes.determinant() >= 0.0 {
            return DVec3::ONE;
        }
        // It is rounded so that noise does not break a tie differently in the next export.
        let turn = |mirror: &DVec3| (-1000.0 * diagonal(axes).dot(*mirror)).round() as i64;
        CHOICES.into_iter().min_by_key(turn).unwrap_or(DVec3::ONE)
    }

    /// Its pose in the world, given the axes that its mesh is mirrored in.
    pub fn pose(&self, link: usize, mirror: DVec3, clock: Option<f64>) -> Pose {
        let world = self.world(link, clock);
        let unmirrored = world.matrix3 * DMat3::from_diagonal(mirror);
        let rotation = nearest_rotation(unmirrored);
        Pose {
            position: world.translation,
            rotation: DQuat::from_mat3(&rotation).normalize(),
            scale: diagonal(rotation.transpose() * unmirrored),
        }
    }

    /// What must be done to its mesh, beyond its pose at rest, for it to lie as it does in the file.
    pub fn bend(&self, link: usize, rest: &Pose) -> DMat3 {
        let back = DMat3::from_quat(rest.rotation.inverse());
        DMat3::from_diagonal(rest.scale.recip()) * back * self.world(link, None).matrix3
    }
}

fn diagonal(matrix: DMat3) -> DVec3 {
    DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z)
}

fn unit_axes(matrix: DMat3) -> DMat3 {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(DVec3::normalize);
    DMat3::from_cols(x, y, z)
}

/// The rotation of a polar decomposition, by Newton's method. With no shear it takes one step.
fn nearest_rotation(matrix: DMat3) -> DMat3 {
    const MOST_STEPS: usize = 64;
    let mut guess = unit_axes(matrix);
    for _ in 0..MOST_STEPS {
        let before = guess;
        guess = (guess + guess.inverse().transpose()) * 0.5;
        if guess.abs_diff_eq(before, 1e-12) {
            return guess;
        }
    }
    DMat3::IDENTITY
}

/// The pose in a parent's space that gives this one in the world.
pub(super) fn relative(own: &Pose, parent: &Pose) -> LocalPose {
    let rotation = DVec4::from(parent.rotation.inverse() * own.rotation).map(without_noise);
    LocalPose {
        position: parent
            .to_local(own.position)
            .map(without_noise)
            .as_vec3()
            .map(finite),
        rotation: to_degrees(DQuat::from_vec4(rotation)).map(finite) + 0.0,
        scale: (own.scale / parent.scale).as_vec3().map(finite),
    }
}

/// Rounding leaves 1e-16 where there was 0. At a quarter turn about X, that would decide the other two angles.
fn without_noise(number: f64) -> f64 {
    const STEPS_IN_ONE: f64 = (1 << 30) as f64;
    (number * STEPS_IN_ONE).round() / STEPS_IN_ONE + 0.0
}

//! The bodies that go where the game puts them: platforms, characters and the anchors of joints.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Quat, Vec3};

use super::form::{Form, Motion, bounded};
use super::mirror::{Load, RegionChanges, SceneryBody, SceneryKey, SceneryShape};
use crate::level::bounds::Bounds;
use crate::level::{Id, Level};

/// A character's body is this share of its radius, so that it never presses on a prop underfoot.
const SLIMNESS: f32 = 0.9;
/// The least radius of that body, in metres.
const THINNEST: f32 = 0.01;
/// Its size is rounded to this many steps a metre, so that rounding in its spine does not rebuild it.
const SIZE_STEPS: f32 = 1024.0;

/// A character, as props meet it.
#[derive(Clone, Copy, Default)]
pub struct CharacterCollider {
    pub spine: [DVec3; 2],
    pub radius: f64,
    pub velocity: DVec3,
    pub mass: f64,
    pub gravity: DVec3,
    /// What it stands on, and the point of the world where it does.
    pub ground: Option<(Id, DVec3)>,
}

impl CharacterCollider {
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::between(self.spine[0], self.spine[1]).grown(self.radius)
    }

    pub(super) fn shape(&self) -> SceneryShape {
        let half_spine = (self.spine[0].distance(self.spine[1]) / 2.0) as f32;
        SceneryShape::Capsule {
            half_spine: (half_spine * SIZE_STEPS).round() / SIZE_STEPS,
            radius: (self.radius as f32 * SLIMNESS).max(THINNEST),
        }
    }

    pub(super) fn motion(&self) -> Motion {
        let [low, high] = self.spine;
        Motion {
            position: low.midpoint(high),
            rotation: Quat::from_rotation_arc(
                Vec3::Y,
                (high - low).as_vec3().normalize_or(Vec3::Y),
            ),
            velocity: bounded(self.velocity.as_vec3()),
            spin: Vec3::ZERO,
        }
    }
}

/// The characters' weight on each prop that a joint holds.
///
/// It is added as mass, and not as a force alone, so that a light plank cannot drop faster than its
/// walker could fall.
pub(super) fn loads(
    level: &Level,
    characters: &[CharacterCollider],
    jointed: &BTreeSet<Id>,
) -> BTreeMap<Id, Load> {
    let mut loads = BTreeMap::<_, Load>::new();
    for character in characters.iter().filter(|one| one.mass > 0.0) {
        let Some((prop, point)) = character.ground.filter(|(id, _)| jointed.contains(id)) else {
            continue;
        };
        let pose = level.pose_at(prop, 1.0);
        let point = (pose.rotation.inverse() * (point - pose.position)).as_vec3();
        let mass = character.mass as f32;
        let load = loads.entry(prop).or_default();
        load.mass += mass;
        load.point = load.point.lerp(point, mass / load.mass);
        load.weight += bounded(character.gravity.as_vec3()) * mass;
    }
    loads
}

/// Lists the changes that turn one region's scenery into what this tick needs.
pub(super) struct SceneryList<'a> {
    former: &'a BTreeMap<SceneryKey, SceneryBody>,
    kept: Vec<SceneryKey>,
    changed: Vec<(SceneryKey, SceneryBody)>,
}

impl<'a> SceneryList<'a> {
    pub fn new(former: &'a BTreeMap<SceneryKey, SceneryBody>) -> Self {
        Self {
            former,
            kept: Vec::new(),
            changed: Vec::new(),
        }
    }

    /// The parts of a platform that have bodies now.
    pub fn former_parts(&self, id: Id) -> impl Iterator<Item = (u32, &'a SceneryBody)> + use<'a> {
        let parts = SceneryKey::Platform(id, 0)..=SceneryKey::Platform(id, u32::MAX);
        self.former
            .range(parts)
            .filter_map(|(key, body)| match key {
                SceneryKey::Platform(_, part) => Some((*part, body)),
                _ => None,
            })
    }

    /// A platform's form and motion in the last tick, if it had a body.
    pub fn former_platform(&self, id: Id) -> Option<(&'a Form, Motion)> {
        let (_, body) = self.former_parts(id).next()?;
        match &body.shape {
            SceneryShape::Platform(form) => Some((form, body.motion)),
            _ => None,
        }
    }

    pub fn want(&mut self, key: SceneryKey, shape: SceneryShape, motion: Motion) {
        let former = self.former.get(&key);
        let may_be_fixed = !matches!(key, SceneryKey::Character(_));
        let is_fixed = may_be_fixed && motion.is_still() && former.is_none_or(|body| body.is_fixed);
        let kept = former.filter(|body| body.shape == shape && body.is_fixed == is_fixed);
        self.kept.extend(kept.map(|_| key));
        // A step moves a body that has a velocity, so it is put back even if its values are the same.
        if !motion.is_still() || kept.is_none_or(|body| body.motion != motion) {
            let body = SceneryBody {
                shape,
                motion,
                is_fixed,
            };
            self.changed.push((key, body));
        }
    }

    pub fn finish(mut self, changes: &mut RegionChanges) {
        self.kept.sort_unstable();
        let is_dropped = |key: &&SceneryKey| self.kept.binary_search(key).is_err();
        changes.removed_scenery = self.former.keys().filter(is_dropped).copied().collect();
        changes.scenery = self.changed;
    }
}

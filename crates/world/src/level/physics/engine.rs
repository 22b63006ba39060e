//! One region's Rapier world: making the listed changes in it, stepping it, and reading it.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rapier3d::prelude::*;

use super::form::{FASTEST, Motion, USUAL_FRICTION};
use super::hooks::Hooks;
use super::meetings::{Meetings, Way};
use super::mirror::{
    ColliderOwner, PropBody, Region, RegionChanges, RegionOrigin, SceneryBody, SceneryKey,
    SceneryShape,
};
use super::seams::{self, Seams};
use super::shapes;
use crate::level::Id;
use crate::level::effort::CutShort;
use crate::tick::DT;

/// Solver steps, beyond Rapier's four, that keep a chain of light links or a light crate stiff under a load.
const STIFF_SOLVER_STEPS: usize = 20;
/// Joints have no friction of their own. Without this much drag on turning, a seesaw would never settle.
const JOINT_DAMPING: f32 = 0.2;
/// As a thing's `friction`. A crate can rest on a character's head, but is not dragged along.
const CHARACTER_FRICTION: f32 = 0.5;
/// About what one chunk of a mesh takes, with its tree.
const CHUNK_BYTES: usize = 6000;

fn parameters() -> IntegrationParameters {
    IntegrationParameters {
        // With recycled contacts a crate creeps outward on a turntable.
        contact_recycling: false,
        warmstart_joints: true,
        normalized_max_linear_velocity: FASTEST,
        ..IntegrationParameters::default()
    }
}

#[derive(Clone, Default)]
pub(super) struct Engine {
    origin: DVec3,
    props: BTreeMap<Id, PropHandle>,
    scenery: BTreeMap<SceneryKey, RigidBodyHandle>,
    joints: BTreeMap<Id, ImpulseJointHandle>,
    rapier: Rapier,
}

/// A prop's body, with the measures of its shape that each step asks for.
#[derive(Clone, Copy)]
struct PropHandle {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    radius: f32,
    safe_travel: f32,
}

#[derive(Clone, Default)]
struct Rapier {
    bodies: RigidBodySet,
    colliders: ColliderSet,
    islands: IslandManager,
    broad_phase: DefaultBroadPhase,
    narrow_phase: NarrowPhase,
    joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    workspace: Workspace,
}

/// The pipeline holds only buffers, so a clone starts with new ones.
#[derive(Default)]
struct Workspace(PhysicsPipeline);

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A platform or prop that is touching a prop, or about to.
pub(super) struct Proximity {
    pub other: Id,
    /// From the other at the prop.
    pub normal: Vec3,
    /// Metres. It is zero if they push on each other.
    pub gap: f32,
}

impl Engine {
    pub fn new(origin: RegionOrigin) -> Self {
        Self {
            origin: origin.point(),
            ..Self::default()
        }
    }

    /// `region` is the mirror's, with the changes made in it already.
    pub fn apply(&mut self, changes: &RegionChanges, region: &Region) {
        for id in &changes.removed_joints {
            if let Some(handle) = self.joints.remove(id) {
                self.rapier.joints.remove(handle, true);
            }
        }
        let props = changes
            .removed_props
            .iter()
            .map(|id| Some(self.props.remove(id)?.body));
        let scenery = changes
            .removed_scenery
            .iter()
            .map(|key| self.scenery.remove(key));
        let removed: Vec<_> = props.chain(scenery).flatten().collect();
        for (id, body) in &changes.props {
            self.set_prop(*id, body);
        }
        for (key, body) in &changes.scenery {
            self.set_scenery(*key, body);
        }
        // The old bodies go last. If a new collider takes an old one's slot in the same step, Rapier
        // keeps the old one's pairs, and they pile up until one tick stalls on clearing them.
        for handle in removed {
            self.rapier.remove(handle);
        }
        self.add_missing_joints(region);
    }

    fn set_prop(&mut self, id: Id, prop: &PropBody) {
        let rapier = &mut self.rapier;
        let handle = *self.props.entry(id).or_insert_with(|| {
            let collider = ColliderBuilder::new(prop.shape.clone()).mass(prop.mass);
            let collider = with_surface(collider, prop.form.friction, prop.form.bounce);
            let owner = ColliderOwner::Thing(id);
            let own = prop.form.bounds();
            let body = rapier.insert(RigidBodyBuilder::dynamic(), Some(collider), owner);
            PropHandle {
                body,
                collider: rapier.bodies[body].colliders()[0],
                radius: own.min.abs().max(own.max.abs()).length() as f32,
                safe_travel: shapes::safe_travel(&prop.shape),
            }
        });
        let body = &mut rapier.bodies[handle.body];
        let collider = handle.collider;
        if rapier.colliders[collider].mass() != prop.mass + prop.ballast {
            rapier.colliders[collider].set_mass(prop.mass + prop.ballast);
        }
        let is_stiff = prop.is_jointed || prop.ballast > 0.0;
        body.set_additional_solver_iterations(if is_stiff { STIFF_SOLVER_STEPS } else { 0 });
        let load = MassProperties::new(prop.load.point, prop.load.mass, Vec3::ZERO);
        body.set_additional_mass_properties(load, false);
        body.set_position(prop.motion.pose_from(self.origin), false);
        body.recompute_mass_properties_from_colliders(&rapier.colliders);
        let offset = body.center_of_mass() - own_centre(body, &rapier.colliders);
        body.set_linvel(prop.motion.velocity + prop.motion.spin.cross(offset), false);
        body.set_angvel(prop.motion.spin, false);
        body.reset_forces(false);
        body.add_force(prop.force(), false);
        body.set_linear_damping(prop.damping());
        body.enable_ccd(prop.is_bullet);
        body.set_angular_damping(if prop.is_jointed { JOINT_DAMPING } else { 0.0 });
        body.activation_mut().normalized_linear_threshold = prop.sleep_speed();
        // Rapier disables a body whose values have overflowed. It gets another chance with new ones.
        body.set_enabled(true);
        body.wake_up(true);

        let mut hooks = ActiveHooks::empty();
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, prop.is_jointed);
        if rapier.colliders[collider].active_hooks() != hooks {
            rapier.colliders[collider].set_active_hooks(hooks);
        }
    }

    fn set_scenery(&mut self, key: SceneryKey, scenery: &SceneryBody) {
        let rapier = &mut self.rapier;
        let handle = *self.scenery.entry(key).or_insert_with(|| {
            let body = if scenery.is_fixed {
                RigidBodyBuilder::fixed()
            } else {
                RigidBodyBuilder::kinematic_velocity_based()
            };
            let (owner, part) = match key {
                SceneryKey::Platform(id, part) => (ColliderOwner::Thing(id), part),
                SceneryKey::Anchor(id) => (ColliderOwner::Thing(id), 0),
                SceneryKey::Character(number) => (ColliderOwner::Character(number), 0),
            };
            rapier.insert(body, scenery_collider(&scenery.shape, part), owner)
        });
        let body = &mut rapier.bodies[handle];
        body.set_position(scenery.motion.pose_from(self.origin), true);
        body.set_linvel(scenery.motion.velocity, true);
        body.set_angvel(scenery.motion.spin, true);
    }

    /// A body that is made anew loses its joints, so every joint is looked for.
    fn add_missing_joints(&mut self, region: &Region) {
        for (&id, joint) in &region.joints {
            let handle = self.joints.get(&id);
            if handle.is_some_and(|&handle| self.rapier.joints.contains(handle)) {
                continue;
            }
            let far_end = match joint.b {
                Some(b) => self.props.get(&b).map(|prop| &prop.body),
                None => self.scenery.get(&SceneryKey::Anchor(id)),
            };
            if let (Some(a), Some(&b)) = (self.props.get(&joint.a), far_end) {
                let handle = self.rapier.joints.insert(b, a.body, joint.data, true);
                self.joints.insert(id, handle);
            }
        }
    }

    /// Runs one of the `steps` of a tick.
    pub fn step(&mut self, steps: usize, ignored: &[(Id, ColliderOwner)]) -> Result<(), CutShort> {
        let parameters = IntegrationParameters {
            dt: DT as f32 / steps as f32,
            ..parameters()
        };
        let hooks = Hooks {
            ignored,
            seams: Seams::default(),
            dt: parameters.dt,
        };
        let rapier = &mut self.rapier;
        let way = |prop: &PropHandle| Way {
            body: prop.body,
            collider: prop.collider,
            start: *rapier.bodies[prop.body].position(),
            radius: prop.radius,
            safe_travel: prop.safe_travel,
        };
        let ways: Vec<_> = self.props.values().map(way).collect();
        rapier.workspace.0.step(
            Vec3::ZERO,
            &parameters,
            &mut rapier.islands,
            &mut rapier.broad_phase,
            &mut rapier.narrow_phase,
            &mut rapier.bodies,
            &mut rapier.colliders,
            &mut rapier.joints,
            &mut rapier.multibody_joints,
            // A kept solver caches fixed colliders, and panics on one removed while nothing was fast.
            &mut CCDSolver::new(),
            &hooks,
            &(),
        );
        let meetings = Meetings {
            ways: &ways,
            colliders: &rapier.colliders,
            narrow_phase: &rapier.narrow_phase,
            hooks: &hooks,
        };
        meetings.stop_props(&mut rapier.bodies)
    }

    pub fn is_asleep(&self) -> bool {
        self.rapier.islands.num_active_bodies() == 0
    }

    pub fn awake_props(&self) -> impl Iterator<Item = Id> {
        let bodies = self.rapier.islands.active_bodies();
        let dynamic = bodies
            .map(|handle| &self.rapier.bodies[handle])
            .filter(|body| body.is_dynamic());
        dynamic.filter_map(|body| ColliderOwner::from_bits(body.user_data).thing())
    }

    /// A prop's motion, and whether it is awake.
    pub fn motion(&self, id: Id) -> Option<(Motion, bool)> {
        let body = &self.rapier.bodies[self.props.get(&id)?.body];
        let motion = Motion {
            position: self.origin + body.translation().as_dvec3(),
            rotation: *body.rotation(),
            velocity: body.velocity_at_point(own_centre(body, &self.rapier.colliders)),
            spin: body.angvel(),
        };
        Some((motion, !body.is_sleeping()))
    }

    /// Visits what the last step found near a prop.
    pub fn visit_proximities(&self, id: Id, mut visit: impl FnMut(Proximity)) {
        let Some(prop) = self.props.get(&id) else {
            return;
        };
        let rapier = &self.rapier;
        let own = prop.collider;
        let other = |a, b| {
            let collider = rapier.colliders.get(if a == own { b } else { a })?;
            ColliderOwner::from_bits(collider.user_data).thing()
        };
        for pair in rapier.narrow_phase.contact_pairs_with(own) {
            let Some(other) = other(pair.collider1, pair.collider2) else {
                continue;
            };
            let sign = if pair.collider1 == own { -1.0 } else { 1.0 };
            for manifold in pair.solver_manifolds() {
                let gaps = manifold.data.solver_contacts.iter().map(|one| one.dist);
                let is_pushing = manifold.points.iter().any(|one| one.data.impulse > 0.0);
                if let Some(gap) = gaps.reduce(f32::min) {
                    visit(Proximity {
                        other,
                        normal: manifold.data.normal * sign,
                        gap: if is_pushing { 0.0 } else { gap },
                    });
                }
            }
        }
    }

    pub fn body_count(&self) -> usize {
        self.rapier.bodies.len()
    }

    #[cfg(test)]
    pub fn colliders(&self) -> &ColliderSet {
        &self.rapier.colliders
    }

    /// About what a clone holds.
    pub fn bytes(&self) -> usize {
        let pair = |pair: &ContactPair| {
            let manifolds = pair.manifolds.iter().chain(&pair.solver_clusters);
            let bytes = manifolds.map(|one| size_of_val(one) + size_of_val(&*one.points));
            size_of_val(pair) + bytes.sum::<usize>()
        };
        let colliders = self.rapier.colliders.iter();
        let chunks = colliders.filter(|(_, one)| one.shape().as_trimesh().is_some());
        size_of::<Rapier>()
            + self.body_count() * (size_of::<RigidBody>() + size_of::<Collider>())
            + self.joints.len() * size_of::<ImpulseJoint>()
            + chunks.count() * CHUNK_BYTES
            + self
                .rapier
                .narrow_phase
                .contact_pairs()
                .map(pair)
                .sum::<usize>()
    }
}

impl Rapier {
    fn insert(
        &mut self,
        body: RigidBodyBuilder,
        collider: Option<ColliderBuilder>,
        owner: ColliderOwner,
    ) -> RigidBodyHandle {
        let body = body.user_data(owner.to_bits()).allow_fast_rotation(true);
        let handle = self.bodies.insert(body);
        if let Some(collider) = collider {
            let collider = collider.user_data(owner.to_bits());
            self.colliders
                .insert_with_parent(collider, handle, &mut self.bodies);
        }
        handle
    }

    fn remove(&mut self, handle: RigidBodyHandle) {
        self.bodies.remove(
            handle,
            &mut self.islands,
            &mut self.colliders,
            &mut self.joints,
            &mut self.multibody_joints,
            true,
        );
    }
}

/// A prop's centre of mass without its load.
fn own_centre(body: &RigidBody, colliders: &ColliderSet) -> Vec3 {
    // Only a jointed prop has a load, and every such prop has extra solver steps.
    if body.additional_solver_iterations() == 0 {
        return body.center_of_mass();
    }
    let own = colliders[body.colliders()[0]].mass_properties();
    body.position().transform_point(own.local_com)
}

/// The frictions of two surfaces multiply, and the greater bounce counts.
fn with_surface(collider: ColliderBuilder, friction: f32, bounce: f32) -> ColliderBuilder {
    collider
        .friction(friction * USUAL_FRICTION.sqrt())
        .friction_combine_rule(CoefficientCombineRule::Multiply)
        .restitution(bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

fn scenery_collider(shape: &SceneryShape, part: u32) -> Option<ColliderBuilder> {
    let collider = match shape {
        SceneryShape::None => return None,
        SceneryShape::Capsule { half_spine, radius } => with_surface(
            ColliderBuilder::capsule_y(*half_spine, *radius),
            CHARACTER_FRICTION,
            0.0,
        ),
        SceneryShape::Platform(form) => {
            let collider =
                ColliderBuilder::new(shapes::part(form, part)?).active_hooks(seams::HOOK);
            with_surface(collider, form.friction, form.bounce)
        }
    };
    // Rapier's velocities are about the centre of mass. With no mass, that is the body's origin.
    Some(collider.mass_properties(MassProperties::default()))
}

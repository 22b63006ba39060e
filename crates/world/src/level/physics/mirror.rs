//! What Rapier holds, in plain values, and lists of changes to it.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rapier3d::dynamics::GenericJoint;
use rapier3d::parry::shape::SharedShape;
use smallvec::SmallVec;

use super::form::{Form, Motion};
use crate::level::bounds::Bounds;
use crate::level::pose::to_degrees;
use crate::level::{Id, Level};
use crate::shared::Shared;

/// Rapier's own threshold, 0.05, would stop a crate that still visibly slides on ice.
const SLEEP_SPEED: f32 = 0.02;
/// A pendulum is slow for long at each end of a small swing, and must not sleep there.
const JOINTED_SLEEP_SPEED: f32 = 0.002;
/// With no gravity to stop it, only a prop this slow is at rest.
const WEIGHTLESS_SLEEP_SPEED: f32 = 1e-5;
/// The gravity for which the speeds above are chosen.
const USUAL_GRAVITY: f32 = 9.81;
/// Joints stretch a little and lose no energy. With this much damping a bridge settles in two seconds.
const BRIDGE_DAMPING: f32 = 3.0;
/// A surface bears a prop if the cosine of its slope is above this, which is 60 degrees.
const STEEPEST_SUPPORT: f32 = 0.5;

/// The point from which one region's positions are measured, in whole metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RegionOrigin(pub [i32; 3]);

impl RegionOrigin {
    pub fn point(self) -> DVec3 {
        DVec3::from(self.0.map(f64::from))
    }
}

/// All that a prop's body is made from.
#[derive(Clone)]
pub(super) struct PropBody {
    pub region: RegionOrigin,
    pub form: Form,
    pub shape: SharedShape,
    pub mass: f32,
    /// Kilograms of inertia beyond its mass, which weigh nothing. See [`super::ballast`].
    pub ballast: f32,
    pub motion: Motion,
    pub gravity: Vec3,
    /// The acceleration with which the game presses it against something in this tick.
    pub pressing: Vec3,
    pub load: Load,
    pub is_jointed: bool,
    /// In a bridge, the velocity of what holds it. Its motion is damped toward that.
    pub rest_velocity: Option<Vec3>,
    /// Whether its path is swept against other moving bodies, and not only against still ones.
    pub is_bullet: bool,
}

impl PropBody {
    pub fn bounds(&self) -> Bounds {
        self.motion.to_world(self.form.bounds())
    }

    /// Gravity is given to each prop as a force, since it may differ from place to place. Rapier
    /// damps toward standing still, so the force also makes up for that at the rest velocity.
    pub fn force(&self) -> Vec3 {
        let drag = self.rest_velocity.unwrap_or_default() * self.damping();
        (self.gravity + self.pressing) * self.mass
            + self.load.weight
            + drag * (self.mass + self.ballast + self.load.mass)
    }

    pub fn damping(&self) -> f32 {
        self.rest_velocity.map_or(0.0, |_| BRIDGE_DAMPING)
    }

    /// Below about twice this speed it may fall asleep. Weak gravity takes long to reach any speed.
    pub fn sleep_speed(&self) -> f32 {
        let usual = if self.is_jointed {
            JOINTED_SLEEP_SPEED
        } else {
            SLEEP_SPEED
        };
        let share = (self.gravity.length() / USUAL_GRAVITY).min(1.0);
        (usual * share).max(WEIGHTLESS_SLEEP_SPEED)
    }

    /// Whether it rests on a surface with this outward normal. With no gravity, any surface will do.
    pub fn rests_on(&self, normal: Vec3) -> bool {
        let down = self.gravity.try_normalize();
        down.is_none_or(|down| normal.dot(-down) > STEEPEST_SUPPORT)
    }
}

/// The characters that stand on a prop, as one mass at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Load {
    pub mass: f32,
    /// In the prop's axes.
    pub point: Vec3,
    pub weight: Vec3,
}

/// A platform or prop that a prop touches.
#[derive(Clone, Copy, Debug)]
pub(super) struct PropContact {
    pub other: Id,
    /// From the other at the prop.
    pub normal: Vec3,
    pub is_pushing: bool,
}

#[derive(Clone)]
pub(super) struct Prop {
    pub body: PropBody,
    /// Its rotation as the level has it. A value that differs was put there by the game.
    pub degrees: Vec3,
    pub bounds: Bounds,
    pub is_awake: bool,
    /// A blow has been taken back, and Rapier must forget it, or the next step would repeat some of it.
    pub needs_new_body: bool,
    pub contacts: SmallVec<[PropContact; 2]>,
}

impl Prop {
    /// Takes in the result of a step.
    pub fn set_motion(&mut self, motion: Motion, is_awake: bool) {
        self.body.motion = motion;
        self.degrees = to_degrees(motion.exact_rotation());
        self.bounds = self.body.bounds();
        self.is_awake = is_awake;
    }

    pub fn write_to(&self, level: &mut Level, id: Id) {
        let pose = level.place(id);
        pose.position = self.body.motion.position.as_vec3();
        pose.rotation = self.degrees;
        let motion = level.motion_mut(id);
        motion.velocity = self.body.motion.velocity;
        motion.spin = self.body.motion.spin;
    }
}

/// Names a body that goes where the game puts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SceneryKey {
    /// A platform, and the number of one of its parts.
    Platform(Id, u32),
    /// The far end of this joint, where that is not a prop.
    Anchor(Id),
    /// By its place in the tick's list.
    Character(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SceneryShape {
    Platform(Form),
    Capsule { half_spine: f32, radius: f32 },
    None,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SceneryBody {
    pub shape: SceneryShape,
    pub motion: Motion,
    /// It has never moved. Props on a fixed body sleep one by one, and on any other all together.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct JointBody {
    pub a: Id,
    /// With none, `a` is held to the joint's own [`SceneryKey::Anchor`].
    pub b: Option<Id>,
    /// Its first body is `b` and its second is `a`.
    pub data: GenericJoint,
}

/// What a collider stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ColliderOwner {
    Thing(Id),
    Character(u32),
}

/// All of a region but its props.
#[derive(Clone, Default)]
pub(super) struct Region {
    pub scenery: BTreeMap<SceneryKey, SceneryBody>,
    pub joints: BTreeMap<Id, JointBody>,
    /// The pairs that pass through each other, sorted.
    pub ignored: Vec<(Id, ColliderOwner)>,
}

impl Region {
    pub fn bytes(&self) -> usize {
        self.scenery.len() * size_of::<(SceneryKey, SceneryBody)>()
            + self.joints.len() * size_of::<(Id, JointBody)>()
            + size_of_val(&*self.ignored)
    }
}

#[derive(Clone, Default)]
pub(super) struct Mirror {
    pub props: Shared<BTreeMap<Id, Shared<Prop>>>,
    pub regions: BTreeMap<RegionOrigin, Shared<Region>>,
}

/// One tick's changes.
#[derive(Default)]
pub(super) struct Changes {
    /// Props that have no body from now on.
    pub lost_props: Vec<Id>,
    pub lost_regions: Vec<RegionOrigin>,
    pub regions: BTreeMap<RegionOrigin, RegionChanges>,
}

/// A body that is in a list of removals and of new values is made anew.
#[derive(Default)]
pub(super) struct RegionChanges {
    pub removed_props: Vec<Id>,
    pub removed_scenery: Vec<SceneryKey>,
    pub removed_joints: Vec<Id>,
    pub props: Vec<(Id, PropBody)>,
    pub scenery: Vec<(SceneryKey, SceneryBody)>,
    pub joints: Vec<(Id, JointBody)>,
    pub ignored: Option<Vec<(Id, ColliderOwner)>>,
    /// How many steps the tick is cut into, beyond the first.
    pub extra_steps: usize,
    /// The platforms that make a short jump, and the props that are joined to them.
    pub jumpers: Vec<Id>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.lost_props.is_empty() && self.lost_regions.is_empty() && self.regions.is_empty()
    }
}

impl RegionChanges {
    pub const NONE: &Self = &Self {
        removed_props: Vec::new(),
        removed_scenery: Vec::new(),
        removed_joints: Vec::new(),
        props: Vec::new(),
        scenery: Vec::new(),
        joints: Vec::new(),
        ignored: None,
        extra_steps: 0,
        jumpers: Vec::new(),
    };

    pub fn is_empty(&self) -> bool {
        self.removed_props.is_empty()
            && self.removed_scenery.is_empty()
            && self.removed_joints.is_empty()
            && self.props.is_empty()
            && self.scenery.is_empty()
            && self.joints.is_empty()
            && self.ignored.is_none()
    }
}

impl Mirror {
    pub fn apply(&mut self, changes: &Changes) {
        for id in &changes.lost_props {
            self.props.remove(id);
        }
        for origin in &changes.lost_regions {
            self.regions.remove(origin);
        }
        for (&origin, changes) in &changes.regions {
            for (id, body) in &changes.props {
                // Contacts outlive a body that is made anew, so that none begins a second time.
                let former = self.props.remove(id);
                let prop = Prop {
                    body: body.clone(),
                    degrees: to_degrees(body.motion.exact_rotation()),
                    bounds: body.bounds(),
                    is_awake: true,
                    needs_new_body: false,
                    contacts: former.map(|prop| prop.contacts.clone()).unwrap_or_default(),
                };
                self.props.insert(*id, prop.into());
            }
            let region = self.regions.entry(origin).or_default();
            for key in &changes.removed_scenery {
                region.scenery.remove(key);
            }
            for id in &changes.removed_joints {
                region.joints.remove(id);
            }
            region.scenery.extend(changes.scenery.iter().cloned());
            region.joints.extend(changes.joints.iter().copied());
            if let Some(ignored) = &changes.ignored {
                region.ignored.clone_from(ignored);
            }
        }
    }
}

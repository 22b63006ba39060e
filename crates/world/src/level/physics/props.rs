//! Reading the props from the level, and noticing what the game has changed in them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::{DVec3, Vec3};
use rapier3d::parry::shape::SharedShape;

use super::form::{FASTEST, Form, Motion, bounded};
use super::mirror::{Load, Mirror, Prop, PropBody, PropContact, RegionOrigin};
use super::shapes;
use crate::level::bounds::Bounds;
use crate::level::{Id, Level, Thing};
use crate::tick::DT;

/// A change of gravity or of a load by less than this share wakes nothing.
const NOTICED_SHARE: f32 = 1e-3;
/// Nor does a load that moves less than this, in metres.
const NOTICED_STEP: f32 = 1e-3;
/// Outside this range of kilograms, a mass or its inverse overflows in the solver.
const MASSES: [f32; 2] = [1e-6, 1e12];
/// Changes of velocity that count as pushes, in metres a second. Less rattles nothing, and more is a shot.
const PUSHES: Range<f32> = 0.25..20.0;
/// A surface blocks a push that is within this cosine of straight into it.
const BLOCKING: f32 = 0.5;
/// How many of the shapes last built are kept for props of the same form to share.
const SHARED_SHAPES: usize = 16;

/// A prop while a tick is planned.
pub(super) struct PlannedProp<'a> {
    pub id: Id,
    /// As Rapier has it now.
    pub known: Option<&'a Prop>,
    source: PlannedBody<'a>,
    pub bounds: Bounds,
    /// Whether it is left out of this tick, because a limit has been reached.
    pub is_held: bool,
}

/// Most props are unchanged, and are not copied.
enum PlannedBody<'a> {
    Unchanged(&'a PropBody),
    Changed(Box<PropBody>),
}

impl PlannedProp<'_> {
    pub fn body(&self) -> &PropBody {
        match &self.source {
            PlannedBody::Unchanged(body) => body,
            PlannedBody::Changed(body) => body,
        }
    }

    /// Changes the body, which wakes it.
    pub fn change(&mut self, change: impl FnOnce(&mut PropBody)) {
        match &mut self.source {
            PlannedBody::Changed(body) => change(body),
            PlannedBody::Unchanged(body) => {
                let mut body = Box::new(body.clone());
                change(&mut body);
                self.source = PlannedBody::Changed(body);
            }
        }
    }

    /// Moves it with no change of velocity.
    pub fn shift(&mut self, by: DVec3) {
        self.change(|body| body.motion.position += by);
        self.bounds = self.bounds.moved(by);
    }

    /// Whether it is new, or has been put somewhere since the last step.
    pub fn is_placed(&self) -> bool {
        let position = self.body().motion.position;
        self.known
            .is_none_or(|known| known.body.motion.position != position)
    }

    pub fn wake(&mut self) {
        if !self.is_awake() {
            self.change(|_| {});
        }
    }

    pub fn is_changed(&self) -> bool {
        matches!(self.source, PlannedBody::Changed(_))
    }

    pub fn is_awake(&self) -> bool {
        self.is_changed() || self.known.is_some_and(|known| known.is_awake)
    }

    /// A box around where it will be over this many ticks, if nothing is in its way.
    pub fn swept(&self, ticks: f64) -> Bounds {
        let motion = &self.body().motion;
        if motion.is_still() {
            return self.bounds;
        }
        let travel = motion.velocity.as_dvec3() * DT * ticks;
        let turn = (f64::from(motion.spin.length()) * DT * ticks).min(1.0);
        let swept = self.bounds.union(self.bounds.moved(travel));
        swept.grown(turn * self.bounds.size().max_element() / 2.0)
    }
}

/// Finds one of a list of props that is sorted by id.
pub(super) fn position_of(props: &[PlannedProp], id: Id) -> Option<usize> {
    props.binary_search_by_key(&id, |prop| prop.id).ok()
}

pub(super) struct PropReader<'a> {
    pub level: &'a Level,
    pub mirror: &'a Mirror,
    pub jointed: BTreeSet<Id>,
    pub loads: BTreeMap<Id, Load>,
    /// The props of bridges, each with its velocity at rest.
    pub spans: BTreeMap<Id, Vec3>,
    pub recent_shapes: Vec<(Form, SharedShape)>,
    pub met_speed_limit: bool,
}

impl<'a> PropReader<'a> {
    /// The prop, unless it is disabled or has no volume.
    pub fn read(&mut self, id: Id) -> Option<PlannedProp<'a>> {
        let thing = self.level.thing(id);
        let local = self.level.local(id);
        if !self.level.is_enabled(id) || !thing.has_surface() || local.scale.min_element() <= 0.0 {
            return None;
        }
        let mut form = Form::new(thing, local.scale);
        form.is_zone = false;
        let known = self.mirror.props.get(&id).map(|prop| &**prop);
        let mut prop = PlannedProp {
            id,
            known,
            source: match known {
                Some(known) => PlannedBody::Unchanged(&known.body),
                None => PlannedBody::Changed(Box::new(self.new_body(&form))),
            },
            bounds: known.map_or(form.shape.own_bounds(), |known| known.bounds),
            is_held: false,
        };
        if prop.body().form != form {
            let shape = self.shape(&form);
            prop.change(|body| body.shape = shape);
            prop.change(|body| body.form = form);
        }
        if known.is_some_and(|known| known.needs_new_body || known.body.pressing != Vec3::ZERO) {
            prop.change(|body| body.pressing = Vec3::ZERO);
        }
        self.read_motion(&mut prop, thing);
        self.read_forces(&mut prop, thing);
        if prop.is_changed() {
            prop.bounds = prop.body().bounds();
        }
        Some(prop)
    }

    /// Rapier's pose is finer than the level's, so only a value that the game has changed is taken.
    fn read_motion(&mut self, prop: &mut PlannedProp, thing: &Thing) {
        let local = self.level.local(prop.id);
        let id = prop.id;
        let world = || self.level.pose_at(id, 1.0);
        let former = prop.body().motion;
        if prop.known.is_none() || former.position.as_vec3() != local.position {
            prop.change(|body| body.motion.position = world().position);
        }
        if prop
            .known
            .is_none_or(|known| known.degrees != local.rotation)
        {
            prop.change(|body| body.motion.rotation = world().rotation.as_quat().normalize());
        }
        if former.velocity != thing.motion.velocity || former.spin != thing.motion.spin {
            prop.change(|body| body.motion.velocity = bounded(thing.motion.velocity));
            prop.change(|body| body.motion.spin = bounded(thing.motion.spin));
            press_against_contacts(prop);
        }
        let nearly_fastest = FASTEST * (1.0 - NOTICED_SHARE);
        self.met_speed_limit |= thing.motion.velocity.length_squared() > nearly_fastest.powi(2);
    }

    fn read_forces(&self, prop: &mut PlannedProp, thing: &Thing) {
        #[expect(clippy::manual_clamp, reason = "`clamp` would let a NaN through")]
        let mass = thing.mass.max(MASSES[0]).min(MASSES[1]);
        if prop.body().mass != mass {
            prop.change(|body| body.mass = mass);
        }
        let gravity = bounded(thing.motion.gravity.unwrap_or(self.level.gravity.as_vec3()));
        if differs(prop.body().gravity, gravity) {
            prop.change(|body| body.gravity = gravity);
        }
        let is_jointed = self.jointed.contains(&prop.id);
        if prop.body().is_jointed != is_jointed {
            prop.change(|body| body.is_jointed = is_jointed);
        }
        let rest_velocity = self.spans.get(&prop.id).copied();
        if prop.body().rest_velocity != rest_velocity {
            prop.change(|body| body.rest_velocity = rest_velocity);
        }
        let load = self.loads.get(&prop.id).copied().unwrap_or_default();
        let former = prop.body().load;
        if former.mass != load.mass
            || differs(former.weight, load.weight)
            || !former.point.abs_diff_eq(load.point, NOTICED_STEP)
        {
            prop.change(|body| body.load = load);
        }
    }

    /// A body whose other values [`Self::read`] goes on to fill in.
    fn new_body(&mut self, form: &Form) -> PropBody {
        PropBody {
            region: RegionOrigin::default(),
            form: form.clone(),
            shape: self.shape(form),
            mass: 0.0,
            ballast: 0.0,
            motion: Motion::default(),
            gravity: Vec3::ZERO,
            pressing: Vec3::ZERO,
            load: Load::default(),
            is_jointed: false,
            rest_velocity: None,
            is_bullet: false,
        }
    }

    fn shape(&mut self, form: &Form) -> SharedShape {
        let mut recent = self.recent_shapes.iter().rev().take(SHARED_SHAPES);
        if let Some((_, shape)) = recent.find(|(built, _)| built == form) {
            return shape.clone();
        }
        let shape = shapes::convex(form);
        self.recent_shapes.push((form.clone(), shape.clone()));
        shape
    }
}

/// A prop that is pushed into something that it already presses on would rattle, if each push were a
/// blow at the start of a tick. So such a change of velocity is spread over the tick as a force.
fn press_against_contacts(prop: &mut PlannedProp) {
    let Some(known) = prop.known.filter(|_| !prop.is_placed()) else {
        return;
    };
    let former = known.body.motion.velocity;
    let change = prop.body().motion.velocity - former;
    let (way, speed) = change.normalize_and_length();
    let blocks = |contact: &PropContact| contact.is_pushing && contact.normal.dot(way) < -BLOCKING;
    if PUSHES.contains(&speed) && known.contacts.iter().any(blocks) {
        prop.change(|body| body.motion.velocity = former);
        prop.change(|body| body.pressing = change / DT as f32);
    }
}

fn differs(a: Vec3, b: Vec3) -> bool {
    a.distance_squared(b) > a.length_squared() * NOTICED_SHARE.powi(2)
}

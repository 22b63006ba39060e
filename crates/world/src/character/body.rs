//! All of a character that lasts from one tick to the next.

use glam::{DQuat, DVec3};
use smallvec::SmallVec;

use super::anchor::Anchor;
use super::motion::MotionHistory;
use super::settings::CharacterSettings;
use super::tolerances::ROUNDING;
use crate::level::Id;

/// A list that is nearly always short enough to be copied with no allocation.
pub(crate) type Ids = SmallVec<[Id; 2]>;

/// All that a rewind restores.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// Whether it has been put in the world yet.
    pub(super) placed: bool,
    /// Of the lower sphere.
    pub centre: DVec3,
    pub(super) radius: f64,
    /// The last `height` setting that it had room for. It moves at this height, so that it is never
    /// caught in a hollow of a roof.
    pub(super) firm_height: f64,
    /// How much taller than that it stands, on its way to a setting that it has no room for yet.
    pub(super) stretch: f64,
    pub up: DVec3,
    /// What up last turned about, until it reaches its goal.
    pub(super) tilt_axis: DVec3,
    /// How often the speed of up has been halved for turning back and forth.
    pub(super) tilt_halvings: u8,
    /// Seconds for which it may go on leaning any way that lets it out of a tight place.
    pub(super) wriggle_time: f64,
    pub forward: DVec3,
    /// What `forward` is turning toward.
    pub facing: DVec3,
    pub(super) turn_rate: f64,
    /// This tick's wished move, laid flat.
    pub wish: DVec3,
    /// Relative to the ground while standing, and to the world in the air.
    pub velocity: DVec3,
    /// The velocity of the spot underfoot, or of the one last left.
    pub(super) inherited: DVec3,
    /// What a wall takes from that, as it scrapes a rider off.
    pub(super) held_back: DVec3,
    pub ground: Option<Anchor>,
    /// The last tick's gravity, or the pull of the nearest surface.
    pub pull: DVec3,
    /// Seconds since the ground was left, while a late jump may still count.
    pub(super) air_time: Option<f64>,
    /// Seconds since a jump was asked for that has not happened yet.
    pub(super) jump_age: Option<f64>,
    pub(super) stumble: Option<Stumble>,
    /// Seconds for which it has been deep inside another character.
    pub(super) overlap_time: f64,
    /// Seconds for which it still counts as just put there, and so perhaps into a heap.
    pub(super) heap_time: f64,
    /// How long its last tick was.
    pub(super) dt: f64,
    /// The speed into the ground at the last landing.
    pub(super) impact: f64,
    /// What bouncy ground that was landed on adds to the velocity, as the next tick starts.
    pub(super) rebound: DVec3,
    /// The normal of a wall touched in the last tick.
    pub(super) wall: Option<DVec3>,
    /// Horizontal normals of the steep surfaces touched in the air.
    pub(super) cliffs: Vec<DVec3>,
    pub(super) nearby_motion: MotionHistory,
    /// The ground and the zones that it is in.
    pub occupied: Ids,
    /// The solids that it is touching.
    pub(super) touching: Ids,
    /// The other characters that it is touching.
    pub(super) touching_bodies: Ids,
    pub change: BodyChange,
    /// How many times it has been put at its spawn.
    pub spawns: u32,
    /// How many times it has been moved without travelling.
    pub warps: u32,
}

/// Where a walker last lost the ground, while it is still there and going the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stumble {
    pub from: DVec3,
    pub heading: DVec3,
    pub has_landed: bool,
}

/// All of a body that settling on the ground, or letting go of it, can change.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub centre: DVec3,
    ground: Option<Anchor>,
    velocities: [DVec3; 4],
    air_time: Option<f64>,
    step: f64,
}

/// What the last tick did that the camera follows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyChange {
    /// How up turned.
    pub tilt: DQuat,
    /// Radians that the ground turned the character about up.
    pub spin: f64,
    /// Metres gained along up by steps, and not by the slope.
    pub step: f64,
}

impl Body {
    /// What a copy holds beyond its own size.
    pub fn bytes(&self) -> usize {
        let lists = [&self.occupied, &self.touching, &self.touching_bodies];
        let spilled = lists.into_iter().filter(|list| list.spilled());
        self.nearby_motion.bytes() + spilled.map(|list| size_of_val(&list[..])).sum::<usize>()
    }

    /// Changes its size, keeping the feet where they are.
    pub(super) fn resize(&mut self, radius: f64, height: f64) {
        self.centre += self.up * (radius - self.radius);
        self.radius = radius;
        self.firm_height = height;
    }

    /// Enough to take a step back with, which costs much less than a copy.
    pub(super) fn footing(&self) -> Footing {
        Footing {
            centre: self.centre,
            ground: self.ground,
            velocities: [self.velocity, self.inherited, self.held_back, self.rebound],
            air_time: self.air_time,
            step: self.change.step,
        }
    }

    pub(super) fn return_to(&mut self, footing: Footing) {
        self.centre = footing.centre;
        self.ground = footing.ground;
        [self.velocity, self.inherited, self.held_back, self.rebound] = footing.velocities;
        self.air_time = footing.air_time;
        self.change.step = footing.step;
    }

    pub(super) fn is_on(&self, id: Id) -> bool {
        self.ground.is_some_and(|anchor| anchor.id == id)
    }

    pub fn can_jump(&self, settings: &CharacterSettings) -> bool {
        let is_in_time = |time: f64| time + self.dt <= settings.coyote_time + ROUNDING;
        self.ground.is_some() || self.air_time.is_some_and(is_in_time)
    }

    /// Lets go of the ground, keeping its velocity.
    pub(super) fn release(&mut self) {
        if self.ground.take().is_some() {
            self.velocity += self.inherited + std::mem::take(&mut self.held_back);
            self.velocity += std::mem::take(&mut self.rebound);
            self.air_time = Some(0.0);
        }
    }
}

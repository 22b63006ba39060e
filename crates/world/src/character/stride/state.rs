//! What the steps of a stride share.

use glam::DVec3;
use smallvec::SmallVec;

use crate::character::body::{Body, Ids};
use crate::character::capsule::Capsule;
use crate::character::controller::{Character, Intent};
use crate::character::events::{CharacterEvent, SensorEvent};
use crate::character::gait::Gait;
use crate::character::neighbour::Neighbour;
use crate::character::settings::CharacterSettings;
use crate::character::space::{Contacts, Space};
use crate::character::tolerances::{FASTEST, SKIN};
use crate::level::{Id, Level};
use crate::tick::DT;

/// Solids are known this far beyond all probes, so that their speed is known before they are met.
const LOOK_AROUND: f64 = 1.0;
/// However fast the character goes, it looks no more than this much farther.
const FARTHEST_LOOK_AHEAD: f64 = 4.0;

pub(in crate::character) struct Stride<'a> {
    /// The length of the tick, in seconds.
    pub(super) dt: f64,
    pub(super) may_sleep: bool,
    /// The character's settings, but with the size that it has room for.
    pub(super) settings: CharacterSettings,
    pub(super) wanted: Size,
    pub(super) intent: Intent,
    pub(super) body: &'a mut Body,
    pub(super) space: Space<'a>,
    pub(super) gravity: DVec3,
    /// Against gravity. Slopes are measured from this, while up may still be turning toward it.
    pub(super) vertical: DVec3,
    pub(super) gait: Gait,
    /// Where up should point instead of along the ground's normal.
    pub(super) lean: Option<DVec3>,
    pub(super) jumped: bool,
    /// How far its own moves have taken it in this tick.
    pub(super) travelled: DVec3,
    /// The first contact with each solid that was touched in this tick.
    pub(super) touched: Contacts,
    /// The zones that were overlapped at any time in this tick.
    pub(super) crossed: Ids,
    pub(super) events: &'a mut Vec<CharacterEvent>,
    pub(super) sensor_events: &'a mut Vec<SensorEvent>,
    pub(super) outcome: StrideEffects,
}

/// How long a stride lasts, and how much work it may take.
#[derive(Clone, Copy)]
pub(in crate::character) struct Terms {
    /// In seconds.
    pub dt: f64,
    /// The share of the limits on work.
    pub work_share: f64,
    /// Whether it is one of a crowd, and falls asleep when it stands still.
    pub may_sleep: bool,
}

impl Terms {
    /// One of the game's own ticks, for a character that has the limits to itself.
    pub const ALONE: Self = Self {
        dt: DT,
        work_share: 1.0,
        may_sleep: false,
    };
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub radius: f64,
    pub height: f64,
}

/// What a stride does to things other than its own character.
#[derive(Default)]
pub(in crate::character) struct StrideEffects {
    pub crushed: bool,
    /// A limit on work was reached, so something may have been passed through.
    pub cut_short: bool,
    /// Changes of velocity for the props that were walked into.
    pub shoves: Vec<(Id, DVec3)>,
    /// The characters that were touched, each with the normal out of it.
    pub met: SmallVec<[(Id, DVec3); 2]>,
}

impl<'a> Stride<'a> {
    pub fn new(
        level: &'a Level,
        character: &'a mut Character,
        neighbours: &'a mut [Neighbour],
        terms: Terms,
    ) -> Self {
        let gravity = character.gravity.unwrap_or(level.gravity);
        let gravity = gravity.clamp_length_max(FASTEST);

        let intent = character.intent;
        character.intent.jump = false;
        let body = &mut character.body;
        let wanted = Size {
            radius: character.settings.radius,
            height: character.settings.height,
        };
        let mut settings = character.settings;
        settings.radius = wanted.radius.min(body.radius);
        settings.height = wanted.height.min(body.firm_height);
        body.resize(settings.radius, settings.height);
        Self {
            dt: terms.dt,
            may_sleep: terms.may_sleep,
            settings,
            wanted,
            intent,
            vertical: (-gravity).normalize_or(body.up),
            gait: Gait::of(&settings),
            body,
            space: Space::new(level, neighbours, terms.work_share),
            gravity,
            lean: None,
            jumped: false,
            travelled: DVec3::ZERO,
            touched: Contacts::new(),
            crossed: Ids::new(),
            events: &mut character.events,
            sensor_events: &mut character.sensor_events,
            outcome: StrideEffects::default(),
        }
    }

    pub(super) fn capsule(&self) -> Capsule {
        self.capsule_at(self.body.centre)
    }

    pub(super) fn capsule_at(&self, centre: DVec3) -> Capsule {
        Capsule {
            low: centre,
            high: centre + self.body.up * self.settings.spine(),
            radius: self.settings.radius,
        }
    }

    /// The lower sphere's centre is this far from what it stands on.
    pub(super) fn standoff(&self) -> f64 {
        self.settings.radius + SKIN
    }

    /// Whether a surface with this normal is flat enough to be ground.
    pub(super) fn is_gentle(&self, normal: DVec3) -> bool {
        self.gait.is_gentle(normal, self.vertical)
    }

    /// Room for the probes, and for two ticks' warning of what is coming.
    pub(super) fn margin(&self) -> f64 {
        let settings = &self.settings;
        let probe = settings
            .ground_distance
            .max(settings.ground_distance_falling)
            .max(settings.ground_distance_rising);
        let look_ahead = (self.body.velocity.length() * self.dt * 2.0).min(FARTHEST_LOOK_AHEAD);
        LOOK_AROUND + probe + settings.step_height + look_ahead
    }
}

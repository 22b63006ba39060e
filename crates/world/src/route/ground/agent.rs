//! The part of a character's settings that decides where it can go.

use crate::character::Character;
use crate::character::gait::Gait;
use crate::level::{Kind, Thing};

/// The share of its radius that a body may hang out over a drop, of the share at which it would slip.
const SAFE_OVERHANG: f64 = 0.85;
const BOLD_OVERHANG: f64 = 0.99;
/// Kilograms. A character can shift a little more than this.
const HEAVIEST_PUSHED: f32 = 80.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Agent {
    pub radius: f64,
    /// The distance between the centres of the capsule's two spheres.
    pub spine: f64,
    pub gait: Gait,
    pub gravity_free: bool,
    /// Whether it takes the risks that are left for when there is no other path: it pushes light props
    /// aside, goes along rims, and boards platforms that are only just in reach for long enough.
    pub is_bold: bool,
}

impl Agent {
    pub fn new(character: &Character) -> Self {
        let settings = &character.settings;
        Self {
            radius: character.radius(),
            spine: character.spine_length(),
            gait: Gait::of(settings),
            gravity_free: settings.gravity_free,
            is_bold: false,
        }
    }

    /// The longest single step. It is under the radius, so that no wall is stepped through.
    pub fn stride(&self) -> f64 {
        self.radius * 0.75
    }

    /// The room that is kept between the feet and a drop, where there is that much.
    pub fn ledge_margin(&self) -> f64 {
        self.radius
    }

    /// The room that is kept between the body and a wall, where there is that much.
    pub fn wall_margin(&self) -> f64 {
        self.radius / 8.0
    }

    /// The sine of the steepest slope.
    fn steepest(&self) -> f64 {
        (1.0 - self.gait.gentlest * self.gait.gentlest)
            .max(0.0)
            .sqrt()
    }

    /// How far the body's middle may be past the edge of a drop.
    pub fn overhang(&self) -> f64 {
        let share = if self.is_bold {
            BOLD_OVERHANG
        } else {
            SAFE_OVERHANG
        };
        self.radius * self.steepest() * share
    }

    /// How much the steepest slope rises over a level distance.
    pub fn slope_over(&self, distance: f64) -> f64 {
        const STEEPEST_GRADE: f64 = 4.0;
        let grade = self.steepest() / self.gait.gentlest.max(f64::EPSILON);
        distance * grade.min(STEEPEST_GRADE)
    }

    /// How much the ground can rise or fall over a level distance, with one step on the way.
    pub fn rise_over(&self, distance: f64) -> f64 {
        self.gait.step_height + self.slope_over(distance)
    }

    pub fn pushes(&self, thing: &Thing) -> bool {
        self.is_bold && thing.kind == Kind::Prop && thing.mass <= HEAVIEST_PUSHED
    }
}

//! Limits on the work of one tick, so that no scene of props can stall the game.
//!
//! A step's cost grows with the bodies, with the shapes built for them, and with the pairs that may
//! touch. A prop that does not fit holds still until there is room, and the limit is reported.

use std::collections::BTreeSet;

use bevy_platform::collections::HashMap;
use glam::DVec3;

use super::props::PlannedProp;
use crate::level::Level;
use crate::level::bounds::{Bounds, build_tree};

pub(super) const MOST_PROPS: usize = 4096;
/// Beyond this many metres from the origin, a position in single precision has steps of a centimetre.
const RANGE: f64 = 1e5;
/// More props than this with their centres in a space as wide as they are thin must be deep inside
/// one another. A few of the excess move, so that the crowd thins.
const CROWD: usize = 16;
const MOST_CROWDED_PROPS: usize = 48;
/// Pairs of a prop and a body or triangle. In a tight block of 4,096 crates, each has up to 27.
pub(super) const MOST_PAIRS: usize = 150_000;
const MOST_PAIRS_EACH: usize = 30_000;
/// So few props cannot use much of that among themselves, and their pairs are not counted.
const FEW_PROPS: usize = 128;
/// For the platforms' bodies, in the units of [`super::shapes::weight`].
const MOST_WEIGHT: usize = 2_000_000;
/// The most steps that a tick is cut into, and the most that they may move of props in all.
const MOST_STEPS: usize = 128;
const MOST_PROP_STEPS: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Limit {
    Count,
    Range,
    Crowd,
    Pairs,
    Platforms,
    Speed,
    Steps,
    Sweeps,
}

impl Limit {
    /// What has happened, and what to do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Count => {
                "there are more than 4,096 props, so the newest hold still; remove or disable those that are not needed"
            }
            Self::Range => {
                "a prop reaches more than 100 km from the origin, so it holds still; keep props nearer, or remove those that fly off"
            }
            Self::Crowd => {
                "many props are inside one another, so some hold still until there is room; start them farther apart"
            }
            Self::Pairs => {
                "props are near too many other props, platforms or triangles, so some hold still; spread them out, or use a simpler mesh"
            }
            Self::Platforms => {
                "the platforms near props are too many or too detailed, so some props hold still; use fewer or simpler ones there"
            }
            Self::Speed => "a prop has reached 10 km/s, and goes no faster; give it less speed",
            Self::Steps => {
                "a platform is too fast for the props beside it, and may pass through them; slow it down, make them thicker, or call :teleport() if it is meant to jump"
            }
            Self::Sweeps => {
                "props pass too many other props or zones in one tick, so some may miss each other; spread them out, or use fewer or simpler zones"
            }
        }
    }
}

/// What is left of one tick's work, and the limits that it has reached.
pub(super) struct PhysicsBudget {
    pairs: usize,
    weight: usize,
    prop_steps: usize,
    pub reached: BTreeSet<Limit>,
}

impl Default for PhysicsBudget {
    fn default() -> Self {
        Self {
            pairs: MOST_PAIRS,
            weight: MOST_WEIGHT,
            prop_steps: MOST_PROP_STEPS,
            reached: BTreeSet::new(),
        }
    }
}

impl PhysicsBudget {
    /// One more than the pairs that the next prop may have. Counting can stop there.
    pub fn too_many_pairs(&self) -> usize {
        self.pairs.min(MOST_PAIRS_EACH) + 1
    }

    /// Says whether they fit. Those that do not are spent as well, since counting them was work.
    pub fn spend_pairs(&mut self, pairs: usize) -> bool {
        let fit = pairs < self.too_many_pairs();
        self.pairs = self.pairs.saturating_sub(pairs);
        self.allow(fit, Limit::Pairs)
    }

    pub fn spend_weight(&mut self, weight: usize) -> bool {
        let left = self.weight.checked_sub(weight);
        self.weight = left.unwrap_or(self.weight);
        self.allow(left.is_some(), Limit::Platforms)
    }

    /// As many of the extra steps wanted for this many props as there is room for.
    pub fn spend_steps(&mut self, wanted: usize, props: usize) -> usize {
        let by_pairs = self.pairs / (MOST_PAIRS - self.pairs).max(1);
        let by_props = self.prop_steps / props.max(1);
        let granted = wanted.min(MOST_STEPS - 1).min(by_pairs).min(by_props);
        self.prop_steps -= granted * props;
        self.allow(granted == wanted, Limit::Steps);
        granted
    }

    /// Passes `is_allowed` on, and notes the limit if it is false.
    pub fn allow(&mut self, is_allowed: bool, limit: Limit) -> bool {
        if !is_allowed {
            self.reached.insert(limit);
        }
        is_allowed
    }

    /// Holds the props that are too far out, or too close to too many others. The oldest come first.
    pub fn admit(&mut self, level: &Level, props: &mut [PlannedProp]) {
        let mut awake: Vec<_> = props.iter_mut().filter(|prop| prop.is_awake()).collect();
        let range = Bounds::around(DVec3::ZERO, DVec3::splat(RANGE));
        for prop in awake
            .iter_mut()
            .filter(|prop| !range.contains(&prop.bounds))
        {
            prop.is_held = true;
            // One that has fallen out of the world is nobody's mistake.
            let has_fallen = level.kill_height.is_some_and(|low| prop.bounds.max.y < low);
            self.allow(has_fallen, Limit::Range);
        }
        awake.retain(|prop| !prop.is_held);
        if awake.len() > CROWD + MOST_CROWDED_PROPS {
            self.hold_crowds(&mut awake);
            awake.retain(|prop| !prop.is_held);
        }
        if awake.len() > FEW_PROPS {
            self.hold_tangles(&mut awake);
        }
    }

    fn hold_crowds(&mut self, props: &mut [&mut PlannedProp]) {
        let mut cells = HashMap::<_, usize>::with_capacity(props.len());
        let mut crowded = 0;
        for prop in props {
            let thickness = f64::from(prop.body().shape.ccd_thickness() * 2.0);
            let class = thickness.log2().ceil();
            let cell = (prop.bounds.middle() / class.exp2()).floor().as_i64vec3();
            let sharing = cells.entry((cell, class as i32)).or_default();
            *sharing += 1;
            if *sharing > CROWD {
                crowded += 1;
                prop.is_held = !self.allow(crowded <= MOST_CROWDED_PROPS, Limit::Crowd);
            }
        }
    }

    fn hold_tangles(&mut self, props: &mut [&mut PlannedProp]) {
        let boxes: Vec<_> = props.iter().map(|prop| prop.bounds.narrow()).collect();
        let tree = build_tree(boxes.iter().copied().enumerate().collect());
        for (prop, aabb) in props.iter_mut().zip(&boxes) {
            let pairs = tree.intersect_aabb(aabb).take(self.too_many_pairs());
            prop.is_held = !self.spend_pairs(pairs.count());
        }
    }
}

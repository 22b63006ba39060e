//! Particles. Only their bursts are kept: where one is at any time follows from its burst and its number.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use teacup_world::level::looks::Particles;

pub const MOST_PARTICLES: u32 = 20_000;
/// The least that a particle has of its burst's speed, of its life and of its size.
const LEAST_SPEED: f32 = 0.35;
const LEAST_LIFE: f32 = 0.6;
const LEAST_SIZE: f32 = 0.55;
/// The share of its life after which a particle fades.
const FADES_FROM: f32 = 0.6;

/// Particles that set off together.
#[derive(Clone)]
pub struct Burst {
    pub style: Arc<Particles>,
    pub count: u32,
    /// The world's time at which the first sets off.
    pub start: f64,
    /// Seconds over which the rest follow.
    pub lasts: f32,
    /// Where the first and the last set off.
    pub from: DVec3,
    pub to: DVec3,
    /// Turns the style's direction.
    pub rotation: Quat,
}

pub struct Particle {
    pub position: Vec3,
    /// Metres across.
    pub size: f32,
    pub opacity: f32,
    /// From 0 to 1, and the same for all its life.
    pub variety: f32,
}

/// The bursts that have particles in the air, the oldest first. Each has the number of its first particle.
#[derive(Clone, Default)]
pub struct Bursts {
    all: VecDeque<(u32, Burst)>,
    count: u32,
    next_number: u32,
}

impl Bursts {
    /// The oldest give way to it, if there is no room.
    pub fn add(&mut self, mut burst: Burst) {
        burst.count = burst.count.min(MOST_PARTICLES);
        if burst.count == 0 {
            return;
        }
        while self.count + burst.count > MOST_PARTICLES
            && let Some((_, oldest)) = self.all.front_mut()
        {
            let lost = oldest.count.min(self.count + burst.count - MOST_PARTICLES);
            oldest.count -= lost;
            self.count -= lost;
            if oldest.count == 0 {
                self.all.pop_front();
            }
        }
        let first = self.next_number;
        self.next_number = first.wrapping_add(burst.count);
        self.count += burst.count;
        self.all.push_back((first, burst));
    }

    pub fn drop_spent(&mut self, time: f64) {
        let end = |burst: &Burst| burst.start + f64::from(burst.lasts + burst.style.life);
        self.all.retain(|(_, burst)| time < end(burst));
        self.count = self.all.iter().map(|(_, burst)| burst.count).sum();
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn bytes(&self) -> usize {
        self.all.len() * size_of::<(u32, Burst)>()
    }

    pub fn styles(&self) -> impl Iterator<Item = &Particles> {
        self.all.iter().map(|(_, burst)| &*burst.style)
    }

    /// Each burst's style, with its particles as they are at a time.
    pub fn at(
        &self,
        time: f64,
    ) -> impl Iterator<Item = (&Particles, impl Iterator<Item = Particle>)> {
        let bursts = self.all.iter();
        bursts.map(move |(first, burst)| (&*burst.style, burst.at(time, *first)))
    }
}

impl Burst {
    fn at(&self, time: f64, first: u32) -> impl Iterator<Item = Particle> {
        let style = &*self.style;
        let forward = self.rotation * style.direction.normalize_or(Vec3::Y);
        let (right, up) = forward.any_orthonormal_pair();
        let least_cosine = style.spread.to_radians().cos();
        let (from, to) = (self.from.as_vec3(), self.to.as_vec3());
        let elapsed = (time - self.start) as f32;
        (0..self.count).filter_map(move |index| {
            let [turn, tilt, speed, life, variety, delay] = dice(first.wrapping_add(index));
            let age = elapsed - delay * self.lasts;
            let spent = age / (style.life * between(LEAST_LIFE, life));
            if !(0.0..1.0).contains(&spent) {
                return None;
            }
            // An even cosine spreads them evenly over the cone.
            let cosine = between(least_cosine, tilt);
            let (across, along) = (turn * TAU).sin_cos();
            let aside = (right * along + up * across) * (1.0 - cosine * cosine).max(0.0).sqrt();
            let velocity = (forward * cosine + aside) * style.speed * between(LEAST_SPEED, speed);
            Some(Particle {
                position: from.lerp(to, delay) + (velocity + style.gravity * age / 2.0) * age,
                size: style.size * between(LEAST_SIZE, variety) * (1.0 - spent * spent / 2.0),
                opacity: ((1.0 - spent) / (1.0 - FADES_FROM)).min(1.0),
                variety,
            })
        })
    }
}

/// A share of the way from `least` to 1.
fn between(least: f32, share: f32) -> f32 {
    least + (1.0 - least) * share
}

/// Six numbers from 0 to 1 that depend on a particle's number alone.
fn dice(number: u32) -> [f32; 6] {
    const BITS: usize = 10;
    const STEPS: u64 = 1 << BITS;
    let bits = fastrand::Rng::with_seed(number.into()).u64(..);
    std::array::from_fn(|die| ((bits >> (die * BITS)) % STEPS) as f32 / STEPS as f32)
}

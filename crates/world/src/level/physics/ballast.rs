//! Letting a light prop bear a heavy one.
//!
//! Rapier's contacts are springs that suit the lighter of two bodies, and its solver passes a load
//! through a far lighter body only slowly. So a prop is given extra inertia, but no extra weight,
//! for as long as it is pinned under a far heavier one.

use std::collections::BinaryHeap;

use glam::Vec3;

use super::props::{PlannedProp, position_of};
use crate::level::Id;

/// A prop bears this many times its mass, and sinks about a centimetre under that.
const BEARABLE: f32 = 20.0;

/// `props` is sorted by id.
pub(super) fn add(props: &mut [PlannedProp]) {
    if !props.iter().any(PlannedProp::is_awake) {
        return;
    }
    let burdens = burdens(props);
    for (prop, burden) in props.iter_mut().zip(burdens) {
        let mass = prop.body().mass;
        let ballast = (burden / BEARABLE - mass).max(0.0);
        if prop.body().ballast != ballast {
            prop.change(|body| body.ballast = ballast);
        }
        // The game works out a push from the prop's own mass, and must not move the ballast for nothing.
        if let Some(known) = prop.known.filter(|_| ballast > 0.0 && prop.is_changed()) {
            let (former, share) = (known.body.motion, mass / (mass + ballast));
            prop.change(|body| {
                body.motion.velocity = former.velocity.lerp(body.motion.velocity, share);
                body.motion.spin = former.spin.lerp(body.motion.spin, share);
            });
        }
    }
}

/// For each prop, the greatest share of one prop's mass that comes down through it, in kilograms.
/// One that is too small to matter may be given as zero.
fn burdens(props: &[PlannedProp]) -> Vec<f32> {
    let masses = || props.iter().map(|prop| prop.body().mass);
    let harmless = masses().fold(f32::MAX, f32::min) * BEARABLE;
    let mut burdens = vec![0.0_f32; props.len()];
    // The heaviest go first, so that each prop is passed once. Positive floats sort as their bits do.
    let heavy = masses().zip(0..).filter(|(mass, _)| *mass > harmless);
    let mut waiting: BinaryHeap<_> = heavy.map(|(mass, at)| (mass.to_bits(), at)).collect();
    while let Some((bits, at)) = waiting.pop() {
        let share = f32::from_bits(bits) / bearers(&props[at]).count() as f32;
        for below in bearers(&props[at]).filter_map(|id| position_of(props, id)) {
            let prop = &props[below];
            let is_pinned = || prop.body().is_jointed || bearers(prop).next().is_some();
            if share > burdens[below].max(harmless).max(prop.body().mass) && is_pinned() {
                burdens[below] = share;
                waiting.push((share.to_bits(), below));
            }
        }
    }
    burdens
}

/// The platforms and props that a prop rests on.
fn bearers<'a>(prop: &'a PlannedProp) -> impl Iterator<Item = Id> + 'a {
    let body = prop.body();
    let known = prop
        .known
        .filter(|_| body.gravity != Vec3::ZERO && !prop.is_placed());
    let contacts = known.into_iter().flat_map(|known| &known.contacts);
    contacts
        .filter(|one| body.rests_on(one.normal))
        .map(|one| one.other)
}

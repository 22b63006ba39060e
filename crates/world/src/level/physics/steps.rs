//! Cutting a tick into steps so short that no fast platform can pass through a prop.

use glam::Vec3;

use super::nearby::NearPlatforms;
use super::props::PlannedProp;
use super::shapes;
use crate::level::bounds::Bounds;
use crate::tick::DT;

/// A prop's path is this many ticks of its motion, in case a bounce speeds it up.
pub(super) const TICKS_AHEAD: f64 = 2.0;

/// How many steps beyond the first the fast platforms need. It widens the reach of each prop that
/// one of them may bat, and makes bullets of the other fast props.
///
/// Rapier sweeps a bullet against bodies as if they stood still, which is wrong beside a fast one.
pub(super) fn count_extra_steps(
    nearby: &NearPlatforms,
    props: &mut [PlannedProp],
    reaches: &mut [Bounds],
) -> usize {
    let travel = |velocity: Vec3| velocity.length() * DT as f32;
    let safe_travel = |prop: &PlannedProp| shapes::safe_travel(&prop.body().shape);
    let mut extra_steps = 0;
    let mut fastest_beside = vec![0.0_f32; props.len()];
    for (_, platform) in nearby.solids().filter(|(_, one)| !one.motion.is_still()) {
        for &at in &platform.boxes {
            let prop = &props[at];
            let surface = platform.motion.velocity_at(prop.bounds.middle());
            if travel(surface) > safe_travel(prop) {
                let closing = travel(surface - prop.body().motion.velocity);
                extra_steps = extra_steps.max((closing / safe_travel(prop)) as usize);
                fastest_beside[at] = fastest_beside[at].max(travel(surface));
            }
        }
    }
    for ((prop, reach), beside) in props.iter_mut().zip(reaches).zip(fastest_beside) {
        if beside > 0.0 {
            *reach = reach.grown(f64::from(beside) * TICKS_AHEAD);
            // Rapier would wake a sleeping prop one step after it is struck, which is too late.
            prop.wake();
        }
        let is_bullet = prop.is_awake()
            && beside == 0.0
            && travel(prop.body().motion.velocity) > safe_travel(prop);
        if prop.body().is_bullet != is_bullet {
            prop.change(|body| body.is_bullet = is_bullet);
        }
    }
    extra_steps
}

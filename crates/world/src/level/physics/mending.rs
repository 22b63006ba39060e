//! Making joints whole at once when the game has moved their ends apart.
//!
//! Rapier draws a rope or a slider back at walking pace, and snaps a chain back with a jerk. So the
//! props are put where their joints allow, each following the one that is nearer to what holds them.
//! A joint that has stretched by itself, as a snagged rope does, is left to Rapier.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{DVec3, Vec3};

use super::form::Motion;
use super::joints::Link;
use super::mirror::Mirror;
use super::props::{PlannedProp, position_of};
use super::regions::Groups;
use crate::level::joint::Freedom;
use crate::level::{Id, Level};
use crate::tick::DT;

/// Ends that are moved this many metres too far apart are mended. Rapier closes less in five ticks.
const BREAK: f64 = 0.25;
/// A joint that is stretched by less than this many metres is whole.
const WHOLE: f64 = 1e-3;
/// One pass mends a chain. A prop that hangs from two places needs a few.
const PASSES: usize = 32;

/// The metres by which joints were stretched when the last tick ended, where that was by much.
#[derive(Clone, Default)]
pub(super) struct Strains(BTreeMap<Id, f64>);

/// A joint, with the places of its props in the list.
struct Tie<'a> {
    link: &'a Link<'a>,
    a: usize,
    b: Option<usize>,
}

impl Tie<'_> {
    fn strain(&self, level: &Level, props: &[PlannedProp]) -> DVec3 {
        let b = self.b.map(|b| props[b].body());
        strain(self.link, self.link.ends(level, props[self.a].body(), b))
    }
}

impl Strains {
    /// `mirror` has the props as they end the tick.
    pub fn measure(&mut self, level: &Level, links: &[Link], mirror: &Mirror) {
        let measure = |link: &Link| {
            let body = |id| Some(&mirror.props.get(&id)?.body);
            let b = link.joint.b.and_then(body);
            let [near, mut far] = link.ends(level, body(link.joint.a)?, b);
            if b.is_none() {
                far.position += far.velocity.as_dvec3() * DT;
            }
            let metres = strain(link, [near, far]).length();
            (metres > BREAK / 10.0).then_some((link.id, metres))
        };
        self.0 = links.iter().filter_map(measure).collect();
    }

    /// `props` is sorted by id.
    pub fn mend(&self, level: &Level, links: &[Link], props: &mut [PlannedProp]) {
        let ties = links.iter().filter_map(|link| {
            let a = position_of(props, link.joint.a)?;
            let b = link.joint.b.and_then(|b| position_of(props, b));
            Some(Tie { link, a, b })
        });
        let mut ties: Vec<_> = ties.collect();
        let is_broken = |tie: &&Tie| {
            let former = self.0.get(&tie.link.id).unwrap_or(&0.0);
            tie.strain(level, props).length() > former + BREAK
        };
        let broken: Vec<_> = ties.iter().filter(is_broken).map(|tie| tie.a).collect();
        if broken.is_empty() {
            return;
        }

        let mut groups = Groups::of(props.len());
        for tie in &ties {
            groups.merge(tie.a, tie.b.unwrap_or(tie.a));
        }
        let broken: BTreeSet<_> = broken.into_iter().map(|at| groups.root(at)).collect();
        ties.retain(|tie| broken.contains(&groups.root(tie.a)));
        let order = outward_order(&ties, props);
        for _ in 0..PASSES {
            if ties
                .iter()
                .all(|tie| tie.strain(level, props).length() < WHOLE)
            {
                return;
            }
            for &(tie, follower) in &order {
                let strain = tie.strain(level, props);
                props[follower].shift(if follower == tie.a { -strain } else { strain });
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * size_of::<(Id, f64)>()
    }
}

/// How far a joint's near end is from the nearest place that the joint allows.
fn strain(link: &Link, [near, far]: [Motion; 2]) -> DVec3 {
    let offset = near.position - far.position;
    let allowed = match link.joint.freedom {
        Freedom::Rope(length) => offset.clamp_length_max(length.into()),
        Freedom::Slider(limits) => {
            let axis = (far.rotation * Vec3::X).as_dvec3().normalize();
            let [low, high] = limits.unwrap_or([f32::MIN, f32::MAX]);
            axis * offset.dot(axis).max(low.into()).min(high.into())
        }
        Freedom::Fixed | Freedom::Ball | Freedom::Hinge(_) => DVec3::ZERO,
    };
    offset - allowed
}

/// Each joint with the prop that follows its other end, outward from the platforms and the world.
/// Props that are held to neither follow the one that the game has moved.
fn outward_order<'a>(ties: &'a [Tie<'a>], props: &[PlannedProp]) -> Vec<(&'a Tie<'a>, usize)> {
    let mut unvisited = BTreeMap::<usize, Vec<(&Tie, usize)>>::new();
    let mut order = Vec::new();
    for tie in ties {
        match tie.b {
            Some(b) => {
                unvisited.entry(tie.a).or_default().push((tie, b));
                unvisited.entry(b).or_default().push((tie, tie.a));
            }
            None => order.push((tie, tie.a)),
        }
    }
    let mut spare_leaders: Vec<_> = unvisited.keys().copied().collect();
    spare_leaders.sort_by_key(|&at| props[at].is_placed());
    let mut leaders: VecDeque<_> = order.iter().map(|&(_, follower)| follower).collect();
    while let Some(leader) = leaders.pop_front().or_else(|| spare_leaders.pop()) {
        for (tie, follower) in unvisited.remove(&leader).unwrap_or_default() {
            if unvisited.contains_key(&follower) {
                order.push((tie, follower));
                leaders.push_back(follower);
            }
        }
    }
    order
}

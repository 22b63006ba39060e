//! Which things Rapier is given in a tick: the props, and the platforms within reach.
//!
//! A step's cost grows with the bodies, with the triangles copied for them, and with the pairs that
//! touch. Each is bounded here, by holding the newest props still.

use std::collections::BTreeMap;

use bevy::math::DVec3;
use bevy::platform::collections::HashMap;

use super::bounds::{Bounds, build_tree};
use super::effort::{self, Effort};
use super::solid::Solid;
use super::{Id, Kind, Level, Shape, collider};
use crate::tick::DT;

/// Rapier works in `f32`, so things farther out or larger than this are left out of it.
pub(super) const RANGE: f64 = 1e5;
const MOST_PROPS: usize = 4096;
/// More props than this in a space the size of one are a crowd. A few of the excess move, so that it thins.
const CROWD: usize = 16;
const MOST_CROWDED_PROPS: usize = 48;
const MOST_PLATFORMS_NEAR: usize = 48;
/// Each body holds its own copy of its shape.
const MOST_TRIANGLES: usize = 2_000_000;
/// Pairs of a prop and a body or triangle. In a tight block of 4,096 crates, each has up to 27.
const MOST_PAIRS: usize = 150_000;
const MOST_PAIRS_EACH: usize = 30_000;

#[derive(Default)]
struct Chosen<'a> {
    solids: BTreeMap<Id, Solid<'a>>,
    triangles: usize,
}

impl<'a> Chosen<'a> {
    /// Takes all of these, or none if they do not fit.
    fn admit(&mut self, solids: &[Solid<'a>]) {
        let weight = |solid: &Solid| {
            collider::weight(
                &solid.thing.shape,
                solid.stretch().as_vec3(),
                solid.thing.kind == Kind::Prop,
            )
        };
        let more: usize = solids
            .iter()
            .filter(|solid| !self.solids.contains_key(&solid.id))
            .map(weight)
            .sum();
        if self.triangles + more <= MOST_TRIANGLES {
            self.triangles += more;
            self.solids
                .extend(solids.iter().map(|&solid| (solid.id, solid)));
        }
    }
}

impl Level {
    /// The props to simulate, and the platforms that they, the `player` or `others` can reach this tick.
    pub(super) fn within_reach(
        &self,
        player: Bounds,
        others: impl Iterator<Item = Bounds>,
    ) -> BTreeMap<Id, Solid<'_>> {
        let near = |region: Bounds| {
            let mut found = self.near_where(region, MOST_PLATFORMS_NEAR, |thing| {
                thing.solid && thing.kind == Kind::Platform
            });
            found.retain(|solid| self.is_in_range(solid));
            found
        };
        let mut chosen = Chosen::default();
        others.for_each(|region| chosen.admit(&near(region)));
        for prop in self.uncrowded_props() {
            let reach = 0.5 + f64::from(prop.thing.motion.velocity.length()) * DT * 2.0;
            chosen.admit(
                &[
                    near(self.bounds_at(prop.id, &prop.pose).grown(reach)),
                    vec![prop],
                ]
                .concat(),
            );
        }
        // A mesh that changes scale is rebuilt whole, which only a body near it is worth.
        let is_cheap = |solid: &Solid| {
            !matches!(solid.thing.shape, Shape::Mesh(_)) || !self.is_rescaling(solid.id)
        };
        near(player)
            .into_iter()
            .filter(is_cheap)
            .for_each(|solid| chosen.admit(&[solid]));
        self.thin_out(&mut chosen.solids);
        chosen.solids
    }

    fn is_in_range(&self, solid: &Solid) -> bool {
        Bounds::around(DVec3::ZERO, DVec3::splat(RANGE))
            .contains(&self.bounds_at(solid.id, &solid.pose))
    }

    fn step_bounds(&self, solid: &Solid) -> Bounds {
        let (now, travel) = (
            self.bounds_at(solid.id, &solid.pose),
            solid.thing.motion.velocity.as_dvec3() * DT,
        );
        now.union(Bounds {
            min: now.min + travel,
            max: now.max + travel,
        })
    }

    fn uncrowded_props(&self) -> Vec<Solid<'_>> {
        let (mut cells, mut crowded) = (HashMap::<_, usize>::new(), 0);
        let has_room = |prop: &Solid| {
            let class = f64::from(prop.thing.size.max_element()).log2().ceil();
            let sharing = cells
                .entry((
                    (prop.pose.position / class.exp2()).floor().as_i64vec3(),
                    class as i32,
                ))
                .or_default();
            *sharing += 1;
            crowded += usize::from(*sharing > CROWD);
            *sharing <= CROWD || crowded <= MOST_CROWDED_PROPS
        };
        let props = self
            .props()
            .take(MOST_PROPS)
            .filter_map(|id| self.solid(id));
        props
            .filter(|prop| self.is_in_range(prop))
            .filter(has_room)
            .collect()
    }

    /// Takes out the props whose pairs do not fit in a step.
    fn thin_out(&self, chosen: &mut BTreeMap<Id, Solid>) {
        if self.props().next().is_none() {
            return;
        }
        let bodies: Vec<_> = chosen.values().copied().collect();
        let tree = build_tree(
            bodies
                .iter()
                .map(|body| self.bounds_at(body.id, &body.pose).narrow())
                .enumerate()
                .collect(),
        );
        let (effort, mut left) = (Effort::of(effort::PHASE), MOST_PAIRS);
        for prop in bodies.iter().filter(|body| body.thing.kind == Kind::Prop) {
            let (bounds, most) = (self.step_bounds(prop), left.min(MOST_PAIRS_EACH));
            let (middle, radius, aabb) = (
                bounds.min.midpoint(bounds.max),
                bounds.min.distance(bounds.max) / 2.0,
                bounds.narrow(),
            );
            let mut pairs = 0;
            for other in tree.intersect_aabb(&aabb).map(|at| &bodies[at as usize]) {
                pairs += 1 + if other.thing.kind == Kind::Prop {
                    0
                } else {
                    other.count_triangles(middle, radius, most - pairs)
                };
                if pairs >= most {
                    break;
                }
            }
            left = left.saturating_sub(pairs);
            if pairs >= most || effort.is_spent() {
                chosen.remove(&prop.id);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bevy::math::Vec3;

    use super::*;
    use crate::level::{LocalPose, Thing, TriangleMesh};

    /// 40,000 triangles that all cross one small space.
    fn tangle() -> Shape {
        let vertices = (0..120_000)
            .map(|i| i as f32)
            .map(|i| Vec3::new(i.sin(), (i * 1.3).cos(), (i * 0.7).sin()))
            .collect();
        Shape::Mesh(Arc::new(
            TriangleMesh::new(
                vertices,
                (0..40_000).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
            )
            .unwrap(),
        ))
    }

    fn add(level: &mut Level, kind: Kind, shape: &Shape, size: f32, position: Vec3) -> Id {
        level.add(
            Thing {
                kind,
                ..Thing::new(shape.clone(), Vec3::splat(size))
            },
            LocalPose {
                position,
                ..Default::default()
            },
            None,
        )
    }

    fn simulated(level: &mut Level, kind: Kind) -> Vec<Id> {
        level.cut();
        let chosen = level.within_reach(
            Bounds::around(DVec3::splat(-99.0), DVec3::ONE),
            std::iter::empty(),
        );
        chosen
            .into_values()
            .filter(|solid| solid.thing.kind == kind)
            .map(|solid| solid.id)
            .collect()
    }

    #[test]
    fn a_tight_block_of_falling_props_is_all_simulated() {
        for size in [0.25, 1.0] {
            let mut level = Level::default();
            for i in 0..MOST_PROPS {
                let cell = Vec3::from([i % 16, i / 16 % 16, i / 256].map(|steps| steps as f32));
                let id = add(&mut level, Kind::Prop, &Shape::Box, size, cell * size);
                level.motion_mut(id).velocity = Vec3::NEG_Y * 10.0;
            }
            assert_eq!(simulated(&mut level, Kind::Prop).len(), MOST_PROPS);
        }
    }

    #[test]
    fn copies_of_a_mesh_are_bounded_and_a_prop_that_would_fall_through_holds_still() {
        let (mut level, mesh) = (Level::default(), tangle());
        for place in (0..200).map(|i| Vec3::X * i as f32 * 20.0) {
            add(&mut level, Kind::Platform, &mesh, 2.0, place);
            add(
                &mut level,
                Kind::Prop,
                &Shape::Box,
                0.1,
                place + Vec3::Y * 1.3,
            );
        }
        let fitting = MOST_TRIANGLES / 40_200;
        assert_eq!(
            [Kind::Platform, Kind::Prop].map(|kind| simulated(&mut level, kind).len()),
            [fitting; 2]
        );
    }

    #[test]
    fn a_prop_among_too_many_triangles_holds_still_alone() {
        let mut level = Level::default();
        add(&mut level, Kind::Platform, &tangle(), 2.0, Vec3::ZERO);
        let [_, free] =
            [0.0, 9.0].map(|x| add(&mut level, Kind::Prop, &Shape::Box, 2.0, Vec3::X * x));
        assert_eq!(simulated(&mut level, Kind::Prop), [free]);
    }

    #[test]
    fn a_cast_through_a_heap_of_meshes_stops_at_its_own_effort() {
        let (mut level, mesh) = (Level::default(), tangle());
        (0..2000).for_each(|_| _ = add(&mut level, Kind::Platform, &mesh, 2.0, Vec3::ZERO));
        level.cut();
        let around = Effort::of(effort::QUERY * 3);
        for is_half_spent in [false, true] {
            assert!(
                level
                    .cast(DVec3::NEG_X * 9.0, DVec3::X * 9.0, 0.1, true, |_| true)
                    .is_some()
            );
            assert_eq!(
                (around.is_half_spent(), around.is_spent()),
                (is_half_spent, false)
            );
        }
    }
}

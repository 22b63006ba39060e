use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::level::effort::{CutShort, in_full};
use crate::level::pose::LocalPose;
use crate::level::shape::{Shape, TriangleMesh};

/// Copies, all in one place, of a mesh whose triangles all cross one small space.
fn heap(copies: usize, triangles: u32) -> Level {
    let vertex = |at: u32| (Vec3::new(1.0, 1.3, 0.7) * at as f32).map(f32::sin);
    let vertices = (0..triangles * 3).map(vertex).collect();
    let triangles = (0..triangles).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    let mesh = Arc::new(TriangleMesh::new(vertices, triangles.collect()).unwrap());
    let mut level = Level::default();
    for _ in 0..copies {
        let thing = Thing::new(Shape::Mesh(mesh.clone()), Vec3::splat(2.0));
        level.add(thing, LocalPose::default(), None);
    }
    level.cut();
    level
}

fn hits(level: &Level) -> bool {
    level
        .cast(DVec3::NEG_X * 9.0, DVec3::X * 9.0, 0.1, true, |_| true)
        .is_some()
}

#[test]
fn a_query_says_whether_it_was_cut_short() {
    let small = heap(3, 100);
    assert_eq!(in_full(|| hits(&small)), Ok(true));
    assert_eq!(in_full(|| small.overlap(DVec3::ZERO, 1.0).len()), Ok(3));
    for large in [
        heap(1, 100_000),
        heap(MOST_EXAMINED + 1, 1),
        heap(2000, 1000),
    ] {
        assert_eq!(in_full(|| hits(&large)), Err(CutShort));
    }
    assert_eq!(in_full(|| hits(&small)), Ok(true));
}

#[test]
fn a_cast_through_a_heap_of_meshes_stops_at_its_own_effort() {
    let level = heap(2000, 40_000);
    let around = Effort::of(effort::QUERY * 3);
    for is_half_spent in [false, true] {
        assert!(hits(&level));
        assert_eq!(around.is_half_spent(), is_half_spent);
        assert!(!around.is_spent());
    }
}

use super::*;

/// The most that any vertex sticks out of the hull, over many directions.
fn worst_gap(vertices: &[Vec3], rng: &mut fastrand::Rng) -> f32 {
    let count = vertices.len() as u32 / 3;
    let triangles: Vec<_> = (0..count).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let hull = Hull::new(vertices, &triangles);
    assert!(hull.points.len() <= MOST_POINTS);
    let gap = |_| {
        let way = direction(rng);
        let reach = |points| outermost(points, way).unwrap().dot(way);
        reach(vertices) - reach(&hull.points)
    };
    (0..300).map(gap).fold(0.0, f32::max)
}

fn direction(rng: &mut fastrand::Rng) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize()
}

#[test]
fn the_hull_of_a_rough_or_flat_mesh_misses_no_corner() {
    let mut rng = fastrand::Rng::with_seed(3);
    for squash in [
        Vec3::ONE,
        Vec3::new(1.0, 0.0, 1.0),
        Vec3::new(1.0, 0.1, 0.4),
    ] {
        let rough = |_| direction(&mut rng) * (0.5 + rng.f32() / 2.0) * squash;
        let vertices: Vec<_> = (0..900).map(rough).collect();
        let gap = worst_gap(&vertices, &mut rng);
        assert!(gap < 1e-3, "{gap} with {squash}");
    }
}

#[test]
fn the_hull_of_a_dense_ball_is_thinned_evenly() {
    let mut rng = fastrand::Rng::with_seed(4);
    let vertices: Vec<_> = (0..30_000).map(|_| direction(&mut rng) / 2.0).collect();
    let gap = worst_gap(&vertices, &mut rng);
    assert!(gap < 0.005, "{gap}");
}

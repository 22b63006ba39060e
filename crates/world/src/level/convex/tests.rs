use super::*;

#[test]
fn the_nearest_point_is_on_the_surface_and_none_is_nearer() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random =
        |span: f64| DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5) * span;
    for _ in 0..2000 {
        let half = random(8.0).abs() + 0.05;
        let triangle = Triangle::new(random(8.0), random(8.0), random(8.0));
        for piece in [
            Piece::Box(half),
            Piece::Cylinder(half),
            Piece::Ellipsoid(half),
            Piece::Wedge(half),
            Piece::Triangle(triangle),
        ] {
            let surface = |point: DVec3| {
                let nearest = piece.nearest(point);
                point - nearest.normal * nearest.distance
            };
            let point = random(12.0);
            let other = surface(random(12.0));
            assert!(
                piece.nearest(surface(point)).distance.abs() < 1e-6,
                "{piece:?} from {point}"
            );
            assert!(
                piece.nearest(point).distance.abs() <= point.distance(other) + 1e-6,
                "{piece:?} from {point}"
            );

            // No early end of the search loses a segment that comes within reach.
            let end = random(12.0);
            let samples = (0..=50).map(|step| {
                piece
                    .nearest(point.lerp(end, f64::from(step) / 50.0))
                    .distance
            });
            let reach = samples.fold(f64::MAX, f64::min).max(0.0) + 0.003;
            assert!(
                piece.nearest_to_segment(point, end, reach).is_some(),
                "{piece:?} from {point} to {end}"
            );
        }
    }
}

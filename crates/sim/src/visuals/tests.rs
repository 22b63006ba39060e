use std::sync::Arc;

use bevy_color::Srgba;
use glam::{DVec3, Quat, Vec3};
use teacup_world::level::looks::Particles;

use super::{Burst, Bursts, MOST_PARTICLES, Shakes, Shot};

fn burst(count: u32, start: f64, spread: f32) -> Burst {
    let style = Particles {
        count: count as f32,
        color: Srgba::WHITE,
        size: 0.2,
        speed: 4.0,
        direction: Vec3::X,
        spread,
        gravity: Vec3::ZERO,
        life: 1.0,
        glow: 0.0,
        image: None,
    };
    Burst {
        style: Arc::new(style),
        count,
        start,
        lasts: 0.0,
        from: DVec3::ZERO,
        to: DVec3::ZERO,
        rotation: Quat::IDENTITY,
    }
}

fn positions(bursts: &Bursts, time: f64) -> Vec<Vec3> {
    let particles = bursts.at(time).flat_map(|(_, particles)| particles);
    particles.map(|particle| particle.position).collect()
}

#[test]
fn particles_fill_their_cone_and_stay_within_it() {
    for spread in [5.0, 40.0, 90.0, 180.0] {
        let mut bursts = Bursts::default();
        bursts.add(burst(2000, 1.0, spread));
        assert!(positions(&bursts, 0.9).is_empty() && positions(&bursts, 2.0).is_empty());
        let flying = positions(&bursts, 1.5);
        assert_eq!(flying.len(), 2000);
        assert!(flying.iter().all(|at| at.length() <= 2.001));
        let angles = flying
            .iter()
            .map(|at| at.angle_between(Vec3::X).to_degrees());
        let widest = angles.fold(0.0, f32::max);
        assert!((0.9 * spread..spread + 0.1).contains(&widest), "{widest}");
    }
}

#[test]
fn the_oldest_particles_give_way() {
    let mut bursts = Bursts::default();
    for (count, start) in [(15_000, 0.0), (4000, 0.1), (3000, 0.2)] {
        bursts.add(burst(count, start, 30.0));
    }
    let counts: Vec<_> = bursts.at(0.3).map(|(_, all)| all.count()).collect();
    assert_eq!(counts, [13_000, 4000, 3000]);
    assert_eq!(bursts.count(), MOST_PARTICLES);
    bursts.drop_spent(1.15);
    assert_eq!(bursts.count(), 3000);
}

#[test]
fn a_shake_keeps_within_its_size_and_ends() {
    let mut shakes = Shakes::default();
    shakes.add(0.3, 0.5, 1.0);
    shakes.add(9.0, 0.0, 1.0);
    let reach = |step| {
        shakes
            .offset(1.0 + f64::from(step) / 200.0)
            .abs()
            .max_element()
    };
    assert!((0.15..=0.3).contains(&(0..100).map(reach).fold(0.0, f64::max)));
    assert_eq!(reach(101), 0.0);
}

#[test]
fn a_shot_looks_at_its_target_even_along_its_up() {
    for eye in [DVec3::new(3.0, 4.0, 5.0), DVec3::Y, DVec3::NEG_Y, DVec3::X] {
        for up in [DVec3::Y, DVec3::X, DVec3::ZERO] {
            let back = Shot::looking(eye, DVec3::ZERO, up).orientation * DVec3::Z;
            assert!(back.abs_diff_eq(eye.normalize(), 1e-9), "{eye} {up}");
        }
    }
}

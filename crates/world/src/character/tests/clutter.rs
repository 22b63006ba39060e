//! Seeded scenes of tilted solids, and random play in them.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{DVec3, Vec3, vec3};

use super::stage::{Stage, at, block, mesh, pose, prop};
use crate::character::Character;
use crate::level::{LocalPose, Shape, Thing};

/// Solids lie within this distance of the middle, and a walker that strays farther turns back.
const SPREAD: f32 = 4.5;

/// What a seed's scene has in it. Every 32 seeds in a row have each mixture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mixture {
    pub is_moving: bool,
    pub is_gravity_free: bool,
    pub has_props: bool,
    pub has_crowd: bool,
}

impl Mixture {
    pub const JAM: Self = Self {
        is_moving: true,
        is_gravity_free: false,
        has_props: false,
        has_crowd: true,
    };

    pub fn of(seed: u64) -> Self {
        Self {
            is_moving: seed % 2 == 1,
            is_gravity_free: seed / 2 % 2 == 1,
            has_props: seed / 4 % 8 == 7,
            has_crowd: seed / 4 % 8 >= 6,
        }
    }

    /// Whether nothing but the characters can move.
    pub fn is_still(self) -> bool {
        !self.is_moving && !self.has_props
    }
}

pub(super) struct Dice(pub Rng);

impl Dice {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + self.0.f32() * (high - low)
    }

    /// Each part is within that of `most`, to either side of zero.
    fn within(&mut self, most: Vec3) -> Vec3 {
        Vec3::from_array(most.to_array().map(|most| self.between(-most, most)))
    }

    fn size(&mut self) -> Vec3 {
        let thickest = if self.0.bool() { 0.5 } else { 4.0 };
        vec3(
            self.between(1.0, 6.0),
            self.between(0.1, thickest),
            self.between(1.0, 6.0),
        )
    }

    fn solid(&mut self) -> Thing {
        let size = self.size();
        let waves = self.within(Vec3::splat(9.0));
        match self.0.usize(..8) {
            0 | 1 => block(size),
            2 => Thing::new(Shape::Cylinder, size),
            3 => Thing::new(Shape::Sphere, size),
            4 => Thing::new(Shape::Wedge, size),
            5 => sheet([2, 1], |u, v| vec3(u, u.abs(), v) * size),
            6 => sheet([5, 1], |u, v| {
                vec3((u * PI).sin() / 2.0, (u * PI).cos() / 2.0, v) * size.with_y(3.0)
            }),
            _ => sheet([5, 5], |u, v| {
                let height = (u * waves.x + waves.y).sin() * (v * waves.z).cos() / 2.0;
                vec3(u * size.x, height, v * size.z)
            }),
        }
    }

    fn place(&mut self) -> LocalPose {
        let position = self.within(vec3(SPREAD, 1.5, SPREAD)) + Vec3::Y * 1.5;
        pose(position, self.within(vec3(55.0, 180.0, 55.0)))
    }

    fn motion(&mut self, most_growth: f32) -> impl Fn(f32) -> LocalPose + 'static {
        let home = self.place();
        let sway = self.within(vec3(2.0, 0.7, 2.0));
        let rate = self.between(0.3, 1.5);
        let turn = self.within(Vec3::splat(25.0));
        let growth = self.within(Vec3::splat(most_growth));
        move |time| LocalPose {
            position: home.position + sway * (rate * time).sin(),
            rotation: home.rotation + turn * time,
            scale: Vec3::ONE + growth * time.sin(),
        }
    }
}

/// A mesh of `point(u, v)`, with both from -0.5 to 0.5.
fn sheet([columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> Vec3) -> Thing {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for column in 0..=columns {
        for row in 0..=rows {
            let last = vertices.len() as u32;
            vertices.push(point(
                column as f32 / columns as f32 - 0.5,
                row as f32 / rows as f32 - 0.5,
            ));
            if column > 0 && row > 0 {
                let beside = last - rows - 1;
                triangles.push([last, last - 1, beside]);
                triangles.push([last - 1, beside - 1, beside]);
            }
        }
    }
    mesh(vertices, triangles)
}

/// A floor with 16 to 24 tilted solids on it, and the characters above them.
pub(super) fn scene(dice: &mut Dice, mixture: Mixture) -> Stage {
    let mut stage = Stage::with_floor();
    for _ in 0..dice.0.usize(16..=24) {
        let solid = dice.solid();
        if mixture.is_moving && dice.0.usize(..3) == 0 {
            // Rapier builds a squashed round shape anew for each size, which would take most of the time.
            let is_costly =
                mixture.has_props && matches!(solid.shape, Shape::Sphere | Shape::Cylinder);
            stage.add_moving(solid, dice.motion(if is_costly { 0.0 } else { 0.2 }));
        } else {
            stage.add(solid, dice.place());
        }
    }
    for index in 0..if mixture.has_props { 4 } else { 0 } {
        let size = Vec3::splat(0.9) + dice.within(Vec3::splat(0.5));
        let mass = [2.0, 10.0, 80.0, 500.0][index];
        let position = dice
            .within(vec3(2.0, 0.0, 2.0))
            .with_y(11.0 + 2.0 * index as f32);
        stage.add(prop(block(size), mass), at(position));
    }
    stage.player.settings.spawn = DVec3::Y * 8.0;
    for index in 0..if mixture.has_crowd { 3 } else { 0 } {
        stage.add_character([f64::from(index) - 1.0, 8.0, 1.0]);
    }
    for character in stage.everyone_mut() {
        character.settings.gravity_free = mixture.is_gravity_free;
    }
    stage
}

/// Six characters in a narrow aisle, and a tilted wall that again and again sweeps them at a tilted end.
/// Each has room to be out of the others, if they spread along the walls.
pub(super) fn jam(dice: &mut Dice) -> Stage {
    let mut stage = Stage::with_floor();
    let wall = || block([1.0, 6.0, 12.0]);
    let mut tilt = || dice.within(vec3(0.0, 8.0, 15.0));
    let (end_tilt, ram_tilt) = (tilt(), tilt());
    stage.add(wall(), pose([-1.5, 1.0, 0.0], end_tilt));
    for z in [-4.0, 4.0] {
        stage.add(wall(), pose([0.0, 1.0, z], [0.0, 90.0, 0.0]));
    }
    let (rate, nearest) = (dice.between(1.0, 3.0), dice.between(0.9, 1.3));
    stage.add_moving(wall(), move |time| {
        pose(
            [nearest + 1.5 * (1.0 + (rate * time).cos()), 1.0, 0.0],
            ram_tilt,
        )
    });
    for z in [-2.5, -1.7, -0.9, 0.9, 1.7] {
        stage.add_character([0.0, 0.0, z]);
    }
    stage
}

/// Plays one character: holds a direction or nothing for a while, and jumps now and then.
#[derive(Default)]
pub(super) struct Hand {
    stick: DVec3,
    ticks_left: usize,
    /// How many ticks the input has been the same.
    pub held_for: usize,
}

impl Hand {
    pub fn play(&mut self, dice: &mut Dice, character: &mut Character) {
        self.held_for += 1;
        if self.ticks_left == 0 {
            self.choose(dice, character);
        }
        self.ticks_left -= 1;
        // Gravity-free, half of the directions are the body's own, as a camera behind it gives them.
        character.intent.movement = if character.settings.gravity_free && self.stick.x > 0.0 {
            character.forward() * self.stick.length()
        } else {
            self.stick
        };
        if self.held_for == 10 && dice.0.usize(..3) == 0 {
            character.jump();
        }
    }

    fn choose(&mut self, dice: &mut Dice, character: &Character) {
        self.held_for = 0;
        self.ticks_left = dice.0.usize(15..100);
        let inward = -character.position().with_y(0.0);
        let any_way = dice
            .within(Vec3::ONE)
            .as_dvec3()
            .with_y(0.0)
            .normalize_or_zero();
        self.stick = match dice.0.usize(..8) {
            _ if inward.length() > f64::from(SPREAD) => {
                (inward.normalize() + any_way / 2.0).normalize()
            }
            0 => DVec3::ZERO,
            1 => any_way * 0.3,
            _ => any_way,
        };
    }
}

//! A level with a player, a crowd and Rapier, stepped by hand.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::character::{Character, CharacterSettings, Crowd};
use crate::level::physics::Physics;
use crate::level::{Id, Kind, Level, LocalPose, Shape, Thing, TriangleMesh};
use crate::testing::oracle::gap_between;

type Motion = Arc<dyn Fn(f32) -> LocalPose>;

#[derive(Clone, Default)]
pub(super) struct Stage {
    pub level: Level,
    pub player: Character,
    pub crowd: Crowd,
    pub warnings: Vec<&'static str>,
    physics: Physics,
    motions: Vec<(Id, Motion)>,
}

pub(super) fn pose(position: impl Into<Vec3>, rotation: impl Into<Vec3>) -> LocalPose {
    LocalPose {
        position: position.into(),
        rotation: rotation.into(),
        scale: Vec3::ONE,
    }
}

pub(super) fn at(position: impl Into<Vec3>) -> LocalPose {
    pose(position, Vec3::ZERO)
}

pub(super) fn block(size: impl Into<Vec3>) -> Thing {
    Thing::new(Shape::Box, size.into())
}

pub(super) fn mesh(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Thing {
    let shape = Shape::Mesh(Arc::new(TriangleMesh::new(vertices, triangles).unwrap()));
    let size = shape.own_size();
    Thing::new(shape, size)
}

pub(super) fn prop(mut thing: Thing, mass: f32) -> Thing {
    thing.kind = Kind::Prop;
    thing.mass = mass;
    thing
}

impl Stage {
    pub fn with_floor() -> Self {
        let mut stage = Self::default();
        stage.add(block([400.0, 1.0, 400.0]), at([0.0, -0.5, 0.0]));
        stage
    }

    pub fn add(&mut self, thing: Thing, pose: LocalPose) -> Id {
        self.level.add(thing, pose, None)
    }

    /// Adds a platform whose pose is a function of time.
    pub fn add_moving(&mut self, thing: Thing, motion: impl Fn(f32) -> LocalPose + 'static) -> Id {
        let id = self.add(thing, motion(0.0));
        self.motions.push((id, Arc::new(motion)));
        id
    }

    pub fn add_character(&mut self, spawn: impl Into<DVec3>) -> Id {
        let mut thing = Thing::new(Shape::None, Vec3::ONE);
        thing.kind = Kind::Character;
        let id = self.add(thing, LocalPose::default());
        let settings = CharacterSettings {
            spawn: spawn.into(),
            ..Default::default()
        };
        self.crowd.insert(id, Character::new(settings));
        id
    }

    /// The player, then the crowd.
    pub fn everyone(&self) -> impl Iterator<Item = &Character> {
        std::iter::once(&self.player).chain(self.crowd.iter().map(|(_, character)| character))
    }

    pub fn everyone_mut(&mut self) -> impl Iterator<Item = &mut Character> {
        std::iter::once(&mut self.player)
            .chain(self.crowd.iter_mut().map(|(_, character)| character))
    }

    pub fn tick(&mut self) {
        let mut colliders = vec![self.player.begin_tick(&self.level)];
        self.crowd.begin_tick(&self.level);
        colliders.extend(
            self.crowd
                .colliders(&self.level)
                .map(|(_, collider)| collider),
        );
        self.level.tick += 1;
        for (id, motion) in &self.motions {
            *self.level.place(*id) = motion(self.level.time() as f32);
        }
        if self.level.props().next().is_some() {
            self.physics.step(&mut self.level, &colliders);
        } else {
            self.level.settle();
        }
        self.warnings
            .extend(self.crowd.advance(&mut self.player, &mut self.level));
    }

    /// Runs, and looks at the stage after every tick.
    pub fn each(&mut self, ticks: usize, mut look: impl FnMut(&Self)) -> &mut Self {
        for _ in 0..ticks {
            self.tick();
            look(self);
        }
        self
    }

    /// Runs, and gives the greatest value that `measure` had after any tick.
    pub fn greatest(&mut self, ticks: usize, measure: impl Fn(&Self) -> f64) -> f64 {
        let mut greatest = f64::MIN;
        self.each(ticks, |stage| greatest = greatest.max(measure(stage)));
        greatest
    }

    /// How deep any two characters are in each other.
    pub fn deepest_overlap(&self) -> f64 {
        let everyone: Vec<_> = self.everyone().collect();
        let pairs = (0..everyone.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs
            .map(|(a, b)| -gap_between(everyone[a], everyone[b]))
            .fold(0.0, f64::max)
    }

    pub fn run(&mut self, ticks: usize) -> &mut Self {
        self.each(ticks, |_| {})
    }
}

//! A level, its characters and their routes, ticking with no scripts.

use std::sync::Arc;

use glam::{DVec3, Vec3, dvec3, vec3};

use crate::character::{Character, CharacterEvent, Crowd, PLAYER};
use crate::level::{Id, Kind, Level, LocalPose, Shape, Thing, TriangleMesh};
use crate::route::{Goal, Routes, Status};

type Motion = Arc<dyn Fn(f32, &mut LocalPose)>;

#[derive(Clone, Default)]
pub struct World {
    pub level: Level,
    pub player: Character,
    pub crowd: Crowd,
    pub routes: Routes,
    pub gravity: Option<fn(DVec3) -> DVec3>,
    /// Whether motions are run ahead for a walker, as pose functions are.
    pub foresees: bool,
    motions: Vec<(Id, Motion)>,
}

/// What happened to the player on a walk.
#[derive(Debug, Default)]
pub struct Walk {
    pub ticks: usize,
    pub length: f64,
    /// Each status in turn, without repeats.
    pub statuses: Vec<Status>,
    pub track: Vec<DVec3>,
    /// The most height that it lost in the air at one time.
    pub longest_fall: f64,
    pub most_work: usize,
}

impl Walk {
    pub fn end(&self) -> Option<Status> {
        self.statuses.last().copied()
    }
}

impl World {
    /// With a wide floor at height zero.
    pub fn with_floor() -> Self {
        let mut world = Self::default();
        world.block([400.0, 1.0, 400.0], [0.0, -0.5, 0.0]);
        world
    }

    pub fn add(
        &mut self,
        shape: Shape,
        size: [f32; 3],
        position: [f32; 3],
        rotation: [f32; 3],
    ) -> Id {
        let pose = LocalPose {
            position: position.into(),
            rotation: rotation.into(),
            scale: Vec3::ONE,
        };
        self.level.add(Thing::new(shape, size.into()), pose, None)
    }

    pub fn block(&mut self, size: [f32; 3], position: [f32; 3]) -> Id {
        self.add(Shape::Box, size, position, [0.0; 3])
    }

    pub fn mesh(&mut self, shape: Shape) -> Id {
        let size = shape.own_size().into();
        self.add(shape, size, [0.0; 3], [0.0; 3])
    }

    pub fn animate(&mut self, id: Id, motion: impl Fn(f32, &mut LocalPose) + 'static) {
        motion(0.0, self.level.place(id));
        self.level.arrive(id);
        self.motions.push((id, Arc::new(motion)));
    }

    pub fn character(&mut self, spawn: DVec3) -> Id {
        let mut thing = Thing::new(Shape::None, Vec3::ONE);
        thing.kind = Kind::Character;
        let id = self.level.add(thing, LocalPose::default(), None);
        let mut character = Character::default();
        character.settings.spawn = spawn;
        self.crowd.insert(id, character);
        id
    }

    pub fn send(&mut self, who: Id, goal: DVec3, thing: Option<Id>) {
        let goal = thing.map_or(Goal::fixed(goal), |thing| {
            let own = self.level.pose(thing).map(|pose| pose.to_local(goal));
            Goal::on(thing, own.unwrap_or(goal - self.player.position()), goal)
        });
        self.routes.walk_to(who, goal);
    }

    /// One tick, in which the player's control asks for this move.
    pub fn tick_with(&mut self, movement: DVec3) {
        self.player.gravity = self.gravity.map(|at| at(self.player.position()));
        self.player.begin_tick(&self.level);
        self.crowd.begin_tick(&self.level);
        self.level.tick += 1;
        let time = self.level.time() as f32;
        for (id, motion) in &self.motions {
            motion(time, self.level.place(*id));
        }
        self.level.settle();
        if self.foresees {
            self.foresee();
        }
        self.player.intent.movement = movement;
        for (_, character) in self.crowd.iter_mut() {
            character.intent.movement = DVec3::ZERO;
        }
        let gravity = self
            .gravity
            .as_ref()
            .map(|at| at as &dyn Fn(DVec3) -> DVec3);
        for (id, movement) in self
            .routes
            .steer(&self.level, gravity, &self.player, &self.crowd)
        {
            let character = self.crowd.get_mut(id).unwrap_or(&mut self.player);
            character.intent.follow_route(movement);
        }
        self.crowd.advance(&mut self.player, &mut self.level);
    }

    fn foresee(&mut self) {
        let Some(wanted) = self.routes.forecast_wanted(self.level.tick) else {
            return;
        };
        let mut level = self.level.clone();
        let mut paths = vec![Vec::new(); wanted.platforms.len()];
        for _ in 0..wanted.count {
            for (path, &id) in paths.iter_mut().zip(&wanted.platforms) {
                path.push(level.wanted_pose(id));
            }
            level.tick += wanted.ticks_apart;
            for (id, motion) in &self.motions {
                motion(level.time() as f32, level.place(*id));
            }
        }
        self.routes.set_forecast(&paths, self.level.tick);
    }

    pub fn tick(&mut self) {
        self.tick_with(DVec3::ZERO);
    }

    /// Sends the player off, and ticks until it has arrived or the seconds are up.
    pub fn walk(&mut self, goal: DVec3, seconds: usize) -> Walk {
        self.send(PLAYER, goal, None);
        self.go_on(seconds)
    }

    pub fn go_on(&mut self, seconds: usize) -> Walk {
        let mut walk = Walk::default();
        let mut foothold = None;
        while walk.ticks < seconds * 60 && walk.end() != Some(Status::Arrived) {
            self.tick();
            walk.ticks += 1;
            walk.most_work = walk.most_work.max(self.routes.work);
            let feet = self.player.position();
            walk.length += walk.track.last().map_or(0.0, |last| last.distance(feet));
            walk.track.push(feet);
            walk.statuses.extend(self.routes.status(PLAYER));
            walk.statuses.dedup();
            if self.player.events().contains(&CharacterEvent::Respawn) {
                walk.longest_fall = f64::INFINITY;
            } else if self.player.ground().is_some() {
                foothold = Some(feet);
            } else if let Some(foothold) = foothold {
                let fall = (foothold - feet).dot(self.player.up());
                walk.longest_fall = walk.longest_fall.max(fall);
            }
        }
        walk
    }

    /// Walks the player to a goal, which it must reach with no fall.
    #[track_caller]
    pub fn arrive(&mut self, goal: [f64; 3], seconds: usize) -> Walk {
        let walk = self.walk(goal.into(), seconds);
        let feet = self.player.position();
        assert_eq!(
            walk.end(),
            Some(Status::Arrived),
            "at {feet} after {:?}",
            walk.statuses
        );
        assert!(feet.distance(goal.into()) < 0.2, "it stopped at {feet}");
        assert!(walk.longest_fall < 0.05, "it fell {} m", walk.longest_fall);
        walk
    }
}

/// A mesh of `count` by `count` squares, each corner placed by a function of two shares.
pub fn sheet(count: u32, place: impl Fn(f32, f32) -> Vec3) -> Shape {
    let share = |index: u32| index as f32 / count as f32;
    let row = count + 1;
    let vertices = (0..row * row).map(|at| place(share(at % row), share(at / row)));
    let corners = (0..count * count).map(|at| at / count * row + at % count);
    let triangles =
        corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    let mesh = TriangleMesh::new(vertices.collect(), triangles.collect());
    Shape::Mesh(Arc::new(mesh.unwrap()))
}

/// There and back between two points at a speed, with a pause at each.
pub fn shuttle(
    from: [f32; 3],
    to: [f32; 3],
    speed: f32,
    pause: f32,
) -> impl Fn(f32, &mut LocalPose) {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    let trip = from.distance(to) / speed;
    move |time, pose| {
        let time = time % (2.0 * (trip + pause));
        let out = (time / trip).min(1.0);
        let back = ((time - trip - pause) / trip).clamp(0.0, 1.0);
        pose.position = from.lerp(to, out - back);
    }
}

/// Two islands, 6 m wide, with 14 m between them. The far one is at [`AWAY`].
pub fn islands() -> World {
    let mut world = World::default();
    world.block([6.0, 1.0, 6.0], [0.0, -0.5, 0.0]);
    world.block(
        [6.0, 1.0, 6.0],
        (AWAY.as_vec3() - vec3(0.0, 0.5, 0.0)).into(),
    );
    world
}

pub const AWAY: DVec3 = dvec3(0.0, 0.0, -20.0);

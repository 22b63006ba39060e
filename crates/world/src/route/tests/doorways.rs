//! Walkers who meet where there is little room, in stories and in seeded scenes.

use fastrand::Rng;
use glam::{DQuat, DVec3, dvec3};

use super::world::World;
use crate::level::{Id, Shape};
use crate::route::Status;
use crate::testing::seeds;

const SCENES: u64 = 30;

/// The only path between the two halves of a yard, along z.
#[derive(Clone, Copy, Debug)]
struct Narrows {
    width: f32,
    length: f32,
    /// Whether it has a drop on each side, and not a wall.
    is_a_plank: bool,
}

const DOOR: Narrows = Narrows {
    width: 1.2,
    length: 0.4,
    is_a_plank: false,
};
const CORRIDOR: Narrows = Narrows {
    length: 8.0,
    ..DOOR
};
const PLANK: Narrows = Narrows {
    width: 0.5,
    length: 8.0,
    is_a_plank: true,
};

struct Yard {
    world: World,
    /// The whole yard is turned by this many degrees.
    yaw: f32,
    trips: Vec<(Id, DVec3)>,
}

impl Yard {
    fn empty(yaw: f32) -> Self {
        let mut yard = Self {
            world: World::default(),
            yaw,
            trips: Vec::new(),
        };
        yard.world.player.settings.spawn = DVec3::X * 100.0;
        yard.world.block([2.0, 1.0, 2.0], [100.0, -0.5, 0.0]);
        yard
    }

    fn new(narrows: Narrows, yaw: f32) -> Self {
        let Narrows { width, length, .. } = narrows;
        let mut yard = Self::empty(yaw);
        if narrows.is_a_plank {
            yard.block([width, 1.0, length], [0.0, -0.5, 0.0]);
        } else {
            yard.block([24.0, 1.0, length + 40.0], [0.0, -0.5, 0.0]);
        }
        for side in [-1.0, 1.0] {
            if narrows.is_a_plank {
                yard.block([24.0, 1.0, 20.0], [0.0, -0.5, side * (10.0 + length / 2.0)]);
            } else {
                yard.block([14.0, 3.0, length], [side * (7.0 + width / 2.0), 1.5, 0.0]);
            }
        }
        yard
    }

    fn turned(&self, point: [f32; 3]) -> DVec3 {
        DQuat::from_rotation_y(self.yaw.to_radians().into()) * DVec3::from(point.map(f64::from))
    }

    fn block(&mut self, size: [f32; 3], position: [f32; 3]) {
        let position = self.turned(position).as_vec3().into();
        self.world
            .add(Shape::Box, size, position, [0.0, self.yaw, 0.0]);
    }

    fn send(&mut self, [x, z]: [f32; 2], goal: [f32; 2]) -> Id {
        let id = self.world.character(self.turned([x, 0.0, z]));
        let goal = self.turned([goal[0], 0.0, goal[1]]);
        self.world.send(id, goal, None);
        self.trips.push((id, goal));
        id
    }

    /// Sends so many from each side, in rows of four, to rows behind the others.
    fn send_crowds(&mut self, counts: [usize; 2], front: f32, mut jitter: impl FnMut() -> f32) {
        for index in 0..counts[0].max(counts[1]) {
            let [x, row] = [index % 4, index / 4].map(|step| step as f32 * 2.0);
            for (side, _) in [1.0, -1.0]
                .into_iter()
                .zip(counts)
                .filter(|(_, count)| index < *count)
            {
                let start = [x - 3.0 + jitter(), side * (front + row + jitter())];
                self.send(start, [x - 3.0, -side * (front + 7.0 + row)]);
            }
        }
    }

    /// The seconds until all have arrived, or else what went wrong.
    fn play(&mut self, seconds: usize) -> Result<f64, String> {
        for tick in 0..seconds * 60 {
            self.world.tick();
            let mut bodies = self.world.crowd.iter().map(|(_, body)| body.position());
            if let Some(feet) = bodies.find(|feet| feet.y < -0.4) {
                return Err(format!("one fell at {feet:.2}"));
            }
            if self.late().is_empty() {
                return Ok(tick as f64 / 60.0);
            }
        }
        Err(self.late().join(", "))
    }

    fn late(&self) -> Vec<String> {
        let late = self.trips.iter().filter_map(|&(id, goal)| {
            let feet = self.world.crowd.get(id)?.position();
            let status = self.world.routes.status(id)?;
            let is_there = status == Status::Arrived && feet.distance(goal) < 0.3;
            let own = DQuat::from_rotation_y((-self.yaw.to_radians()).into()) * feet;
            (!is_there)
                .then(|| format!("{} is {status:?} at {:.1} {:.1}", id.index(), own.x, own.z))
        });
        late.collect()
    }
}

#[test]
fn where_two_fit_they_pass_and_neither_turns_back() {
    let wide_plank = Narrows {
        width: 1.2,
        ..PLANK
    };
    for narrows in [
        Narrows {
            width: 1.9,
            ..CORRIDOR
        },
        Narrows {
            width: 1.7,
            ..CORRIDOR
        },
        wide_plank,
    ] {
        let mut yard = Yard::new(narrows, 0.0);
        yard.send([0.0, 8.0], [0.0, -11.0]);
        yard.send([0.0, -8.0], [0.0, 11.0]);
        yard.play(4)
            .unwrap_or_else(|late| panic!("{narrows:?}: {late}"));
    }
}

#[test]
fn where_two_do_not_fit_one_gives_way() {
    for narrows in [DOOR, CORRIDOR, PLANK] {
        for start in [6.0, 8.0, 9.5] {
            let mut yard = Yard::new(narrows, 0.0);
            yard.send([0.0, start], [0.0, -11.0]);
            yard.send([0.0, -8.0], [0.0, 11.0]);
            yard.play(9)
                .unwrap_or_else(|late| panic!("{narrows:?}: {late}"));
        }
    }
}

#[test]
fn a_dozen_each_way_get_through() {
    for narrows in [
        DOOR,
        CORRIDOR,
        PLANK,
        Narrows {
            width: 1.9,
            ..CORRIDOR
        },
    ] {
        let mut yard = Yard::new(narrows, 0.0);
        yard.send_crowds([12, 12], narrows.length / 2.0 + 3.0, || 0.0);
        let seconds = yard
            .play(40)
            .unwrap_or_else(|late| panic!("{narrows:?}: {late}"));
        println!("{narrows:?}: {seconds:.1} s");
    }
}

#[test]
fn those_who_have_arrived_in_close_ranks_make_room_for_the_last() {
    for seed in seeds(6) {
        let mut random = Rng::with_seed(seed);
        let (width, spacing) = (1.0 + random.f32(), 1.2 + random.f32() * 0.4);
        let mut yard = Yard::new(Narrows { width, ..DOOR }, 0.0);
        for index in 0..12u8 {
            let [x, row] = [index % 4, index / 4].map(|step| f32::from(step) * spacing);
            for z in [6.0 + row, -6.0 - row] {
                yard.send([x - 2.0, z], [x - 2.0, -z]);
            }
        }
        let seconds = yard
            .play(60)
            .unwrap_or_else(|late| panic!("{width}, {spacing}: {late}"));
        println!("{width}, {spacing}: {seconds:.1} s");
    }
}

#[test]
fn one_backs_out_round_the_bends_of_a_plank() {
    let mut yard = Yard::empty(0.0);
    for side in [-1.0, 1.0] {
        yard.block([6.0, 1.0, 6.0], [side * 4.0, -0.5, 3.0]);
        yard.block([0.6, 1.0, 5.0], [side * 3.0, -0.5, -2.5]);
        yard.send([side * 3.0, 2.0], [side * -5.0, 4.0]);
    }
    yard.block([6.6, 1.0, 0.6], [0.0, -0.5, -5.0]);
    yard.play(20).unwrap();
}

#[test]
fn one_who_is_in_a_dead_end_is_let_out_first() {
    for is_older in [false, true] {
        let mut yard = Yard::new(CORRIDOR, 0.0);
        yard.block([2.0, 3.0, 1.0], [0.0, 1.5, -4.5]);
        let mut trips = [([0.0, 6.0], [0.0, -3.4]), ([0.0, -3.0], [3.0, 9.0])];
        trips.rotate_left(is_older.into());
        for (start, goal) in trips {
            yard.send(start, goal);
        }
        yard.play(15).unwrap();
    }
}

#[test]
fn two_who_can_never_pass_stop_trying() {
    let mut yard = Yard::new(CORRIDOR, 0.0);
    for side in [-1.0, 1.0] {
        yard.block([2.0, 3.0, 1.0], [0.0, 1.5, side * 4.5]);
        yard.send([0.0, side * 2.0], [0.0, side * -3.0]);
    }
    assert!(yard.play(12).is_err());
    let World { routes, crowd, .. } = &yard.world;
    assert!(
        crowd
            .iter()
            .any(|(id, _)| routes.status(id) == Some(Status::Blocked))
    );
    assert!(
        crowd
            .iter()
            .all(|(_, body)| body.velocity().length() < 0.01)
    );
}

#[test]
fn one_who_is_blocked_in_a_door_lets_others_through() {
    let mut yard = Yard::new(DOOR, 0.0);
    yard.block([1.2, 1.0, 0.4], [0.0, 3.5, 0.0]);
    let guard = yard.world.character(dvec3(0.0, 0.0, 3.0));
    yard.world.send(guard, dvec3(0.0, 4.0, 0.0), None);
    (0..180).for_each(|_| yard.world.tick());
    let feet = yard.world.crowd.get(guard).unwrap().position();
    assert!(feet.length() < 0.5, "at {feet}");
    yard.send([0.0, 8.0], [0.0, -11.0]);
    yard.play(6).unwrap();
}

fn random_crowds(seed: u64) -> Result<f64, String> {
    let mut random = Rng::with_seed(seed);
    let counts = [random.usize(1..=12), random.usize(0..=12)];
    let are_alike = random.bool();
    let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
    let narrows = match seed % 3 {
        0 => Narrows {
            width: between(1.0, 2.0),
            ..DOOR
        },
        1 => Narrows {
            width: between(1.0, 2.4),
            length: between(2.0, 10.0),
            ..CORRIDOR
        },
        _ => Narrows {
            width: between(0.4, 1.6),
            length: between(2.0, 10.0),
            ..PLANK
        },
    };
    let mut yard = Yard::new(narrows, between(0.0, 360.0));
    yard.send_crowds(counts, narrows.length / 2.0 + between(2.0, 5.0), || {
        between(-0.5, 0.5)
    });
    for (_, body) in yard.world.crowd.iter_mut().filter(|_| !are_alike) {
        body.settings.speed = between(2.0, 7.0).into();
        body.settings.radius = between(0.3, 0.45).into();
    }
    let outcome = yard.play(90);
    outcome.map_err(|late| format!("scene {seed}, {counts:?} through {narrows:?}: {late}"))
}

#[test]
fn two_who_are_wedged_shoulder_to_shoulder_in_a_door_come_free() {
    random_crowds(345).unwrap();
}

#[test]
fn random_crowds_get_through_doorways_with_no_fall() {
    let (times, faults): (Vec<_>, Vec<_>) =
        seeds(SCENES).map(random_crowds).partition(Result::is_ok);
    let times: Vec<_> = times.into_iter().flatten().collect();
    let longest = times.iter().copied().fold(0.0, f64::max);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    println!("the last arrived after {mean:.1} s on average, and {longest:.1} s at most");
    let faults: Vec<_> = faults.into_iter().filter_map(Result::err).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

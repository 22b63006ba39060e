//! What a route needs to know of its character in one tick.

use glam::{DQuat, DVec3};

use super::ground::{Agent, Stance};
use super::machine::Route;
use super::state::Status;
use super::steer::{Lane, Traffic};
use crate::character::{Character, PLAYER};
use crate::level::{Id, Level};

/// Speeds and accelerations are held above this, so that times and distances stay finite.
const LEAST: f64 = 1e-3;

pub(super) struct Walker {
    pub id: Id,
    pub agent: Agent,
    /// Whether it thinks in this tick. In a crowd, those on plain ground take turns.
    pub has_turn: bool,
    /// None in the air.
    pub stance: Option<Stance>,
    /// Of the lower sphere.
    pub centre: DVec3,
    /// From the feet to the head.
    pub axis: DVec3,
    /// Toward its next corner, whoever it is going round meanwhile. With no route it is zero.
    pub heading: DVec3,
    /// Its own, which leaves out the ground's and a conveyor's.
    pub velocity: DVec3,
    /// What a conveyor adds.
    pub belt: DVec3,
    pub speed: f64,
    /// On this ground.
    pub acceleration: f64,
    pub warps: u32,
    /// Its goal while it is on its way there, and so will not stay in another's way.
    pub going_to: Option<DVec3>,
    /// Whether it makes room for one who has right of way.
    pub may_give_way: bool,
    /// Whether it has arrived, and would make room for one who is hemmed in. The player would not.
    pub may_be_asked: bool,
    pub traffic: Traffic,
    /// What it asks others to keep out of, while it claims right of way.
    pub lane: Option<Lane>,
}

impl Walker {
    /// Describes a character. Only one who has a turn is told its ground.
    pub fn new(id: Id, character: &Character, route: Option<&Route>, level: &Level) -> Self {
        let settings = &character.settings;

        let mut walker = Self {
            id,
            agent: Agent::new(character),
            has_turn: route.is_some_and(|route| {
                !route.is_over() && !route.steering.holds_its_course(character, level)
            }),
            stance: None,
            centre: character.body.centre,
            axis: character.up(),
            heading: route.map_or(DVec3::ZERO, |route| route.steering.heading),
            velocity: character.body.velocity,
            belt: DVec3::ZERO,
            speed: settings.speed.max(LEAST),
            acceleration: settings.acceleration.max(LEAST),
            warps: character.body.warps,
            going_to: None,
            may_give_way: false,
            may_be_asked: false,
            traffic: Traffic::default(),
            lane: None,
        };
        if let Some(route) = route.filter(|_| walker.can_move()) {
            walker.follow(route, level);
        }
        if walker.has_turn
            && let Some(anchor) = &character.body.ground
            && let Some(ground) = level.solid(anchor.id)
        {
            let normal = anchor.normal(&ground.pose);
            let point = anchor.point(&ground.pose);
            let face = anchor.face(&ground.pose);
            let gravity = character.gravity.unwrap_or(level.gravity);
            let upright = (-gravity).normalize_or(walker.axis);
            let is_free = settings.gravity_free;
            walker.centre = point + normal * character.radius();
            walker.stance = Some(Stance {
                ground: anchor.id,
                centre: walker.centre,
                point,
                normal,
                face,
                up: if is_free { normal } else { upright },
                axis: if is_free { walker.axis } else { upright },
            });
            let belt = ground.pose.rotation * ground.thing.conveyor.as_dvec3();
            walker.belt = belt.reject_from_normalized(face);
            walker.acceleration =
                (settings.acceleration * f64::from(ground.thing.friction)).max(LEAST);
        }
        walker
    }

    /// Takes what others need to know of its route.
    fn follow(&mut self, route: &Route, level: &Level) {
        self.may_be_asked = route.status_told() == Status::Arrived && self.id != PLAYER;
        let is_about = route.status == Status::Walking || route.is_blocked();
        self.may_give_way = is_about && !route.steering.traffic.has_given_up();
        if !self.may_give_way {
            return;
        }
        let is_going = !route.is_blocked() || route.path().is_some();
        self.going_to = is_going.then_some(route.destination.goal.point);
        self.traffic = route.steering.traffic;
        let path = route.path().filter(|_| self.traffic.wants_a_lane());
        self.lane = path.map(|path| Lane::along(path, self.feet(), level));
    }

    /// A script may hold a character still by taking away its speed.
    pub fn can_move(&self) -> bool {
        self.speed > LEAST && self.acceleration > LEAST
    }

    pub fn is_going(&self) -> bool {
        self.going_to.is_some()
    }

    pub fn feet(&self) -> DVec3 {
        self.centre - self.axis * self.agent.radius
    }

    pub fn stopping_distance(&self, speed: f64) -> f64 {
        speed * speed / (2.0 * self.acceleration)
    }

    /// The speed for passing onto another frame: one from which it can still stop on the rim if that goes.
    pub fn crossing_speed(&self) -> f64 {
        let room = self.agent.overhang().max(self.agent.radius / 4.0);
        (2.0 * self.acceleration * room).sqrt().min(self.speed)
    }

    /// The speed at which a body that loses its footing comes down where it was.
    pub fn brink_speed(&self) -> f64 {
        const RADII_A_SECOND: f64 = 2.5;
        self.agent.radius * RADII_A_SECOND
    }

    /// How long it takes to walk a distance from rest, to another frame.
    pub fn seconds_for(&self, distance: f64) -> f64 {
        let distance = distance.max(0.0);
        let run_up = self.stopping_distance(self.crossing_speed());
        if distance < run_up {
            (2.0 * distance / self.acceleration).sqrt()
        } else {
            (distance + run_up) / self.crossing_speed()
        }
    }

    /// The intent that asks for a flat velocity over the ground. A character turns its intent by
    /// as much as its body lags behind up, so that is undone here.
    pub fn intent_for(&self, velocity: DVec3) -> DVec3 {
        let up = self.stance.map_or(self.axis, |stance| stance.up);
        let own = velocity - self.belt.reject_from_normalized(up);
        DQuat::from_rotation_arc(up, self.axis) * (own / self.speed).clamp_length_max(1.0)
    }
}

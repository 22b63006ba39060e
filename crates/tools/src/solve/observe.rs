//! Sums up a moment of play: where the player is, what moves nearby, and what has changed.

use std::hash::{BuildHasher, Hash};

use bevy_platform::collections::{HashMap, HashSet};
use bevy_platform::hash::FixedHasher;
use glam::{DVec3, I64Vec3};

use super::boxes::{distance_to, own_box};
use super::moves::Aim;
use super::variables::Fact;
use teacup_sim::game::Game;
use teacup_sim::script::Variable;
use teacup_sim::simulation::Simulation;
use teacup_world::level::bounds::Bounds;
use teacup_world::level::{Id, Kind};

/// Metres across a spot of ground, and across a region of the world.
const SPOT_SIZE: f64 = 2.0;
const REGION_SIZE: f64 = 4.0;
/// The things that move within this many metres make up the phase, the nearest few of them.
const PHASE_RANGE: f64 = 9.0;
const PHASE_THINGS: usize = 2;
/// On a grid this coarse, a direction of travel counts only along the axes that it mostly follows.
const DIRECTION_STEP: f64 = 1.5;
const MOST_EXAMINED: usize = 32;
/// Of a level's things, the fields of this many are watched.
const MOST_WATCHED: usize = 5_000;

#[derive(Clone, Copy, Default)]
pub(super) struct PlayerPlace {
    /// The feet, in the ground's space while standing.
    pub feet: Aim,
    pub up: DVec3,
    /// Hashes: of the patch of ground or air, of the part of the world, and of what moves nearby.
    pub spot: u64,
    pub region: u64,
    pub phase: u64,
    /// Metres to the platform that is the goal.
    pub distance: Option<f64>,
    /// On the way down, where there is little left to decide.
    pub is_falling: bool,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedHasher.hash_one(value)
}

fn grid(point: DVec3, size: f64) -> I64Vec3 {
    (point / size).round().as_i64vec3()
}

impl PlayerPlace {
    pub fn of(game: &Game, goal: Option<Id>) -> Self {
        let level = &game.level;
        let player = &game.player;
        let feet = player.position();
        let ground = player.ground().filter(|&id| level.is_live(id));
        let spot = match ground.and_then(|id| level.pose(id)) {
            Some(pose) => {
                let to_ground = pose.rotation.inverse();
                // The two sides of a thin wall are different places.
                let side =
                    (player.settings.gravity_free).then(|| grid(to_ground * player.up(), 1.0));
                hash((
                    ground,
                    grid(to_ground * (feet - pose.position), SPOT_SIZE),
                    side,
                ))
            }
            None => hash(grid(feet, SPOT_SIZE)),
        };
        Self {
            feet: Aim::new(level, ground, feet),
            up: player.up(),
            spot,
            region: hash((grid(feet, REGION_SIZE), ground.is_some())),
            phase: phase(game),
            distance: goal.and_then(|goal| distance_to(level, goal, feet)),
            is_falling: ground.is_none()
                && player.velocity().dot(player.up()) < -player.settings.jump_speed,
        }
    }

    pub fn has_motion_nearby(&self) -> bool {
        self.phase != 0
    }

    pub fn ground(&self) -> Option<Id> {
        self.feet.thing
    }
}

/// Where the nearest things that move are, and which way they are going. A prop counts even at
/// rest, since it may have been pushed there.
fn phase(game: &Game) -> u64 {
    let level = &game.level;
    let feet = game.player.position();
    let around = Bounds::around(feet, DVec3::splat(PHASE_RANGE));
    let near = level.near_where(around, MOST_EXAMINED, |thing| thing.solid);
    let mut moving: Vec<_> = near
        .iter()
        .filter(|solid| level.is_moving(solid.id) || solid.thing.kind == Kind::Prop)
        .filter_map(|solid| Some((distance_to(level, solid.id, feet)?, solid.id)))
        .collect();
    moving.sort_by(|one, other| one.0.total_cmp(&other.0));
    let phases = moving.iter().take(PHASE_THINGS).map(|&(_, id)| {
        let corner = own_box(level, id).max;
        let now = level.pose_at(id, 1.0).to_world(corner);
        let way = (now - level.pose_at(id, 0.0).to_world(corner)).normalize_or_zero();
        hash((id, grid(now, SPOT_SIZE), grid(way, DIRECTION_STEP)))
    });
    let walker = nearby_characters(game, PHASE_RANGE).first().map(|&id| {
        let feet = level.pose_at(id, 1.0).position;
        hash((id, grid(feet, SPOT_SIZE)))
    });
    phases.chain(walker).fold(0, u64::wrapping_add)
}

/// The enabled characters within so many metres of the player, the nearest first.
pub(super) fn nearby_characters(game: &Game, range: f64) -> Vec<Id> {
    let feet = game.player.position();
    let mut near: Vec<_> = (game.crowd.iter())
        .map(|(id, character)| (character.position().distance(feet), id))
        .filter(|&(distance, id)| distance < range && game.level.is_enabled(id))
        .collect();
    near.sort_by(|one, other| one.0.total_cmp(&other.0));
    near.into_iter().map(|(_, id)| id).collect()
}

/// Finds the variables that differ from the start of the search.
pub(super) struct Observer {
    /// Things made later are left out: they are mostly shots and sparks.
    things: Vec<Id>,
    /// The tables and functions that Lua had at the start.
    lasting_objects: HashSet<u64>,
    first_values: HashMap<u64, u64>,
}

impl Observer {
    pub fn new(simulation: &Simulation) -> Self {
        let mut observer = Self {
            things: simulation.game().level.ids().take(MOST_WATCHED).collect(),
            lasting_objects: HashSet::new(),
            first_values: HashMap::new(),
        };
        let mut lasting_objects = HashSet::new();
        let mut first_values = HashMap::new();
        let mut keep = |object| {
            lasting_objects.insert(object);
            true
        };
        observer.read(simulation, &mut keep, &mut |fact| {
            first_values.insert(fact.variable, fact.value);
        });
        observer.lasting_objects = lasting_objects;
        observer.first_values = first_values;
        observer
    }

    /// Sorted. What has been set off counts too, for whatever it did out of the observer's sight.
    pub fn facts(&self, simulation: &Simulation, triggered: &[Id]) -> Vec<Fact> {
        let mut facts: Vec<_> = (triggered.iter())
            .map(|&id| fact(("triggered", id), true))
            .collect();
        let mut is_lasting = |object| self.lasting_objects.contains(&object);
        self.read(simulation, &mut is_lasting, &mut |fact| {
            if self.first_values.get(&fact.variable).unwrap_or(&0) != &fact.value {
                facts.push(fact);
            }
        });
        facts.sort_unstable();
        facts.dedup_by_key(|fact| fact.variable);
        facts
    }

    fn read(
        &self,
        simulation: &Simulation,
        is_lasting: &mut dyn FnMut(u64) -> bool,
        visit: &mut dyn FnMut(Fact),
    ) {
        let mut tell = |variable: Variable| {
            visit(Fact {
                variable: variable.name,
                value: variable.value,
                is_count: variable.is_whole_number,
            });
        };
        simulation.scripts().variables(is_lasting, &mut tell);
        simulation.scripts().fields(&self.things, &mut tell);
        let game = simulation.game();
        let characters = game
            .crowd
            .iter()
            .filter(|&(id, _)| game.level.is_enabled(id));
        visit(Fact {
            is_count: true,
            ..fact("characters", characters.count())
        });
    }
}

fn fact(variable: impl Hash, value: impl Hash) -> Fact {
    Fact {
        variable: hash(variable),
        value: hash(value),
        is_count: false,
    }
}

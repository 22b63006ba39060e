//! A level's characters, apart from the player, as one plain value.
//!
//! Each has a thing in the level, which names it and can take it out of the world. The thing has no
//! surface, and its pose follows the body.

use glam::DVec3;

use super::capsule::Capsule;
use super::controller::Character;
use super::events::SensorEvent;
use super::group::advance_together;
use super::neighbour::{GroupMember, PLAYER};
use crate::level::bounds::Beam;
use crate::level::physics::CharacterCollider;
use crate::level::solid::Contact;
use crate::level::{Id, Level, to_degrees};
use crate::tick::DT;

const CUT_SHORT: &str = "a character has too many solids or triangles around it to feel them all, and may \
    pass through some; give that place fewer or simpler shapes, and a `model` for the detail";

#[derive(Clone, Default)]
pub struct Crowd {
    /// In order, which is oldest first. They are kept apart from the characters for a quick search.
    ids: Vec<Id>,
    characters: Vec<Character>,
    /// Whether a limit on work has been reported, which happens once.
    has_warned: bool,
}

impl Crowd {
    /// The most characters that a level may have.
    pub const MOST: usize = 4096;

    /// Adds a character, or replaces the one with this id.
    pub fn insert(&mut self, id: Id, character: Character) {
        match self.ids.binary_search(&id) {
            Ok(index) => self.characters[index] = character,
            Err(index) => {
                self.ids.insert(index, id);
                self.characters.insert(index, character);
            }
        }
    }

    pub fn remove(&mut self, id: Id) -> Option<Character> {
        let index = self.ids.binary_search(&id).ok()?;
        self.ids.remove(index);
        Some(self.characters.remove(index))
    }

    pub fn get(&self, id: Id) -> Option<&Character> {
        let index = self.ids.binary_search(&id).ok()?;
        Some(&self.characters[index])
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Character> {
        let index = self.ids.binary_search(&id).ok()?;
        Some(&mut self.characters[index])
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Every character, oldest first, in the world or not.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &Character)> {
        self.ids.iter().copied().zip(&self.characters)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut Character)> {
        self.ids.iter().copied().zip(&mut self.characters)
    }

    /// The characters that are in the world, oldest first.
    fn present<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = (Id, &'a Character)> {
        self.iter()
            .filter(|(id, character)| character.is_placed() && level.is_enabled(*id))
    }

    /// Puts new characters at their spawns, and forgets the last tick's events.
    pub fn begin_tick(&mut self, level: &Level) {
        for character in &mut self.characters {
            character.place(level);
            character.events.clear();
        }
    }

    /// The capsules that props meet.
    pub fn colliders<'a>(
        &'a self,
        level: &'a Level,
    ) -> impl Iterator<Item = (Id, CharacterCollider)> {
        self.present(level)
            .map(|(id, character)| (id, character.collider()))
    }

    /// One tick of the player and of every character that is in the world.
    /// Gives a warning the first time that one of them reaches a limit on work.
    pub fn advance(&mut self, player: &mut Character, level: &mut Level) -> Option<&'static str> {
        let mut members = Vec::with_capacity(self.len() + 1);
        members.push(GroupMember {
            id: PLAYER,
            character: player,
        });
        for (id, character) in self.iter_mut() {
            character.place(level);
            if level.is_enabled(id) {
                members.push(GroupMember { id, character });
            } else {
                leave_the_world(character);
            }
        }
        let cut_short = advance_together(&mut members, level, DT);
        self.pose_things(level);
        let is_news = cut_short && !self.has_warned;
        self.has_warned |= cut_short;
        is_news.then_some(CUT_SHORT)
    }

    /// Puts riders back on their spots after the level has changed with no motion.
    pub fn reseat(&mut self, level: &mut Level) {
        for character in &mut self.characters {
            character.place(level);
            character.reseat(level);
            character.sleep = None;
        }
        self.pose_things(level);
    }

    fn pose_things(&self, level: &mut Level) {
        for (id, character) in self.iter() {
            let position = character.position().as_vec3();
            // One that sleeps has not turned since it was last posed.
            let is_posed = || character.sleep.is_some() && level.local(id).position == position;
            if level.is_live(id) && !is_posed() {
                let pose = level.place(id);
                pose.position = position;
                pose.rotation = to_degrees(character.rotation());
                level.glide(id);
            }
        }
    }

    /// The first character, of those that `blocks`, on the way from one point to another.
    pub fn cast(
        &self,
        level: &Level,
        from: DVec3,
        to: DVec3,
        blocks: impl Fn(Id) -> bool,
    ) -> Option<Contact> {
        let (direction, reach) = (to - from).normalize_and_length();
        let beam = Beam::new(from, to, DVec3::ZERO);
        let hit = |(id, character): (Id, &Character)| {
            let capsule = character.capsule();
            beam.entry(&capsule.bounds()).filter(|_| blocks(id))?;
            let (gap, normal) = capsule.cast(from, direction, reach)?;
            let point = from + direction * gap;
            Some(Contact {
                id,
                point,
                normal,
                gap,
            })
        };
        self.present(level)
            .filter_map(hit)
            .min_by(|a, b| a.gap.total_cmp(&b.gap))
    }

    /// The characters within `radius` of a point, oldest first.
    pub fn overlap(&self, level: &Level, centre: DVec3, radius: f64) -> Vec<Id> {
        let ball = Capsule::ball(centre, radius);
        let bounds = ball.bounds();
        let overlaps = |capsule: Capsule| {
            capsule.bounds().intersects(&bounds) && ball.approach(&capsule).gap <= 0.0
        };
        let found = self
            .present(level)
            .filter(|(_, character)| overlaps(character.capsule()));
        found.map(|(id, _)| id).collect()
    }
}

/// Lets go of all that a character stands on, is in or touches. It waits where it is.
fn leave_the_world(character: &mut Character) {
    let body = &mut character.body;
    body.release();
    body.wall = None;
    body.touching.clear();
    body.touching_bodies.clear();
    character.intent.jump = false;
    character.sleep = None;
    character.sensor_events.clear();
    character
        .sensor_events
        .extend(body.occupied.drain(..).map(SensorEvent::Leave));
}

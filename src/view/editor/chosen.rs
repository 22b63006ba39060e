//! What is selected. The source is of tick 0 and the screen is of now, so this goes between the two.

use bevy::math::{DQuat, DVec3};

use super::drag::Motion;
use super::handles::Subject;
use teacup_sim::game::Game;
use teacup_tools::edit::{Name, Selection, Wish};
use teacup_world::character::PLAYER;
use teacup_world::level::bounds::Bounds;
use teacup_world::level::{Id, Kind, Pose};

pub(super) struct Chosen {
    pub selection: Selection,
    /// The point of its motion that has the handles, in place of the whole thing.
    pub point: Option<usize>,
}

pub(super) fn find(game: &Game, name: &Name) -> Option<Id> {
    let level = &game.level;
    if name.is_player() {
        return Some(PLAYER);
    }
    level
        .ids()
        .find(|&id| level.thing(id).name == name.id && level.thing(id).kind == name.kind)
}

/// A thing or the player, where it is now.
pub(super) fn subject_of(game: &Game, id: Id) -> Subject {
    if let Some(body) = game.character(id) {
        let corner = DVec3::new(body.radius(), 0.0, body.radius());
        return Subject {
            extent: Bounds::between(-corner, corner.with_y(body.height())),
            ..Subject::point(body.position(), DQuat::IDENTITY)
        };
    }
    let (thing, pose) = (game.level.thing(id), game.level.pose_at(id, 1.0));
    let stretch = thing.shape.stretch(thing.size) * pose.scale;
    Subject {
        position: pose.position,
        axes: parent_of(game, id).rotation,
        degrees: game.level.wanted(id).rotation.as_dvec3(),
        extent: thing.shape.own_bounds().scaled(stretch),
    }
}

fn parent_of(game: &Game, id: Id) -> Pose {
    let parent = game.level.get(id).and_then(|_| game.level.parent(id));
    parent.map_or(Pose::IDENTITY, |parent| game.level.pose_at(parent, 1.0))
}

impl Chosen {
    pub fn id(&self, game: &Game) -> Option<Id> {
        find(game, &self.selection.name)
    }

    fn parent_now(&self, game: &Game) -> Pose {
        self.id(game)
            .map_or(self.selection.parent, |id| parent_of(game, id))
    }

    /// The points of its motion, where its parent has carried them.
    pub fn points(&self, game: &Game) -> Vec<DVec3> {
        let now = self.parent_now(game);
        let carried = |&point| now.to_world(self.selection.parent.to_local(point));
        self.selection.points.iter().map(carried).collect()
    }

    /// What has the handles. A prop or a body wanders off, so its handles are where it starts.
    pub fn subject(&self, game: &Game) -> Option<Subject> {
        let id = self.id(game)?;
        let now = subject_of(game, id);
        if let Some(point) = self.point {
            return Some(Subject::point(*self.points(game).get(point)?, now.axes));
        }
        if game
            .level
            .get(id)
            .is_some_and(|thing| thing.kind == Kind::Platform)
        {
            return Some(now);
        }
        Some(Subject {
            position: self.selection.position,
            degrees: self.selection.rotation,
            ..now
        })
    }

    /// Where a point of tick 0 goes, for a shift along the axes that the parent has now.
    pub fn shifted(&self, game: &Game, point: DVec3, shift: DVec3) -> DVec3 {
        let (then, now) = (self.selection.parent, self.parent_now(game));
        let own = now.to_local(now.position + now.rotation * shift);
        point + then.rotation * (then.scale * own)
    }

    pub fn wish(&self, game: &Game, subject: &Subject, motion: Motion) -> Wish {
        let selection = &self.selection;
        if let Some(index) = self.point {
            return Wish::Point(
                index,
                self.shifted(game, selection.points[index], motion.shift),
            );
        }
        let size = selection.size * motion.factor(subject);
        if motion.shift == DVec3::ZERO && motion.growth != DVec3::ZERO {
            let axis = motion.growth.abs().max_position();
            return Wish::Extent(axis, size[axis]);
        }
        let given = |change: DVec3, value: DVec3| (change != DVec3::ZERO).then_some(value);
        Wish::Pose {
            position: given(
                motion.shift,
                self.shifted(game, selection.position, motion.shift),
            ),
            rotation: given(motion.turn, selection.rotation + motion.turn),
            size: given(motion.growth, size),
        }
    }
}

//! Which way to push the stick, to go a given way in the world.
//!
//! A mod may have any control scheme, so this is learnt by pushing the stick and watching.

use glam::{DVec2, DVec3};

use super::pad::Stick;
use teacup_sim::game::Game;

/// A tank turns at full rate when it is this many radians off its course.
const FULL_TURN: f64 = 0.35;
/// A tank drives only when it is within this many radians of its course.
const DRIVING_ANGLE: f64 = 0.6;
/// A change of facing that is more than rounding.
const TURNED: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(super) enum Steering {
    /// The moves that right and up on the stick give, in the view's right and heading.
    Direct { right: DVec2, up: DVec2 },
    /// Left and right turn, and up drives.
    Tank,
}

/// What a push of the stick did.
pub(super) struct Response {
    movement: DVec2,
    has_turned: bool,
}

impl Response {
    pub fn new(facing_before: DVec3, game: &Game) -> Self {
        Self {
            movement: in_view(game, game.player.body.wish).normalize_or_zero(),
            has_turned: game.player.body.facing.distance(facing_before) > TURNED,
        }
    }
}

impl Default for Steering {
    fn default() -> Self {
        Self::Direct {
            right: DVec2::X,
            up: DVec2::Y,
        }
    }
}

impl Steering {
    pub fn learn(right: &Response, up: &Response) -> Self {
        match (right.movement == DVec2::ZERO, up.movement == DVec2::ZERO) {
            (true, false) if right.has_turned => Self::Tank,
            // A level may hold the player still at first.
            (true, true) => Self::default(),
            _ => Self::Direct {
                right: right.movement,
                up: up.movement,
            },
        }
    }

    pub fn stick(self, game: &Game, way: DVec3) -> Stick {
        let way = in_view(game, way);
        match self {
            _ if way == DVec2::ZERO => Stick::default(),
            Self::Direct { right, up } => Stick::toward(DVec2::new(way.dot(right), way.dot(up))),
            Self::Tank => {
                let to_the_left = in_view(game, game.player.body.facing).angle_to(way);
                let turn = (-to_the_left / FULL_TURN).clamp(-1.0, 1.0);
                let drive = to_the_left.abs() < DRIVING_ANGLE;
                Stick::toward(DVec2::new(turn, drive.into()))
            }
        }
    }
}

fn in_view(game: &Game, way: DVec3) -> DVec2 {
    DVec2::new(way.dot(game.camera.right()), way.dot(game.camera.heading()))
}

//! How often a move is made in each way.
//!
//! These are a matter of speed alone: any move has some chance, from any place. What a player
//! usually does is likely, and what only a few levels need is rare, the more so the longer it takes.

/// While buttons show. The other moves walk, since a button may be a side matter.
pub const CHOOSE_BUTTON: f64 = 0.4;

/// Few levels open only after a minute, and such a wait costs as much as a hundred other moves.
pub const VERY_LONG_WAIT: f64 = 0.002;
/// These two are for where nothing in sight moves, and for where something does and timing may matter.
pub const WAIT: [f64; 2] = [0.015, 0.04];
pub const PAUSE_FIRST: [f64; 2] = [0.04, 0.15];
/// A ride that is coming nearer is usually meant to be waited for.
pub const WAIT_FOR_RIDE: f64 = 0.6;

/// With gravity, and without. Round a corner or a planet, no straight line leads to a thing.
pub const AIM: [f64; 2] = [0.75, 0.55];
/// The goal and far landmarks are seldom in a straight line, so most aims are at what is near.
pub const AIM_AT_GOAL: f64 = 0.1;
pub const AIM_FAR: f64 = 0.2;
/// Only a jump on the spot needs this.
pub const STAND_STILL: f64 = 0.04;
/// A character that is near may be an enemy to beat, which most often takes a jump on its head.
pub const POUNCE: f64 = 0.2;
pub const JUMP_ON_HEAD: f64 = 0.8;

/// Most jumps are meant to be full, to land on something, and to clear what is in the way.
pub const FULL_JUMP: f64 = 0.8;
pub const BRAKE: f64 = 0.8;
pub const JUMP_AT_WALL: f64 = 0.7;
/// A mod may have a double jump, and a press in the air costs nothing if it has not.
pub const JUMP_IN_AIR: f64 = 0.5;
pub const PRESS_AGAIN: f64 = 0.35;
/// A move that ends in the air lets the next one steer round something.
pub const END_IN_FLIGHT: f64 = 0.1;
/// A script may catch a fall, but nearly all falls are lost.
pub const FALL_TO_THE_END: f64 = 0.05;

/// An action that was asked for by name is likely to be needed, and two at once less so.
pub const EXTRA: f64 = 0.5;
pub const SECOND_EXTRA: f64 = 0.2;

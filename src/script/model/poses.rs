//! Things' poses, each part a value or a function, and the list of the platforms that move.

use std::rc::Rc;

use bevy::math::Vec3;

use super::clocks::place_in_turn;
use super::ids::ModId;
use super::records::Channel;
use super::root::Model;
use super::value::Value;
use crate::level::{Id, Kind, LocalPose, Pose};

/// The part of a pose that a channel moves.
#[inline]
pub fn part(pose: &mut LocalPose, channel: Channel) -> Option<&mut Vec3> {
    match channel {
        Channel::Position => Some(&mut pose.position),
        Channel::Rotation => Some(&mut pose.rotation),
        Channel::Scale => Some(&mut pose.scale),
        Channel::Update => None,
    }
}

pub fn world_pose(model: &Model, id: Id) -> Pose {
    let mut pose = model.game.level.wanted_pose(id);
    if model.game.level.thing(id).kind == Kind::Satellite {
        pose.position += model.game.player.middle();
    }
    pose
}

/// A channel's function, or else its value.
pub fn get(model: &Model, id: Id, channel: Channel) -> Value {
    match model.things.motor(id).function(channel) {
        Some(function) => function.clone().into(),
        None => value(model, id, channel),
    }
}

/// What a channel has come to, whether it has a function or not.
pub fn value(model: &Model, id: Id, channel: Channel) -> Value {
    let pose = model.game.level.local(id);
    match channel {
        Channel::Position => pose.position.into(),
        Channel::Rotation => pose.rotation.into(),
        Channel::Scale if model.things.motor(id).uneven_scale => pose.scale.into(),
        Channel::Scale => pose.scale.x.into(),
        Channel::Update => Value::Nil,
    }
}

pub fn set(model: &mut Model, id: Id, channel: Channel, value: Value) {
    let motor = model.things.motor_mut(id);
    match &value {
        _ if channel == Channel::Update => {}
        Value::Nil => {}
        Value::Function(_) => {
            motor.frozen = false;
            motor.unposed |= model.loading.is_some();
        }
        _ => {
            if let Some(part) = part(model.game.level.place(id), channel) {
                *part = value.vector();
            }
            if channel == Channel::Scale {
                motor.uneven_scale = matches!(value, Value::Vector(_));
            }
        }
    }
    motor.functions[channel as usize] = value.function();
    if model.loading.is_some() {
        model.game.level.arrive(id);
    }
    list_if_moving(model, id);
}

pub fn list_if_moving(model: &mut Model, id: Id) {
    let motor = model.things.motor_mut(id);
    if motor.listed || !motor.has_functions() || model.game.level.thing(id).kind != Kind::Platform {
        return;
    }
    motor.listed = true;
    model.things.movers_changed = true;
    let owner = model.things.record(id).owner;
    Rc::make_mut(&mut model.things.movers).push((id, owner));
}

/// The platforms with functions to run: each mod's in the order declared, then those made in play.
pub fn movers(model: &mut Model) -> Rc<Vec<(Id, ModId)>> {
    if std::mem::take(&mut model.things.movers_changed) {
        let mut movers = Rc::unwrap_or_clone(std::mem::take(&mut model.things.movers));
        movers.retain(|&(id, _)| model.game.level.knows(id));
        movers.retain(|&(id, _)| {
            let motor = model.things.motor_mut(id);
            motor.listed = model.game.level.is_live(id) && motor.has_functions();
            motor.listed
        });
        movers.sort_by_key(|&(id, _)| place_in_turn(model, id));
        model.things.movers = Rc::new(movers);
    }
    model.things.movers.clone()
}

//! Things' poses, each part a value or a function.

use glam::Vec3;

use super::records::Channel;
use super::root::Model;
use super::turns;
use super::value::Value;
use teacup_world::level::{Id, Kind, LocalPose, Pose};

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

fn nested_pose(model: &Model, id: Id) -> Pose {
    let above = model
        .game
        .level
        .parent(id)
        .map_or(Pose::IDENTITY, |parent| nested_pose(model, parent));
    above.child(&turns::local(model, id).widen())
}

pub fn world_pose(model: &Model, id: Id) -> Pose {
    let mut pose = nested_pose(model, id);
    if model.game.level.thing(id).kind == Kind::Option {
        pose.position += model.game.player.middle();
    }
    pose
}

/// A channel's function, or else its value.
#[inline]
pub fn get(model: &Model, id: Id, channel: Channel) -> Value {
    match model.things.motor(id).function(channel) {
        Some(function) => (*function).into(),
        None => value(model, id, channel),
    }
}

/// What a channel has come to, whether it has a function or not.
#[inline]
pub fn value(model: &Model, id: Id, channel: Channel) -> Value {
    let pose = turns::local(model, id);
    match channel {
        Channel::Position => pose.position.into(),
        Channel::Rotation => pose.rotation.into(),
        Channel::Scale if model.things.motor(id).uneven_scale => pose.scale.into(),
        Channel::Scale => pose.scale.x.into(),
        Channel::Update => Value::Nil,
    }
}

pub fn set(model: &mut Model, id: Id, channel: Channel, value: Value) {
    turns::take_back(model, id);
    // Only a new platform is offered, so that a function assigned on every tick is not examined on every tick.
    let is_new = || model.things.motor(id).unposed;
    if value.is_function() && is_new() && model.game.level.thing(id).kind == Kind::Platform {
        let offer = (id, model.things.record(id).owner);
        if model.things.newly_moving.last() != Some(&offer) {
            model.things.newly_moving.push(offer);
        }
    }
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
    turns::list_if_moving(model, id);
}

/// Sets those parts of a pose that a function gives, and leaves the others.
pub fn put_under_functions(model: &mut Model, id: Id, mut given: LocalPose) {
    let pose = model.game.level.place(id);
    for channel in Channel::POSE {
        if model.things.motor(id).function(channel).is_some()
            && let Some((own, given)) = part(pose, channel).zip(part(&mut given, channel))
        {
            *own = *given;
        }
    }
}

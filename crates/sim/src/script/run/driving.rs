//! Handing the platforms that only follow `base:motion` over to the level, which poses them on demand.
//!
//! Anything that changes how one moves takes it back, in `model::turns::take_back`.

use crate::script::bridge::{Runtime, context, curves};
use crate::script::model::Model;
use crate::script::model::records::Channel;
use teacup_luau::Lua;
use teacup_world::level::Id;
use teacup_world::level::curve::Curve;
use teacup_world::level::drive::Drive;

/// The box of a longer journey, in metres, would be met by too many queries to be worth it.
const LONGEST_TRAVEL: f32 = 32.0;
/// Within this, no sum or product of a clock's or a curve's numbers overflows.
const LARGEST: f64 = 1e9;

/// Looks once at each platform whose functions have been set. Its pose must be settled.
pub fn hand_over(runtime: &Runtime) {
    let mut model = runtime.model_mut();
    let mut candidates = std::mem::take(&mut model.things.newly_moving);
    candidates.retain(|&(id, _)| may_be_driven(&model, id));
    drop(model);
    runtime.for_each_as_host(&candidates, |lua, id| {
        if let Some(drive) = drive_of(lua, id) {
            let mut model = runtime.model_mut();
            model.things.movers_changed |= model.game.level.start_drive(id, drive);
        }
    });
}

fn may_be_driven(model: &Model, id: Id) -> bool {
    if !model.game.level.is_live(id) {
        return false;
    }
    let motor = model.things.motor(id);
    let is_running = !motor.frozen
        && !motor.unposed
        && motor
            .functions
            .iter()
            .flatten()
            .all(|function| !model.mods.is_off(function));
    let is_pure = motor.function(Channel::Update).is_none() && motor.impure_since.is_none();
    let has_sane_clock = motor.clock.start.abs() < LARGEST && motor.clock.rate.abs() < LARGEST;
    motor.has_functions() && is_running && is_pure && has_sane_clock
}

fn drive_of(lua: Lua, id: Id) -> Option<Drive> {
    let model = context::peek(lua);
    let motor = model.things.motor(id);
    let functions =
        Channel::POSE.map(|channel| motor.function(channel).map(|function| function.key()));
    let mut drive = Drive {
        curves: [None, None, None],
        rest: *model.game.level.local(id),
        clock: motor.clock,
    };
    drop(model);
    for (curve, function) in drive.curves.iter_mut().zip(functions) {
        if let Some(function) = function {
            *curve = Some(curves::curve_of(lua, function).filter(is_bounded)?);
        }
    }
    let [low, high] = drive.positions();
    ((high - low).max_element() <= LONGEST_TRAVEL).then_some(drive)
}

fn is_bounded(curve: &Curve) -> bool {
    curve
        .range()
        .iter()
        .all(|end| f64::from(end.abs().max_element()) < LARGEST)
}

//! Handing the platforms that only follow `base:motion` over to the level, which poses them on demand.
//!
//! Anything that changes how one moves takes it back, in `model::turns::take_back`.

use crate::script::bridge::{context, curves};
use crate::script::model::Model;
use crate::script::model::mods::Mod;
use crate::script::model::records::Channel;
use std::sync::LazyLock;
use teacup_luau::{Allowance, Lua};
use teacup_mods::{BASE, Contents, Extent, Origin, Package};
use teacup_world::level::Id;
use teacup_world::level::curve::Curve;
use teacup_world::level::drive::Drive;

/// `base:motion`, and the files that it requires.
const LIBRARY: [&str; 5] = [
    "motion.lua",
    "check.lua",
    "ease.lua",
    "plane.lua",
    "spline.lua",
];
/// The box of a longer journey, in metres, would be met by too many queries to be worth it.
const LONGEST_TRAVEL: f32 = 32.0;
/// Within this, no sum or product of a clock's or a curve's numbers overflows.
const LARGEST: f64 = 1e9;

/// Looks once at each platform whose functions have been set. Its pose must be settled.
pub fn hand_over(model: &mut Model) {
    let mut candidates = std::mem::take(&mut model.things.newly_moving);
    candidates.retain(|&(id, _)| may_be_driven(model, id));
    for run in candidates.chunk_by(|a, b| a.1 == b.1) {
        if !has_built_in_library(&model.mods[run[0].1]) {
            continue;
        }
        model.enter_as_host(run[0].1, Allowance::Load, |lua| {
            // A mod that may have replaced `math.sin` must have its functions run.
            for &(id, _) in run.iter().filter(|_| lua.has_own_built_ins()) {
                if let Some(drive) = drive_of(lua, id) {
                    let model = &mut *context::edit(lua);
                    model.things.movers_changed |= model.game.level.start_drive(id, drive);
                }
            }
        });
    }
}

/// The level does the arithmetic of the library that is built in, which an edited copy may not.
fn has_built_in_library(one: &Mod) -> bool {
    static BUILT_IN: LazyLock<Option<Package>> =
        LazyLock::new(|| Origin::BuiltIn(BASE.into()).read(Extent::Playable).ok());
    let base = one
        .sources
        .as_ref()
        .and_then(|sources| sources.packages.get(BASE));
    let fingerprint =
        |package: &Package, file: &str| package.files.get(file).map(Contents::fingerprint);
    base.zip(BUILT_IN.as_ref()).is_some_and(|(base, built_in)| {
        LIBRARY
            .iter()
            .all(|file| fingerprint(base, file) == fingerprint(built_in, file))
    })
}

fn may_be_driven(model: &Model, id: Id) -> bool {
    if !model.game.level.is_live(id) {
        return false;
    }
    let motor = model.things.motor(id);
    let is_running = !motor.frozen
        && !motor.unposed
        && motor.functions.iter().flatten().all(|function| {
            function.owner == model.things.record(id).owner && !model.mods.is_off(function)
        });
    let is_pure = motor.function(Channel::Update).is_none();
    let has_sane_clock = motor.clock.start.abs() < LARGEST && motor.clock.rate.abs() < LARGEST;
    motor.has_functions() && is_running && is_pure && has_sane_clock
}

fn drive_of(lua: Lua, id: Id) -> Option<Drive> {
    let model = context::peek(lua);
    let motor = model.things.motor(id);
    let functions =
        Channel::POSE.map(|channel| motor.function(channel).map(|function| function.key));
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

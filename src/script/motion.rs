//! Running the things' own functions: `update`, poses and orbits.

use bevy::math::Vec3;

use super::Scripts;
use super::api::handles;
use super::calls::{Failure, fail};
use super::host::{Host, ModId, Turn};
use super::journal::Undo;
use super::things::Channel;
use super::value::{self, ANY_NUMBER, Type};
use super::vm::{Key, Lua};
use crate::level::{Id, Kind};
use crate::tick::DT;

const POSE: [Channel; 3] = [Channel::Position, Channel::Rotation, Channel::Scale];

fn active(host: &Host, id: Id, channel: Channel) -> Option<Key> {
    host.motor(id).functions[channel as usize]
        .as_ref()
        .filter(|function| !host.is_off(function))
        .map(|function| function.key())
}

#[cold]
fn switch_off(lua: Lua, id: Id, channel: Channel, failure: Failure) {
    let mut host = lua.context().host.borrow_mut();
    let name = host.game.level.thing(id).name.clone();
    host.motors[id.index()].frozen = true;
    let function = host.motor(id).functions[channel as usize]
        .clone()
        .filter(|function| function.key() == failure.function);
    fail(
        lua,
        &mut host,
        function,
        failure,
        &format!("in a function of {name}"),
    );
}

#[cold]
fn read_result(lua: Lua, id: Id, channel: Channel) -> Result<(Vec3, bool), String> {
    let types: &[Type] = if channel == Channel::Scale {
        &[ANY_NUMBER, Type::Vector]
    } else {
        &[Type::Vector]
    };
    let result = value::read(lua, lua.top(), types);
    let is_satellite = || lua.context().host.borrow().game.level.thing(id).kind == Kind::Satellite;
    let name = || {
        if is_satellite() {
            "orbit"
        } else {
            ["position", "rotation", "scale"][channel as usize]
        }
    };
    result
        .map(|value| (value.vector(), lua.vector(-1).is_some()))
        .map_err(|cause| format!("what the {} function returns {cause}", name()))
}

/// Runs a thing's pose functions at `time`, or else at its clock. If one fails, the pose is left as
/// it was. With `record`, a pose that depends on more than the clock is journalled.
#[inline]
pub(super) fn pose(lua: Lua, id: Id, time: Option<f64>, record: bool) {
    let cell = &*lua.context().host;
    let mut host = cell.borrow_mut();
    if !host.game.level.is_live(id) || host.motor(id).frozen {
        return;
    }
    (host.motors[id.index()].unposed, host.touched) = (false, false);
    let (before, made) = (*host.game.level.local(id), host.newborn.len());
    for channel in POSE {
        let Some(function) = active(&host, id, channel) else {
            continue;
        };
        lua.push_pose_call(
            function,
            time.unwrap_or_else(|| host.time(id)),
            handles::bits(id),
        );
        drop(host);
        let result = lua
            .try_call(2, 1)
            .map_err(|error| (error, false))
            .and_then(|()| {
                let quick = lua
                    .vector(-1)
                    .filter(|vector| vector.abs().cmplt(Vec3::splat(1e18)).all())
                    .map(|vector| Ok((vector, true)));
                let result = quick.unwrap_or_else(|| read_result(lua, id, channel));
                lua.pop(1);
                result.map_err(|error| (error, true))
            });
        host = cell.borrow_mut();
        match result {
            // The function may have removed its thing, or put a value in its own place.
            Ok(_)
                if host.touched
                    && (!host.game.level.is_live(id)
                        || active(&host, id, channel) != Some(function)) => {}
            Ok((vector, _)) if channel == Channel::Position => {
                host.game.level.place(id).position = vector
            }
            Ok((vector, _)) if channel == Channel::Rotation => {
                host.game.level.place(id).rotation = vector
            }
            Ok((vector, uneven)) => {
                (
                    host.game.level.place(id).scale,
                    host.motors[id.index()].uneven_scale,
                ) = (vector, uneven)
            }
            Err((message, returned)) => {
                *host.game.level.place(id) = before;
                drop(host);
                return switch_off(
                    lua,
                    id,
                    channel,
                    Failure {
                        function,
                        message,
                        returned,
                        made,
                    },
                );
            }
        }
    }
    if record && (host.touched || host.motor(id).impure_since.is_some()) {
        let tick = host.game.level.tick;
        host.motors[id.index()].impure_since.get_or_insert(tick);
        if *host.game.level.local(id) != before {
            host.journal(Undo::Pose(id, before));
        }
    }
}

#[inline]
fn update(lua: Lua, id: Id) {
    let mut host = lua.context().host.borrow_mut();
    host.turn = Turn::Of(id);
    let Some(function) = active(&host, id, Channel::Update).filter(|_| host.game.level.is_live(id))
    else {
        return;
    };
    let made = host.newborn.len();
    drop(host);
    lua.push_key(function);
    lua.push_handle(handles::bits(id));
    lua.push_number(DT);
    if let Err(message) = lua.try_call(2, 0) {
        switch_off(
            lua,
            id,
            Channel::Update,
            Failure {
                function,
                message,
                returned: false,
                made,
            },
        );
    }
}

impl Scripts {
    /// Enters each mod once for each run of its things.
    pub(super) fn for_each(&self, things: &[(Id, ModId)], visit: impl Fn(Lua, Id)) {
        for run in things.chunk_by(|a, b| a.1 == b.1) {
            self.enter(run[0].1, |lua| {
                run.iter().for_each(|&(id, _)| visit(lua, id))
            });
        }
    }

    pub(super) fn move_platforms(&self) {
        let movers = self.host.borrow_mut().movers();
        self.for_each(&movers, |lua, id| {
            update(lua, id);
            pose(lua, id, None, true);
        });
        self.host.borrow_mut().turn = Turn::AllDone;
        self.place_newborn();
    }

    /// Works out the platforms' poses at their clocks, for those that `wanted` picks.
    pub(super) fn pose_platforms(&self, record: bool, wanted: impl Fn(&mut Host, Id) -> bool) {
        let movers = self.host.borrow_mut().movers();
        self.for_each(&movers, |lua, id| {
            if wanted(&mut lua.context().host.borrow_mut(), id) {
                pose(lua, id, None, record);
            }
        });
    }

    /// Orbits keep their progress in `self.state`, so an offset is always journalled.
    pub(super) fn move_satellites(&self, only_new: bool) {
        let host = self.host.borrow();
        let satellites = host
            .satellites
            .iter()
            .filter(|&&id| !only_new || host.motor(id).unposed);
        let (satellites, time): (Vec<_>, _) = (
            satellites.map(|&id| (id, host.record(id).module)).collect(),
            host.game.level.time(),
        );
        drop(host);
        self.for_each(&satellites, |lua, id| {
            let is_new = {
                let motor = &mut lua.context().host.borrow_mut().motors[id.index()];
                motor.impure_since = Some(0);
                motor.unposed
            };
            pose(lua, id, Some(time), !is_new);
            let level = &mut lua.context().host.borrow_mut().game.level;
            if is_new {
                level.arrive(id)
            } else {
                level.glide(id)
            }
        });
    }

    /// Puts what callbacks have made in its place, so that it never sweeps there from the origin.
    pub(super) fn place_newborn(&self) {
        loop {
            let mut host = self.host.borrow_mut();
            let born = std::mem::take(&mut host.newborn);
            let born: Vec<_> = born
                .into_iter()
                .filter(|&id| host.game.level.is_live(id))
                .map(|id| (id, host.record(id).module))
                .collect();
            if born.is_empty() {
                return host.game.level.refresh_index();
            }
            let platforms: Vec<_> = born
                .iter()
                .copied()
                .filter(|&(id, _)| {
                    host.motor(id).unposed && host.game.level.thing(id).kind == Kind::Platform
                })
                .collect();
            drop(host);
            self.for_each(&platforms, |lua, id| pose(lua, id, None, false));
            born.iter()
                .for_each(|&(id, _)| self.host.borrow_mut().game.level.arrive(id));
        }
    }
}

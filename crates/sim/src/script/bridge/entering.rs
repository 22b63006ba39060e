//! Lending the model to a mod for a call. Inside the call, [`super::context`] reaches it.

use teacup_luau::{Allowance, Lua};
use teacup_world::level::Id;

use super::types::Type;
use super::{calls, failure, why};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::value::{Callback, Value};
use crate::script::model::watch::Culprit;

impl Model {
    /// Runs a job on a mod's time, unless the mod is stopped.
    pub(in crate::script) fn enter<T>(
        &mut self,
        mod_id: ModId,
        job: impl FnOnce(Lua) -> T,
    ) -> Option<T> {
        let one = &mut self.mods[mod_id];
        let vm = one.vm.clone().filter(|_| !one.problems.is_stopped)?;
        one.states.has_run = true;
        self.after_step(why::HOST);
        // A tick that is stepped through is far slower than the one that it repeats.
        let allowance = if self.watch.is_some() {
            Allowance::Load
        } else {
            Allowance::Tick
        };
        let result = vm.enter_with(allowance, self, job);
        if self.watch.is_some() {
            self.look_for_change(Culprit::Mod(mod_id));
        }
        if let Some(error) = vm.overrun().or_else(|| result.as_ref().err().cloned()) {
            failure::stop(self, mod_id, error);
        }
        result.ok()
    }

    /// Runs a job of the host's own, which is not counted in the mod's time for the tick.
    pub(in crate::script) fn enter_as_host(
        &mut self,
        mod_id: ModId,
        allowance: Allowance,
        job: impl FnOnce(Lua),
    ) {
        if let Some(vm) = self.mods[mod_id].vm.clone() {
            // A limit that is passed here stops the mod at its next callback.
            let _ = vm.enter_with(allowance, self, job);
        }
    }

    /// Enters each mod once for each run of its things.
    pub(in crate::script) fn for_each(
        &mut self,
        things: &[(Id, ModId)],
        mut visit: impl FnMut(Lua, Id),
    ) {
        for run in things.chunk_by(|a, b| a.1 == b.1) {
            self.enter(run[0].1, |lua| {
                run.iter().for_each(|&(id, _)| visit(lua, id))
            });
        }
    }

    /// Calls a callback, and reads as many results as there are `returns`. `what` names it in errors.
    pub(in crate::script) fn call<const N: usize>(
        &mut self,
        callback: &Callback,
        what: &str,
        arguments: &[Value],
        returns: [&[Type]; N],
    ) -> Option<[Value; N]> {
        self.enter(callback.owner, |lua| {
            calls::call(lua, callback, what, arguments, returns)
        })?
    }
}

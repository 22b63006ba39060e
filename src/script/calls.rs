//! Calling into a mod, and what happens when that fails.

use super::Scripts;
use super::errors::split_place;
use super::host::{Host, MOST_PROBLEMS, ModId};
use super::value::{self, Type, Value};
use super::vm::{Allowance, Key, Lua, Ref, Vm};
use crate::mods::BASE;

pub(super) struct Failure {
    pub function: Key,
    pub message: String,
    /// The function ran to its end, and what it returned is at fault.
    pub returned: bool,
    /// How many things were waiting to be placed before the call.
    pub made: usize,
}

/// Reports a failed callback once, switches it off and removes what the call made.
pub(super) fn fail(
    lua: Lua,
    host: &mut Host,
    function: Option<Ref>,
    failure: Failure,
    context: &str,
) {
    let module = lua.context().module;
    for id in host.newborn.split_off(failure.made.min(host.newborn.len())) {
        host.remove(id);
    }
    let overrun = lua.overrun();
    let message = overrun.clone().unwrap_or(failure.message);
    let message = match split_place(&message) {
        Some((place, _)) if !failure.returned && !place.is_in_base() => message,
        _ => {
            let is_own = |place: &String| {
                host.mods[module].name == BASE || place.split('/').next() != Some(BASE)
            };
            let own = lua.definition(failure.function).filter(is_own);
            format!(
                "{}: {message}",
                own.unwrap_or_else(|| host.blame(module, failure.function))
            )
        }
    };
    if overrun.is_some() {
        host.stop(module, &message);
    } else {
        host.mods[module]
            .failed
            .extend(function.map(|function| (function.key(), function)));
        host.report(
            module,
            &format!("{message}\n  {context}, which is off until the next reload"),
        );
    }
}

impl Host {
    /// The place to give for a function that is the base library's: the line that made its thing.
    fn blame(&self, module: ModId, function: Key) -> String {
        let holds = |motor: &super::things::Motor| {
            motor
                .functions
                .iter()
                .flatten()
                .any(|own| own.module == module && own.key() == function)
        };
        let record = (self.mods[module].problems.len() < MOST_PROBLEMS)
            .then(|| self.motors.iter().position(holds))
            .flatten()
            .map(|slot| &self.records[slot]);
        record.map_or_else(
            || self.main_line(module),
            |record| format!("{}:{}", record.file, record.line),
        )
    }

    pub fn stop(&mut self, module: ModId, message: &str) {
        if !std::mem::replace(&mut self.mods[module].stopped, true) {
            let placed = if split_place(message).is_some() {
                message.into()
            } else {
                format!("{}: {message}", self.main_line(module))
            };
            self.report(
                module,
                &format!("{placed}\n  the mod's callbacks are stopped until its next reload"),
            );
        }
    }
}

impl Scripts {
    pub(super) fn running(&self) -> impl Iterator<Item = (ModId, &Vm)> {
        self.vms
            .iter()
            .enumerate()
            .filter_map(|(module, vm)| Some((module, vm.as_ref()?)))
    }

    /// Runs a job on a mod's time, unless the mod is stopped.
    pub(super) fn enter<T>(&self, module: ModId, job: impl FnOnce(Lua) -> T) -> Option<T> {
        let vm = self.vms[module]
            .as_ref()
            .filter(|_| !self.host.borrow().mods[module].stopped)?;
        self.host.borrow_mut().mods[module].ran = true;
        let result = vm.enter(Allowance::Tick, job);
        if let Some(message) = vm.overrun().or_else(|| result.as_ref().err().cloned()) {
            self.host.borrow_mut().stop(module, &message);
        }
        result.ok()
    }

    /// Calls a callback, and reads as many results as there are `returns`. `what` names it in errors.
    pub(super) fn call<const N: usize>(
        &self,
        function: &Ref,
        what: &str,
        arguments: &[Value],
        returns: [&[Type]; N],
    ) -> Option<[Value; N]> {
        let made = Some(self.host.borrow())
            .filter(|host| !host.is_off(function))?
            .newborn
            .len();
        let job = |lua: Lua| {
            lua.push_key(function.key());
            arguments.iter().for_each(|argument| argument.push(lua));
            let called = lua
                .try_call(arguments.len() as i32, N as i32)
                .map_err(|error| (error, false));
            let results = called.and_then(|()| {
                let mut results = [const { Value::Nil }; N];
                for (at, types) in returns.iter().enumerate() {
                    let read = value::read(lua, lua.top() + 1 - (N - at) as i32, types);
                    results[at] =
                        read.map_err(|cause| (format!("what {what} returns {cause}"), true))?;
                }
                Ok(results)
            });
            let report = |(message, returned)| {
                let failure = Failure {
                    function: function.key(),
                    message,
                    returned,
                    made,
                };
                fail(
                    lua,
                    &mut self.host.borrow_mut(),
                    Some(function.clone()),
                    failure,
                    &format!("in {what}"),
                );
            };
            results.map_err(report).ok()
        };
        self.enter(function.module, job).flatten()
    }
}

//! Calling a callback, from a job that has entered its mod.

use super::context;
use super::failure::{self, Failure};
use super::types::{self, Type};
use crate::script::model::value::{Callback, Value};
use teacup_luau::{Error, Lua};

/// Reads as many results as there are `returns`. `what` names the callback in errors.
pub fn call<const N: usize>(
    lua: Lua,
    callback: &Callback,
    what: &str,
    arguments: &[Value],
    returns: [&[Type]; N],
) -> Option<[Value; N]> {
    let push = || {
        arguments
            .iter()
            .for_each(|argument| types::push(lua, argument))
    };
    call_pushing(lua, callback, what, push, returns)
}

/// The same, with arguments that `push` puts on the stack.
pub fn call_pushing<const N: usize>(
    lua: Lua,
    callback: &Callback,
    what: &str,
    push: impl FnOnce(),
    returns: [&[Type]; N],
) -> Option<[Value; N]> {
    if context::peek(lua).mods.is_off(callback) {
        return None;
    }
    let made = context::peek(lua).things.newborn.len();
    let top = lua.top();
    let function = callback.key;
    lua.push_key(function);
    push();
    let called = lua.try_call(lua.top() - top - 1, N as i32);
    let results = called.and_then(|()| read_results(lua, top + 1, what, returns));
    lua.truncate(top);
    let report = |error| {
        let model = &mut context::edit(lua);
        failure::fail(
            lua,
            model,
            Failure {
                function,
                error,
                made,
            },
            what,
        );
    };
    results.map_err(report).ok()
}

fn read_results<const N: usize>(
    lua: Lua,
    first: i32,
    what: &str,
    returns: [&[Type]; N],
) -> Result<[Value; N], Error> {
    let mut results = [const { Value::Nil }; N];
    for ((result, types), index) in results.iter_mut().zip(returns).zip(first..) {
        let wrong = |cause| Error::new(None, format!("what {what} returns {cause}"));
        *result = types::read(lua, index, types).map_err(wrong)?;
    }
    Ok(results)
}

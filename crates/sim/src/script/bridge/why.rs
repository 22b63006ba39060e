//! Finding the line, or the step of the host's, that changes the value of an expression.

use teacup_luau::{Allowance, Error, Lua, Mistake, Place};

use super::{context, inspect};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::watch::Watch;

/// The name that the expression has as a script, and the hidden field that it is kept in.
const EXPRESSION: &str = "why";
pub const HOST: &str = "the host";

fn compile(lua: Lua, expression: &str) -> Result<(), Error> {
    lua.push_script(EXPRESSION, format!("return {expression}").as_bytes())?;
    lua.set_field(Lua::HIDDEN, EXPRESSION);
    Ok(())
}

/// An expression that fails, as when it indexes nil, has that error for its value.
fn evaluate(lua: Lua) -> String {
    lua.get_field(Lua::HIDDEN, EXPRESSION);
    match lua.try_call(0, 1) {
        Ok(()) => inspect::render(lua, -1),
        Err(error) => format!("an error ({})", error.cause),
    }
}

/// An expression's value as it is shown. It may have effects, so the caller restores the model afterwards.
pub fn value(model: &mut Model, mod_id: ModId, expression: &str) -> String {
    let mut value = String::from("unknown");
    model.enter_as_host(mod_id, Allowance::Load, |lua| {
        if compile(lua, expression).is_ok() {
            value = evaluate(lua);
        }
    });
    value
}

/// Has the model note what changes an expression from now on, until it is restored.
pub fn watch(model: &mut Model, mod_id: ModId, expression: &str) {
    let value = value(model, mod_id, expression);
    model.enter_as_host(mod_id, Allowance::Load, |lua| {
        lua.push_native(c"why", at_step, false);
        lua.step_with();
    });
    model.watch = Some(Box::new(Watch {
        mod_id,
        value,
        line: None,
        culprit: None,
    }));
}

/// A change that shows at the start of a line was made by the line before.
fn at_step(lua: Lua) -> Result<i32, Mistake> {
    let line = lua.here();
    let is_new_line = |watch: &Watch| watch.line != line;
    if !context::peek(lua).watch.as_deref().is_some_and(is_new_line) {
        return Ok(0);
    }
    let mut value = String::new();
    lua.with_error_handler(|| value = evaluate(lua));
    if let Some(watch) = &mut context::edit(lua).watch {
        let before = std::mem::replace(&mut watch.line, line);
        watch.note(value, || {
            before.as_ref().map_or(HOST.into(), Place::to_string)
        });
    }
    Ok(0)
}

impl Model {
    /// Blames a step that has just ended for any change of what is being watched.
    #[inline]
    pub(crate) fn after_step(&mut self, step: &str) {
        if self.watch.is_some() {
            self.look_for_change(step);
        }
    }

    /// The last line that ran comes before the step, if it is not known to be innocent.
    #[cold]
    fn look_for_change(&mut self, step: &str) {
        let Some(mut watch) = self.watch.take() else {
            return;
        };
        self.enter_as_host(watch.mod_id, Allowance::Load, |lua| {
            let line = watch.line.take();
            watch.note(evaluate(lua), || {
                line.map_or(step.into(), |line| line.to_string())
            });
        });
        self.watch = Some(watch);
    }
}

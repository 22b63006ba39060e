//! Finding the line, or the step of the host's, that changes the value of an expression.

use teacup_luau::{Allowance, Error, Lua, Mistake, Place};

use super::{context, handles, inspect};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::watch::{Culprit, Subject, Watch};
use crate::script::report::{Fault, show};

/// The name that the expression has as a script, and the hidden field that it is kept in.
const EXPRESSION: &str = "why";
pub const HOST: &str = "the host";

fn compile(lua: Lua, subject: &Subject) -> Result<(), Error> {
    let own = if subject.thing.is_some() {
        "local self = ..."
    } else {
        ""
    };
    let source = format!("{own} return function() return {}\nend", subject.expression);
    lua.push_script(EXPRESSION, source.as_bytes())?;
    lua.push_handle(subject.thing.map_or(0, handles::bits));
    lua.try_call(1, 1)?;
    lua.set_field(Lua::HIDDEN, EXPRESSION);
    Ok(())
}

/// An expression that fails, as when it indexes nil, has that error for its value.
fn evaluate(lua: Lua) -> String {
    lua.get_field(Lua::HIDDEN, EXPRESSION);
    match lua.try_call(0, 1) {
        Ok(()) => show::on_one_line(&inspect::render(lua, -1)),
        Err(error) => format!("an error ({})", error.cause),
    }
}

/// An expression's value as it is shown. It may have effects, so the caller restores the model afterwards.
pub fn value(model: &mut Model, mod_id: ModId, subject: &Subject) -> String {
    let mut value = String::from("unknown");
    model.enter_as_host(mod_id, Allowance::Load, |lua| {
        if compile(lua, subject).is_ok() {
            value = evaluate(lua);
        }
    });
    value
}

/// Has the model note what changes an expression from now on, until it is restored.
pub fn watch(model: &mut Model, mod_id: ModId, subject: &Subject) {
    let value = value(model, mod_id, subject);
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
    let Some(line) = lua.here() else {
        return Ok(0);
    };
    let is_new_line = |watch: &Watch| watch.line.as_ref().is_none_or(|(last, _)| *last != line);
    if !context::peek(lua).watch.as_deref().is_some_and(is_new_line) {
        return Ok(0);
    }
    let mut value = String::new();
    lua.with_error_handler(|| value = evaluate(lua));
    let is_news = |caller: &Place| *caller != line && !Fault::is_in_base(caller);
    let callers = lua.callers().filter(is_news).collect();
    if let Some(watch) = &mut context::edit(lua).watch {
        watch.note(value, Culprit::Host(HOST));
        watch.line = Some((line, callers));
    }
    Ok(0)
}

/// A line of any mod's, as an error shows it.
pub fn excerpt(model: &Model, line: &Place) -> Option<String> {
    let mut mods = model.mods.in_order();
    mods.find_map(|one| one.sources.as_ref()?.excerpt(line))
}

impl Model {
    /// Blames a step that has just ended for any change of what is being watched.
    #[inline]
    pub(crate) fn after_step(&mut self, step: &'static str) {
        if self.watch.is_some() {
            self.look_for_change(Culprit::Host(step));
        }
    }

    /// The last line that ran comes before the suspect, if it is not known to be innocent.
    #[cold]
    pub(super) fn look_for_change(&mut self, suspect: Culprit) {
        let Some(mut watch) = self.watch.take() else {
            return;
        };
        self.enter_as_host(watch.mod_id, Allowance::Load, |lua| {
            watch.note(evaluate(lua), suspect);
        });
        self.watch = Some(watch);
    }
}

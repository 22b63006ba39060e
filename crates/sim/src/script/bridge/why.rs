//! Finding the line, or the step of the host's, that changes the value of an expression.

use glam::Vec3;
use teacup_luau::{Allowance, Error, Lua, Mistake, Place};

use super::{context, digest, handles, inspect};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::watch::{Culprit, Seen, Subject, Watch};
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

/// Pushes the expression's value, and gives its digest. One that fails, as when it indexes nil, has that
/// error for its value.
fn evaluate(lua: Lua) -> (u64, Result<(), Error>) {
    lua.get_field(Lua::HIDDEN, EXPRESSION);
    match lua.try_call(0, 1) {
        Ok(()) => (digest::of_top(lua), Ok(())),
        Err(error) => (digest::hash(&error.cause), Err(error)),
    }
}

fn see(lua: Lua) -> Seen {
    let (digest, outcome) = evaluate(lua);
    if let Err(error) = outcome {
        let shown = format!("an error ({})", error.cause);
        return Seen {
            digest,
            shown,
            exact: None,
        };
    }
    let of_number = lua.number(-1).map(|number| format!("{number:?}"));
    let of_vector = |vector: Vec3| format!("vec3({}, {}, {})", vector.x, vector.y, vector.z);
    Seen {
        digest,
        exact: of_number.or(lua.vector(-1).map(of_vector)),
        shown: show::on_one_line(&inspect::render(lua, -1)),
    }
}

/// Reading an expression may have effects, so the caller restores the model afterwards.
pub fn value(model: &mut Model, mod_id: ModId, subject: &Subject) -> Option<Seen> {
    let mut seen = None;
    model.enter_as_host(mod_id, Allowance::Load, |lua| {
        seen = compile(lua, subject).ok().map(|()| see(lua));
    });
    seen
}

/// Has the model note what changes an expression from now on, until it is restored.
pub fn watch(model: &mut Model, mod_id: ModId, subject: &Subject) {
    let digest = value(model, mod_id, subject).unwrap_or_default().digest;
    model.enter_as_host(mod_id, Allowance::Load, |lua| {
        lua.push_native(c"why", at_step, false);
        lua.step_with();
    });
    model.watch = Some(Box::new(Watch {
        mod_id,
        digest,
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
    let mut digest = 0;
    lua.with_error_handler(|| digest = evaluate(lua).0);
    let is_news = |caller: &Place| *caller != line && !Fault::is_in_base(caller);
    let callers = lua.callers().filter(is_news).collect();
    if let Some(watch) = &mut context::edit(lua).watch {
        watch.note(digest, Culprit::Host(HOST));
        watch.line = Some((line, callers));
    }
    Ok(0)
}

/// The source of a line of any mod's.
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
            watch.note(evaluate(lua).0, suspect);
        });
        self.watch = Some(watch);
    }
}

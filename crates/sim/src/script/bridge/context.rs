//! What a mod's calls into the API know.

use std::cell::{Ref, RefCell, RefMut};
use std::sync::Arc;

use crate::script::model::Model;
use crate::script::model::ids::ModId;
use teacup_luau::Lua;
use teacup_mods::store::Data;

pub struct Context {
    pub mod_id: ModId,
    /// The saved data that the store had. It counts only until the model has a copy.
    pub saved: Arc<Data>,
    /// The files that are being required, the outermost first.
    pub requiring: RefCell<Vec<String>>,
}

#[inline]
pub fn context(lua: Lua<'_>) -> &Context {
    lua.context()
}

/// The mod whose code is running.
#[inline]
pub fn caller(lua: Lua) -> ModId {
    context(lua).mod_id
}

/// The model, for a call whose result depends on more than a clock. It must be let go before any Lua code runs.
#[inline]
pub fn model(lua: Lua<'_>) -> RefMut<'_, Model> {
    let mut model = edit(lua);
    model.effects.is_impure = true;
    model
}

/// The model, for a look that leaves a pose function pure.
#[inline]
pub fn peek(lua: Lua<'_>) -> Ref<'_, Model> {
    lua.lent()
}

/// The model, for the host's own bookkeeping, which leaves a pose function pure.
#[inline]
pub fn edit(lua: Lua<'_>) -> RefMut<'_, Model> {
    lua.lent_mut()
}

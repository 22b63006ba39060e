//! The one rule by which a load treats a field that mods declare in layers, be it a setting or a thing's.
//!
//! 1. [`peel`] makes it what the earlier mods declared, which is what the top level must read.
//! 2. The top level runs, and what it assigns is its layer.
//! 3. [`merge`] makes it what all the mods now declare, or if that is as before, what play had made of it.

use teacup_world::level::Id;

use crate::script::api::catalog;
use crate::script::model::ids::ModId;
use crate::script::model::value::Value;
use crate::script::model::{Model, layers};
use crate::script::schema::{Field, Whose};

pub trait Layered: Whose {
    /// What the layers of `among`, and what is under them, come to. None means that it has never changed.
    fn declared(self, model: &Model, field: &'static Field<Self>, among: &[ModId])
    -> Option<Value>;
}

impl Layered for Id {
    fn declared(
        self,
        model: &Model,
        field: &'static Field<Self>,
        among: &[ModId],
    ) -> Option<Value> {
        layers::declared(model, self, field.id, among)
    }
}

impl Layered for ModId {
    fn declared(
        self,
        model: &Model,
        field: &'static Field<Self>,
        among: &[ModId],
    ) -> Option<Value> {
        let mut laid = layers::laid(&model.mods, None, field.id, among);
        let top = laid.rfind(|&(mod_id, _)| !field.is_private || mod_id == self);
        Some(top.map_or_else(
            || catalog::default_setting(field),
            |(_, value)| value.clone(),
        ))
    }
}

/// A field as a mod's top level finds it.
pub fn inherited<W: Layered>(
    model: &Model,
    whose: W,
    field: &'static Field<W>,
    mod_id: ModId,
) -> Value {
    let declared = whose.declared(model, field, model.mods.before(mod_id));
    declared.unwrap_or_default()
}

pub fn peel<W: Layered>(model: &mut Model, whose: W, field: &'static Field<W>, mod_id: ModId) {
    field.change(model, whose, inherited(model, whose, field, mod_id));
}

/// `old` is the model as it was before the load. A function of the old code is never kept.
pub fn merge<W: Layered>(
    model: &mut Model,
    whose: W,
    field: &'static Field<W>,
    mod_id: ModId,
    old: &Model,
) {
    let declared = |model: &Model| whose.declared(model, field, &model.mods.order);
    let live = (field.get)(old, whose);
    let now = declared(model).unwrap_or_default();
    let is_edited = now != *declared(old).as_ref().unwrap_or(&live);
    let is_replaced = is_edited || live.is_function_of(mod_id);
    field.change(model, whose, if is_replaced { now } else { live });
}

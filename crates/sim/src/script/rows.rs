//! What the inspector lists: a thing's fields and `state`, and the mods' own `state`.

use std::sync::Arc;

use teacup_world::level::Id;

use super::api::catalog;
use super::bridge::capture::{Capture, TooLarge};
use super::bridge::states::{self, Owner};
use super::model::ids::ModId;
use super::model::plain::{Plain, Table};
use super::model::value::Value;
use super::model::watch::Subject;
use super::model::{Model, layers, poses};
use super::report::show;
use super::schema::Field;
use super::scripts::Scripts;

/// How many tables deep a state gets rows, how many it gets, and the bytes of the largest that is read.
const STATE_DEPTH: usize = 3;
const MOST_STATE_ROWS: usize = 24;
const MOST_STATE_BYTES: usize = 1 << 20;
/// A table within a state that has more entries than this is one row.
const MOST_OPENED: usize = 8;

pub struct Row {
    pub text: String,
    /// What a click on it asks why of.
    pub subject: Option<Subject>,
}

impl From<String> for Row {
    fn from(text: String) -> Self {
        Self {
            text,
            subject: None,
        }
    }
}

/// Whose rows they are: a thing's, or with none the mod's own.
#[derive(Clone, Copy)]
struct Holder<'a> {
    model: &'a Model,
    mod_id: ModId,
    thing: Option<Id>,
}

/// The way to a value from its holder, as people write it and as Lua is sure to read it.
#[derive(Clone)]
struct Path {
    shown: String,
    code: String,
}

impl Scripts<'_> {
    /// A thing's name, the calls that made it, its state and its fields.
    pub fn rows_of(self, id: Id) -> Vec<Row> {
        let model = self.0;
        let Some(thing) = model.game.level.get(id).filter(|_| model.is_scripted(id)) else {
            return Vec::new();
        };
        let record = model.things.record(id);
        let holder = Holder {
            model,
            mod_id: record.owner,
            thing: Some(id),
        };
        let mut rows = vec![thing.name.to_string().into()];
        for (depth, place) in record.places().enumerate() {
            let link = if depth == 0 {
                "made at"
            } else {
                "  called from"
            };
            rows.push(format!("{link} {place}").into());
        }
        rows.extend(holder.state_rows(states::copy_of(model, id, MOST_STATE_BYTES)));
        let fields = catalog::kind_of(model, id).class.writable();
        rows.extend(fields.filter_map(|field| holder.field_row(id, field)));
        rows
    }

    /// The `state` of each mod that has any, under the mod's name. The last to load comes first.
    pub fn rows_of_mods(self) -> Vec<Row> {
        let model = self.0;
        let mut rows = Vec::new();
        for &mod_id in model.mods.order.iter().rev() {
            let Some(heap) = model.mods[mod_id].vm.as_ref().map(|vm| vm.heap()) else {
                continue;
            };
            let root = states::roots(&heap, model, mod_id).next();
            let own = root.filter(|(owner, _)| matches!(owner, Owner::Mod));
            let state = Capture::new(model, MOST_STATE_BYTES).read(own.map(|(_, table)| table));
            let holder = Holder {
                model,
                mod_id,
                thing: None,
            };
            let of_state = holder.state_rows(state.map(Some));
            rows.extend((!of_state.is_empty()).then(|| model.mods[mod_id].name.clone().into()));
            rows.extend(of_state);
        }
        rows
    }

    /// A field of `player`, as the last mod to load reads it.
    pub fn subject_of_player(self, field: &str) -> Option<Subject> {
        let holder = Holder {
            model: self.0,
            mod_id: *self.0.mods.order.last()?,
            thing: None,
        };
        Some(holder.subject(&holder.path(&format!("player.{field}"))))
    }
}

impl Holder<'_> {
    /// To a field of the thing, or a global of the mod.
    fn path(self, name: &str) -> Path {
        let owner = if self.thing.is_some() { "self." } else { "" };
        Path {
            shown: name.into(),
            code: format!("{owner}{name}"),
        }
    }

    fn subject(self, path: &Path) -> Subject {
        let (name, expression) = match self.thing {
            Some(id) => (
                format!("{}.{}", self.model.game.level.thing(id).name, path.shown),
                format!("if self.removed then nil else {}", path.code),
            ),
            None => (path.shown.clone(), path.code.clone()),
        };
        let mod_name = self.model.mods[self.mod_id].name.clone();
        Subject {
            name,
            mod_name,
            expression,
            thing: self.thing,
        }
    }

    fn row(self, path: &Path, value: &str) -> Row {
        Row {
            text: format!("{} = {}", path.shown, show::on_one_line(value)),
            subject: Some(self.subject(path)),
        }
    }

    fn field_row(self, id: Id, field: &Field<Id>) -> Option<Row> {
        let model = self.model;
        let mut shown = match ((field.get)(model, id), field.channel) {
            (Value::Nil, _) => return None,
            (Value::Handle(other), _) => model.game.level.thing(other).name.to_string(),
            (Value::Function(_), Some(channel)) if field.needs_pose => {
                format!("{} (function)", poses::value(model, id, channel))
            }
            (Value::Function(_), _) if field.is_computed => {
                format!("{} (function)", model.things.record(id).shown(field.name))
            }
            (value, _) => value.to_string(),
        };
        let addons = layers::changed_by(model, id, field.id);
        if !addons.is_empty() {
            shown += &format!("  (changed by {})", addons.join(", "));
        }
        Some(self.row(&self.path(field.name), &shown))
    }

    fn state_rows(self, state: Result<Option<Arc<Table>>, TooLarge>) -> Vec<Row> {
        let path = self.path("state");
        let mut rows = Vec::new();
        match state {
            Ok(Some(table)) => self.add_entries(&mut rows, &path, &table, STATE_DEPTH),
            Ok(None) => {}
            Err(TooLarge) => rows.push(self.row(&path, "{ ... }")),
        }
        if rows.len() > MOST_STATE_ROWS {
            rows.truncate(MOST_STATE_ROWS);
            rows.push(self.row(&path, "{ ... }"));
        }
        rows
    }

    fn add_entries(self, rows: &mut Vec<Row>, path: &Path, table: &Table, depth: usize) {
        let mut entries: Vec<_> = table.entries.iter().collect();
        entries.sort_by(|(a, _), (b, _)| match (a, b) {
            (Plain::Number(a), Plain::Number(b)) => a.total_cmp(b),
            (Plain::Text(a), Plain::Text(b)) => a.cmp(b),
            _ => rank(a).cmp(&rank(b)),
        });
        for (key, value) in entries {
            if rows.len() > MOST_STATE_ROWS {
                return;
            }
            let path = path.to(key);
            match value {
                Plain::Table(inner)
                    if depth > 1 && (1..=MOST_OPENED).contains(&inner.entries.len()) =>
                {
                    self.add_entries(rows, &path, inner, depth - 1);
                }
                _ => rows.push(self.row(&path, &value.show(1))),
            }
        }
    }
}

/// The order of keys that are of different types.
fn rank(key: &Plain) -> u8 {
    match key {
        Plain::Text(_) => 0,
        Plain::Number(_) => 1,
        _ => 2,
    }
}

impl Path {
    fn to(&self, key: &Plain) -> Self {
        let shown = key.show(0);
        let exact = |number: f64| match number {
            f64::INFINITY => "1/0".into(),
            f64::NEG_INFINITY => "-1/0".into(),
            _ => number.to_string(),
        };
        let code = match key {
            Plain::Number(number) => exact(*number),
            Plain::Vector(vector) => {
                format!(
                    "vec3({})",
                    vector.to_array().map(|it| exact(it.into())).join(", ")
                )
            }
            Plain::Text(bytes) => {
                let escaped: String = bytes.iter().map(|byte| format!("\\{byte}")).collect();
                format!("'{escaped}'")
            }
            Plain::Boolean(_) | Plain::Table(_) => shown.clone(),
        };
        let step =
            show::word(&shown).map_or_else(|| format!("[{shown}]"), |word| format!(".{word}"));
        Self {
            shown: format!("{}{step}", self.shown),
            // A table on the way may not have been there yet.
            code: format!("({} or {{}})[{code}]", self.code),
        }
    }
}

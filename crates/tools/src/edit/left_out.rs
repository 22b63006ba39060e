//! Fields that a declaration leaves out, and that an edit may add.

use std::rc::Rc;

use glam::DVec3;
use teacup_sim::script::layout::{Layout, Placed, has_own_pose};
use teacup_world::level::Kind;

use super::calls::Call;
use super::knob::Site;
use super::number::{shortest, spell, spell_vector};
use super::reading::parent_pose;
use super::splice::Slot;
use super::syntax::{Form, Node};
use super::trail::Trail;
use super::wish::EXACT;

#[derive(Clone)]
pub struct LeftOut {
    pub slot: Slot,
    /// What goes before the `=`.
    pub key: &'static str,
    /// One for a number, and three for a vector. At first they are what the field comes to without it.
    pub values: Vec<f64>,
}

impl LeftOut {
    pub fn text(&self) -> String {
        let value = match self.values[..] {
            [x, y, z] => spell_vector(DVec3::new(x, y, z)),
            _ => spell(self.values[0]),
        };
        format!("{} = {value}", self.key)
    }

    /// One for each of its numbers.
    pub fn sites(slot: &Slot, key: &'static str, values: &[f64]) -> Vec<Site> {
        let field = Rc::new(Self {
            slot: slot.clone(),
            key,
            values: values
                .iter()
                .map(|&it| shortest(it, EXACT / 10.0))
                .collect(),
        });
        let site = |axis| Site::LeftOut(field.clone(), axis);
        (0..values.len()).map(site).collect()
    }
}

fn fields_of(layout: &Layout, thing: &Placed) -> Vec<(&'static str, Vec<f64>)> {
    if !has_own_pose(thing.kind) {
        return Vec::new();
    }
    let vector = |vector: DVec3| vector.to_array().to_vec();
    let position = parent_pose(layout, thing).to_local(thing.pose.position);
    if thing.kind == Kind::Character {
        return vec![
            ("spawn", vector(position)),
            ("spawn_yaw", vec![thing.rotation.y]),
            ("radius", vec![thing.size.x / 2.0]),
            ("height", vec![thing.size.y]),
        ];
    }
    // A value in place of a function would stop the motion.
    let [moves, turns, _] = thing.motions.each_ref().map(Option::is_some);
    let fields = [
        (!moves).then(|| ("position", vector(position))),
        (!turns).then(|| ("rotation", vector(thing.rotation))),
        Some(("size", vector(thing.size))),
    ];
    fields.into_iter().flatten().collect()
}

fn has_key(table: Node, key: &str) -> bool {
    table.children().any(|entry| entry.word() == Some(key))
}

/// The table that an argument is, or that it names.
fn table_of(argument: Node) -> Option<Node> {
    let value = argument.local_value().unwrap_or(argument);
    (value.form() == Form::Table).then_some(value)
}

/// The sites of each field that could be added, with the outermost call's first.
pub fn candidates(
    layout: &Layout,
    thing: &Placed,
    calls: &[Call],
    trail: &Trail,
) -> Vec<Vec<Site>> {
    let mut tables = Vec::new();
    let mut bare_calls = Vec::new();
    // A helper's table can become the thing's fields only if the declaration has none of its own.
    let has_own = |call: &Call| {
        let mut arguments = call.arguments.children();
        call.is_maker() && arguments.any(|it| it.form() == Form::Table)
    };
    let is_passed_on = !calls.iter().any(has_own);
    for call in calls
        .iter()
        .rev()
        .filter(|it| is_passed_on || it.is_maker())
    {
        let own: Vec<_> = call.arguments.children().filter_map(table_of).collect();
        if own.is_empty() && call.is_maker() && call.arguments.children().len() < 2 {
            bare_calls.push(call.arguments);
        }
        tables.extend(own);
    }

    let mut found = Vec::new();
    for (key, values) in fields_of(layout, thing) {
        if tables.iter().all(|&table| !has_key(table, key)) || is_passed_on {
            let lacking = tables.iter().filter(|&&table| !has_key(table, key));
            let slots = lacking.map(|&table| Slot::in_table(table));
            let slots = slots.chain(bare_calls.iter().map(|&call| Slot::as_new_table(call)));
            found.extend(slots.map(|slot| LeftOut::sites(&slot, key, &values)));
        }
    }
    let is_about_origin = |table: &&Node| {
        let callee = table.parent().and_then(Node::callee);
        matches!(callee, Some("wave" | "circle")) && !has_key(**table, "center")
    };
    if thing.motions[..2].iter().any(Option::is_some) {
        let slots = trail.tables.iter().filter(is_about_origin);
        found.extend(slots.map(|&it| LeftOut::sites(&Slot::in_table(it), "center", &[0.0; 3])));
    }
    found
}

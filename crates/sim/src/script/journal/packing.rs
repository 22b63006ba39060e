//! Between the journal's steps and their packed form.

use crate::script::model::ids::FieldRef;
use crate::script::model::journal::Undo;
use crate::script::model::packed::{Former, Packed, Subject};
use crate::script::model::value::Value;
use teacup_world::level::Id;

/// A shorter run of steps would save less than its pack costs.
const SHORTEST_RUN: usize = 8;

#[inline]
fn packed_form(step: &Undo) -> Option<(Id, Subject, Former)> {
    Some(match *step {
        Undo::Field(FieldRef::Thing(id, field), Value::Vector(vector)) => {
            (id, Subject::VectorField(field), Former::Vector(vector))
        }
        Undo::Field(FieldRef::Thing(id, field), Value::Number(number)) => {
            (id, Subject::NumberField(field), Former::Number(number))
        }
        Undo::StateNumber(id, ref path, number) => (
            id,
            Subject::StateNumber(path.clone()),
            Former::Number(number),
        ),
        _ => return None,
    })
}

/// Takes the steps, and gives them in the same order with runs of them packed, and the bytes that
/// those take, apart from what the steps hold.
pub fn pack(steps: &mut Vec<Undo>) -> (Vec<Undo>, usize) {
    let mut out = Vec::new();
    let mut bytes = 0;
    let mut rest = steps.drain(..);
    while !rest.as_slice().is_empty() {
        let mut packed = Packed::default();
        let forms = rest.as_slice().iter().map_while(packed_form);
        let pushed = forms.map(|(id, subject, former)| packed.push(id, subject, former));
        let length = pushed.take_while(|&fits| fits).count();
        if length < SHORTEST_RUN {
            out.extend(rest.by_ref().take(length.max(1)));
        } else {
            rest.by_ref().take(length).for_each(drop);
            bytes += packed.shrink();
            out.push(Undo::Packed(Box::new(packed)));
        }
    }
    out.shrink_to_fit();
    bytes += size_of_val(&*out);
    (out, bytes)
}

pub fn unpack(packed: &Packed) -> Vec<Undo> {
    let step = |(id, subject, former): (Id, &Subject, Former)| {
        let value = match former {
            Former::Vector(vector) => Value::Vector(vector),
            Former::Number(number) => Value::Number(number),
        };
        match *subject {
            Subject::VectorField(field) | Subject::NumberField(field) => {
                Undo::Field(FieldRef::Thing(id, field), value)
            }
            Subject::StateNumber(ref path) => Undo::StateNumber(id, path.clone(), value.number()),
        }
    };
    packed.steps().map(step).collect()
}

/// Takes the steps of some fields out of a pack.
pub fn remove_fields(packed: &mut Packed, is_removed: impl Fn(FieldRef) -> bool) {
    let mut kept = Packed::default();
    for (id, subject, former) in packed.steps() {
        match *subject {
            Subject::VectorField(field) | Subject::NumberField(field)
                if is_removed(FieldRef::Thing(id, field)) => {}
            _ => _ = kept.push(id, subject.clone(), former),
        }
    }
    kept.shrink();
    *packed = kept;
}

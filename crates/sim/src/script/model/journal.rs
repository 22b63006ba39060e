//! What scripts changed, as the steps that undo it.
//!
//! Changes are kept field by field and not as whole things. A rewind therefore undoes only what play
//! did, and leaves what a reload has declared since.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use bevy_platform::collections::HashMap;

use super::bindings::Binding;
use super::ids::{FieldRef, ModId, Owner};
use super::packed::Packed;
use super::plain::{Additions, Plain, Table};
use super::value::Value;
use teacup_world::level::drive::Clock;
use teacup_world::level::{Id, LocalPose, PropMotion};

/// A tick with more changes than this cannot be rewound, and no more of them are kept.
const MOST_STEPS: usize = 1 << 20;
/// What a removed thing holds on to until it can no longer be brought back, and what a binding does.
const REMOVED_THING_BYTES: usize = 800;
const BINDING_BYTES: usize = 256;
/// Counted for a tick that cannot be rewound: more than any history holds.
pub const UNBOUNDED: usize = 1 << 40;

/// What `world.emit` has sent.
#[derive(Clone)]
pub struct Message {
    /// As `mod:event`.
    pub name: Arc<str>,
    /// A table whose one item is the data.
    pub data: Option<Rc<Table>>,
    pub bytes: usize,
}

#[derive(Clone)]
pub enum Undo {
    Field(FieldRef, Value),
    Clock(Id, Clock),
    Pose(Id, LocalPose),
    Prop(Id, Box<(LocalPose, PropMotion)>),
    /// With the count of its kind's unnamed things before.
    Made(Id, u32),
    Removed(Id),
    /// With the load of its mod that it is from.
    State(Owner, Option<Rc<Table>>, u32),
    /// A number in a thing's state, with the keys that lead to it.
    StateNumber(Id, Rc<[Plain]>, f64),
    /// Many steps of a tick that has been kept.
    Packed(Box<Packed>),
    Random(ModId, u64),
    /// A platform, and who. One that left has the place that it had among the occupants.
    Entered(Id, Id),
    Left(Id, Id, usize),
    Sent,
    Delivered(Vec<Message>),
    Listened(ModId),
    Rebound(Vec<Binding>),
}

impl Undo {
    pub fn thing(&self) -> Option<Id> {
        match *self {
            Self::Field(FieldRef::Thing(id, _), _)
            | Self::State(Owner::Thing(id), ..)
            | Self::StateNumber(id, ..)
            | Self::Clock(id, _)
            | Self::Pose(id, _)
            | Self::Prop(id, _)
            | Self::Entered(id, _)
            | Self::Left(id, ..)
            | Self::Made(id, _)
            | Self::Removed(id) => Some(id),
            _ => None,
        }
    }

    /// What it holds beyond its own size.
    #[inline]
    fn bytes(&self) -> usize {
        match self {
            Self::Removed(_) => REMOVED_THING_BYTES,
            Self::Field(_, value) => value.bytes(),
            Self::Prop(_, before) => size_of_val(&**before),
            Self::Delivered(messages) => messages
                .iter()
                .map(|message| size_of::<Message>() + message.name.len() + message.bytes)
                .sum(),
            Self::Rebound(bindings) => bindings.len() * BINDING_BYTES,
            _ => 0,
        }
    }
}

/// How to undo what has happened since the last tick was kept.
#[derive(Clone, Default)]
pub struct Journal {
    pub steps: Vec<Undo>,
    /// What the steps hold beyond their own size.
    pub bytes: usize,
    /// Each prop as it was last seen.
    pub props: BTreeMap<Id, (LocalPose, PropMotion)>,
    /// The keys that reloads have added to each state.
    pub additions: HashMap<Owner, Additions>,
}

impl Journal {
    #[inline]
    pub fn push(&mut self, step: Undo) {
        self.bytes += step.bytes();
        // These two also say when a thing can be let go, so they are never dropped.
        if self.steps.len() < MOST_STEPS || matches!(step, Undo::Made(..) | Undo::Removed(_)) {
            self.steps.push(step);
        } else {
            self.bytes = self.bytes.max(UNBOUNDED);
        }
    }

    pub fn total_bytes(&self) -> usize {
        size_of_val(&*self.steps) + self.bytes
    }

    pub fn take(&mut self) -> Vec<Undo> {
        self.bytes = 0;
        std::mem::take(&mut self.steps)
    }
}

//! What the scripts keep about each thing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use bevy_platform::collections::HashMap;

use super::ids::{FieldId, ModId};
use super::plain::Table;
use super::signature::Signature;
use super::value::{Callback, Stored, Value};
use teacup_luau::{Key, Place};
use teacup_world::level::drive::Clock;
use teacup_world::level::{Id, Kind};
use teacup_world::shared::{Shared, SharedVec};

/// The functions that run on every tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Position,
    Rotation,
    Scale,
    Update,
}

impl Channel {
    pub const POSE: [Self; 3] = [Self::Position, Self::Rotation, Self::Scale];
}

/// What is needed on every tick of a thing that moves. It is apart from the [`Record`] to stay in cache.
#[derive(Clone, Default)]
pub struct Motor {
    pub clock: Clock,
    /// By channel.
    pub functions: [Option<Callback>; 4],
    /// Its place in the order of its mod's declarations, or of all that was made in play.
    pub sequence: u32,
    /// A function of its has failed, so it holds its pose.
    pub frozen: bool,
    /// Its pose functions have not run yet.
    pub unposed: bool,
    /// Its scale was given as a vector, and reads back as one.
    pub uneven_scale: bool,
    /// Whether it is among the movers.
    pub listed: bool,
}

impl Motor {
    #[inline]
    pub fn function(&self, channel: Channel) -> Option<&Callback> {
        self.functions[channel as usize].as_ref()
    }

    pub fn has_functions(&self) -> bool {
        self.functions.iter().any(Option::is_some)
    }
}

/// The calls that led to a line, the innermost first. There are none at the top of a main script.
pub type Callers = Option<Rc<[Place]>>;

#[derive(Clone, Default)]
pub struct Record {
    pub owner: ModId,
    /// The line that made it. A slot that no script uses has none.
    pub place: Option<Place>,
    pub callers: Callers,
    /// What scripts call its kind, such as "platform".
    pub kind_name: &'static str,
    /// The load whose top level declared it. None, if a callback made it.
    pub declared_in: Option<u32>,
    pub removed_in_play: bool,
    /// Empty, unless it was declared with no name.
    pub signature: Signature,
    /// The declared thing that a callback copied it from.
    pub copy_of: Option<Id>,
    pub tags: Vec<Arc<str>>,
    pub stored: Stored,
    /// What those of its stored fields that are functions last returned.
    pub computed: Stored,
    /// As the script wrote it.
    pub color: Option<Arc<str>>,
    pub declared_time: Option<f64>,
    /// The declared values of the fields that have been assigned since.
    pub overridden: Vec<(FieldId, Value)>,
    /// Its state is kept here until its code asks for it, and in Lua from then on.
    pub state: Option<Arc<Table>>,
    pub state_table: Option<Key>,
    /// The table that was declared, and the bytes that it holds.
    pub declared_state: Option<Arc<Table>>,
    pub state_bytes: usize,
}

impl Record {
    /// The line that made it, and then each call that led there.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let callers = self.callers.as_deref().unwrap_or_default();
        self.place.iter().chain(callers)
    }

    /// A stored field's value, or if that is a function, what it last returned.
    pub fn shown(&self, name: &str) -> Value {
        match self.stored.get(name) {
            Value::Function(_) => self.computed.get(name),
            value => value,
        }
    }

    /// What was declared for a field that has been assigned since.
    #[inline]
    pub fn declared(&self, field: FieldId) -> Option<&Value> {
        let found = self.overridden.iter().find(|(known, _)| *known == field);
        found.map(|(_, value)| value)
    }
}

/// How far a tick has come through the platforms. Each one's clock advances at its turn.
#[derive(Clone, Copy, Default)]
pub enum Turn {
    NoneYet,
    Of(Id),
    #[default]
    AllDone,
}

/// The records of all the things that scripts have made.
#[derive(Clone, Default)]
pub struct Things {
    /// These two go by the slot of the thing.
    records: SharedVec<Record>,
    motors: SharedVec<Motor>,
    /// The platforms that have functions to run. `movers_changed` says that it is due to be sorted.
    pub movers: Rc<Vec<(Id, ModId)>>,
    pub movers_changed: bool,
    pub turn: Turn,
    /// Whether any thing has been given a function of another mod than its own.
    pub has_guests: bool,
    /// Platforms that the level has stopped driving in this tick, whose turn is still to come, by that turn.
    pub late: BTreeMap<(usize, u32), Id>,
    /// Platforms that have been given functions, and that the level may be able to drive.
    pub newly_moving: Vec<(Id, ModId)>,
    /// Things made by callbacks that have not been put in place yet.
    pub newborn: Vec<Id>,
    /// Who is on or in each platform that has anyone.
    pub occupants: BTreeMap<Id, Vec<Id>>,
    /// The `who` of the callback that is running. It can be used even if this tick has removed it.
    pub departing: Option<Id>,
    /// What callbacks made and have removed, the oldest first.
    pub removed: VecDeque<Id>,
    /// Those of the last thing that had any.
    last_callers: Callers,
    live: HashMap<Kind, Shared<BTreeSet<Id>>>,
    tagged: Shared<HashMap<Arc<str>, Shared<BTreeSet<Id>>>>,
}

impl Things {
    pub fn insert(&mut self, id: Id, record: Record, motor: Motor) {
        while self.records.len() <= id.index() {
            self.records.push(Record::default());
            self.motors.push(Motor::default());
        }
        if !self.records[id.index()].tags.is_empty() {
            self.set_tags(id, Vec::new());
        }
        self.records[id.index()] = record;
        self.motors[id.index()] = motor;
    }

    /// The things that one loop or one call of a helper makes all hold the same list.
    pub fn share_callers(&mut self, callers: &[Place]) -> Callers {
        if callers.is_empty() {
            return None;
        }
        if self.last_callers.as_deref() != Some(callers) {
            self.last_callers = Some(callers.into());
        }
        self.last_callers.clone()
    }

    pub fn take(&mut self, id: Id) -> Record {
        self.set_tags(id, Vec::new());
        self.occupants.remove(&id);
        self.motors[id.index()] = Motor::default();
        std::mem::take(&mut self.records[id.index()])
    }

    /// Whether a script has made what is in the thing's slot.
    #[inline]
    pub fn has(&self, id: Id) -> bool {
        self.records
            .get(id.index())
            .is_some_and(|record| record.place.is_some())
    }

    #[inline]
    pub fn record(&self, id: Id) -> &Record {
        &self.records[id.index()]
    }

    #[inline]
    pub fn record_mut(&mut self, id: Id) -> &mut Record {
        &mut self.records[id.index()]
    }

    #[inline]
    pub fn motor(&self, id: Id) -> &Motor {
        &self.motors[id.index()]
    }

    #[inline]
    pub fn motor_mut(&mut self, id: Id) -> &mut Motor {
        &mut self.motors[id.index()]
    }

    #[inline]
    pub fn is_unposed(&self, id: Id) -> bool {
        let motor = self.motors.get(id.index());
        motor.is_some_and(|motor| motor.unposed)
    }

    /// The things of a kind that are not removed, oldest first, each with its mod. Platforms are too many to list.
    pub fn live(&self, kind: Kind) -> Vec<(Id, ModId)> {
        let ids = self.live.get(&kind).into_iter().flat_map(|ids| ids.iter());
        ids.map(|&id| (id, self.record(id).owner)).collect()
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.live.get(&kind).map_or(0, |ids| ids.len())
    }

    /// The things that have a tag, removed or not, oldest first.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = Id> {
        self.tagged
            .get(tag)
            .into_iter()
            .flat_map(|ids| ids.iter())
            .copied()
    }

    pub fn set_tags(&mut self, id: Id, tags: Vec<Arc<str>>) {
        for old in std::mem::take(&mut self.records[id.index()].tags) {
            let Some(ids) = self.tagged.get_mut(&old) else {
                continue;
            };
            ids.remove(&id);
            if ids.is_empty() {
                self.tagged.remove(&old);
            }
        }
        for tag in &tags {
            self.tagged.entry(tag.clone()).or_default().insert(id);
        }
        self.records[id.index()].tags = tags;
    }

    pub fn set_live(&mut self, id: Id, kind: Kind, is_live: bool) {
        if kind == Kind::Platform {
            return;
        }
        let ids = self.live.entry(kind).or_default();
        if is_live {
            ids.insert(id);
        } else {
            ids.remove(&id);
        }
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.iter()
    }

    pub fn motors(&self) -> impl Iterator<Item = &Motor> {
        self.motors.iter()
    }

    /// About how much memory it holds that it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        // A record's lists take about as much again as the record.
        2 * self.records.bytes_apart_from(&other.records)
            + self.motors.bytes_apart_from(&other.motors)
    }

    /// The line that made the thing which holds this function.
    pub fn place_of(&self, is_wanted: impl Fn(&Callback) -> bool) -> Option<Place> {
        let holds = |(record, motor): &(&Record, &Motor)| {
            motor
                .functions
                .iter()
                .flatten()
                .chain(record.stored.functions())
                .any(&is_wanted)
        };
        let (record, _) = self.records.iter().zip(self.motors()).find(holds)?;
        record.place.clone()
    }
}

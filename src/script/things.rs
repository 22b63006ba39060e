//! What the scripts keep about each thing, and how things are made and removed.

use std::rc::Rc;
use std::sync::Arc;

use super::clocks::Clock;
use super::fields::Field;
use super::host::{Host, ModId, Turn};
use super::journal::Undo;
use super::names::name_key;
use super::plain::Table;
use super::value::Value;
use super::vm::{Place, Ref};
use crate::level::{Id, Kind, LocalPose, Pose, Thing};

/// The functions that run on every tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    Position,
    Rotation,
    Scale,
    Update,
}

impl Channel {
    /// The channel of a pose field.
    pub fn named(field: &str) -> Option<Self> {
        match field {
            "position" => Some(Self::Position),
            "rotation" => Some(Self::Rotation),
            "scale" => Some(Self::Scale),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Handler {
    Enter,
    Leave,
    Touch,
}

/// What is needed on every tick of a thing that moves.
#[derive(Clone, Default)]
pub(super) struct Motor {
    pub clock: Clock,
    pub functions: [Option<Ref>; 4],
    /// The first tick from which its pose is in the journal, and cannot be worked out from its clock.
    pub impure_since: Option<u64>,
    /// Its place in the order of its mod's declarations, or of all that was made in play.
    pub sequence: u32,
    /// A function of its has failed, so it holds its pose.
    pub frozen: bool,
    /// Its pose functions have not run yet.
    pub unposed: bool,
    pub uneven_scale: bool,
    /// Whether it is among the host's movers.
    pub listed: bool,
}

#[derive(Clone, Default)]
pub(super) struct Record {
    pub module: ModId,
    /// The file and line that made it.
    pub file: Arc<str>,
    pub line: u32,
    /// The load whose top level declared it. None, if a callback made it.
    pub declared_in: Option<u32>,
    pub removed_in_play: bool,
    pub handlers: Option<Box<[Option<Ref>; 3]>>,
    /// As the script wrote it.
    pub color: Option<Arc<str>>,
    pub declared_time: Option<f64>,
    /// The declared values of the fields that have been assigned since.
    pub overridden: Vec<(&'static Field<Id>, Value)>,
    /// Its state as last captured, and the Lua table once a script has asked for one.
    pub state: Option<Rc<Table>>,
    pub state_table: Option<Ref>,
    pub state_bytes: usize,
}

impl Record {
    pub fn handler(&self, handler: Handler) -> Option<Ref> {
        self.handlers.as_ref()?[handler as usize].clone()
    }
}

impl Host {
    pub fn record(&self, id: Id) -> &Record {
        &self.records[id.index()]
    }

    pub fn record_mut(&mut self, id: Id) -> &mut Record {
        &mut self.records[id.index()]
    }

    pub fn motor(&self, id: Id) -> &Motor {
        &self.motors[id.index()]
    }

    /// Whether a script made it. A Rust game may add things of its own.
    pub fn is_scripted(&self, id: Id) -> bool {
        self.game.level.knows(id)
            && self
                .records
                .get(id.index())
                .is_some_and(|record| record.line > 0)
    }

    pub fn world_pose(&self, id: Id) -> Pose {
        let pose = self.game.level.wanted_pose(id);
        if self.game.level.thing(id).kind == Kind::Satellite {
            Pose {
                position: pose.position + self.game.player.middle(),
                ..pose
            }
        } else {
            pose
        }
    }

    /// A channel's function, or else its value.
    pub fn channel(&self, id: Id, channel: Channel) -> Value {
        self.motor(id).functions[channel as usize]
            .clone()
            .map_or_else(|| self.channel_value(id, channel), Value::from)
    }

    pub fn channel_value(&self, id: Id, channel: Channel) -> Value {
        let pose = self.game.level.local(id);
        match channel {
            Channel::Position => pose.position.into(),
            Channel::Rotation => pose.rotation.into(),
            Channel::Scale if self.motor(id).uneven_scale => pose.scale.into(),
            Channel::Scale => f64::from(pose.scale.x).into(),
            Channel::Update => Value::Nil,
        }
    }

    pub fn set_channel(&mut self, id: Id, channel: Channel, value: Value) {
        let motor = &mut self.motors[id.index()];
        match (&value, channel) {
            (Value::Function(_), Channel::Update) | (Value::Nil, _) => {}
            (Value::Function(_), _) => {
                (motor.frozen, motor.unposed) = (false, motor.unposed || self.loading.is_some())
            }
            (_, Channel::Position) => self.game.level.place(id).position = value.vector(),
            (_, Channel::Rotation) => self.game.level.place(id).rotation = value.vector(),
            (_, _) => {
                (self.game.level.place(id).scale, motor.uneven_scale) =
                    (value.vector(), matches!(value, Value::Vector(_)))
            }
        }
        motor.functions[channel as usize] = value.function();
        if self.loading.is_some() {
            self.game.level.arrive(id);
        }
        self.enlist(id);
    }

    fn enlist(&mut self, id: Id) {
        let motor = &mut self.motors[id.index()];
        if !motor.listed
            && motor.functions.iter().any(Option::is_some)
            && self.game.level.thing(id).kind == Kind::Platform
        {
            (motor.listed, self.movers_changed) = (true, true);
            Rc::make_mut(&mut self.movers).push((id, self.records[id.index()].module));
        }
    }

    /// The platforms with functions to run: each mod's in the order declared, then those made in play.
    pub fn movers(&mut self) -> Rc<Vec<(Id, ModId)>> {
        if std::mem::take(&mut self.movers_changed) {
            let (level, motors) = (&self.game.level, &mut self.motors);
            let mut movers = Rc::unwrap_or_clone(std::mem::take(&mut self.movers));
            movers.retain(|&(id, _)| {
                level.knows(id) && {
                    let motor = &mut motors[id.index()];
                    motor.listed = level.is_live(id) && motor.functions.iter().any(Option::is_some);
                    motor.listed
                }
            });
            movers.sort_by_key(|&(id, _)| self.place_in_turn(id));
            self.movers = Rc::new(movers);
        }
        self.movers.clone()
    }

    /// Adds a thing with default fields. At a reload, one that was declared before keeps its id.
    pub fn create(
        &mut self,
        module: ModId,
        name: Option<&str>,
        mut thing: Thing,
        parent: Option<Id>,
        place: Option<Place>,
    ) -> Result<Id, String> {
        let (unnamed, kind) = (self.mods[module].unnamed[thing.kind as usize], thing.kind);
        let former = self.christen(module, name, &mut thing)?;
        let (id, listed, state) = match former {
            Some(id) => {
                self.game
                    .level
                    .redefine(id, thing, LocalPose::default(), parent);
                (id, self.motor(id).listed, self.record_mut(id).state.take())
            }
            None => (
                self.game.level.add(thing, LocalPose::default(), parent),
                false,
                None,
            ),
        };
        if self.records.len() <= id.index() {
            self.records.resize(id.index() + 1, Record::default());
            self.motors.resize(id.index() + 1, Motor::default());
        }
        let since = if self.loading.is_some() {
            0
        } else {
            self.game.level.tick - u64::from(matches!(self.turn, Turn::NoneYet))
        };
        let (book, declared) = (&mut self.mods[module], self.loading.is_some());
        if let Some(place) = place.filter(|place| *book.last_file != *place.file) {
            book.last_file = place.file.into();
        }
        let (file, line) = (book.last_file.clone(), place.map_or(1, |place| place.line));
        self.records[id.index()] = Record {
            module,
            file,
            line,
            declared_in: declared.then_some(book.generation),
            state,
            ..Record::default()
        };
        self.motors[id.index()] = Motor {
            clock: Clock {
                start: 0.0,
                since,
                rate: 1.0,
            },
            sequence: if declared {
                book.declarations.len() as u32
            } else {
                id.serial
            },
            unposed: true,
            listed,
            ..Motor::default()
        };
        match kind {
            Kind::Satellite => _ = self.satellites.insert(id),
            Kind::Prop => _ = self.props.insert(id, Default::default()),
            Kind::Platform | Kind::Character | Kind::Joint => {}
        }
        if let Some(loading) = &mut self.loading {
            book.declarations.push(id);
            loading.unposed.push(id);
        } else {
            self.newborn.push(id);
            self.journal(Undo::Made(id, unnamed));
        }
        if former.is_none() {
            self.register(module, id);
        }
        Ok(id)
    }

    /// Removes a thing and its children, in a way that a rewind can undo.
    pub fn remove(&mut self, id: Id) {
        for member in self.game.level.family(id) {
            self.set_removed(member, true);
            self.record_mut(member).removed_in_play = self.loading.is_none();
            self.journal(Undo::Removed(member));
        }
    }

    pub fn set_removed(&mut self, id: Id, removed: bool) {
        let (key, record) = (
            name_key(self.game.level.thing(id)),
            &mut self.records[id.index()],
        );
        let book = &mut self.mods[record.module];
        if record.declared_in.is_none() {
            match book.made.get(&key) {
                Some(&named) if removed && named == id => _ = book.made.remove(&key),
                None if !removed
                    && !book
                        .declared
                        .get(&key)
                        .is_some_and(|&twin| self.game.level.is_live(twin)) =>
                {
                    _ = book.made.insert(key, id)
                }
                _ if !removed => return,
                _ => {}
            }
        }
        record.removed_in_play = removed;
        if record.state_table.is_some() && !removed {
            book.exposed.insert(id);
        }
        self.game.level.set_removed(id, removed);
        self.movers_changed |= self.motor(id).listed;
        self.enlist(id);
        if self.game.level.thing(id).kind == Kind::Satellite {
            if removed {
                self.satellites.remove(&id)
            } else {
                self.satellites.insert(id)
            };
        }
    }

    /// Lets go of things for good.
    pub fn discard(&mut self, ids: &[Id]) {
        for &id in ids {
            if self.is_scripted(id) {
                self.set_removed(id, true);
                let record = std::mem::take(&mut self.records[id.index()]);
                let book = &mut self.mods[record.module];
                book.state_bytes = book.state_bytes.saturating_sub(record.state_bytes);
                book.exposed.remove(&id);
                let key = name_key(self.game.level.thing(id));
                if book.declared.get(&key) == Some(&id) {
                    Rc::make_mut(&mut book.declared).remove(&key);
                }
                self.motors[id.index()] = Motor::default();
                self.props.remove(&id);
                if !self.additions.is_empty() {
                    self.additions.remove(&super::host::Owner::Thing(id));
                }
            }
        }
        self.game.level.discard(ids);
    }
}

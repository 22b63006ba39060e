//! Moving `state` tables between Lua and the host.

use super::Scripts;
use super::host::{Host, ModId, Owner};
use super::journal::{UNBOUNDED, Undo};
use super::plain::{Capture, TooLarge};
use super::vm::{Allowance, Kind, Lua};

/// Bytes of state that are compared on every tick, for rewind. More would stall the game.
const MOST_PER_TICK: usize = 24 << 20;
/// Bytes of state that a reload carries over.
pub(super) const MOST_CARRIED: usize = 768 << 20;
const TICKS_BETWEEN_TRIES: u32 = 600;

/// Pushes the table, if the owner has one in Lua.
fn push_state(lua: Lua, host: &Host, owner: Owner) -> bool {
    match owner {
        Owner::Mod(_) => drop(lua.get_field(Lua::GLOBALS, "state")),
        Owner::Thing(id) => host
            .record(id)
            .state_table
            .as_ref()
            .map_or_else(|| lua.push_nil(), |table| lua.push_key(table.key())),
    }
    lua.kind(-1) == Kind::Table
}

/// Brings the host's copies of a mod's states up to date, and journals those that changed.
/// Gives a message for each value that had to be left out.
pub(super) fn capture(
    lua: Lua,
    host: &mut Host,
    allowance: usize,
) -> Result<Vec<String>, TooLarge> {
    let module = lua.context().module;
    let (mut reader, mut faults, top) = (Capture::new(lua, allowance), Vec::new(), lua.top());
    let things: Vec<_> = host.mods[module].exposed.iter().copied().collect();
    for owner in std::iter::once(Owner::Mod(module)).chain(things.into_iter().map(Owner::Thing)) {
        lua.truncate(top);
        if !push_state(lua, host, owner) {
            continue;
        }
        let before = match owner {
            Owner::Mod(_) => Some(&host.mods[module].state),
            Owner::Thing(id) => host.record(id).state.as_ref(),
        };
        let now = reader.read(top + 1, before)?;
        if !before.is_some_and(|before| std::rc::Rc::ptr_eq(before, &now)) {
            let before = match owner {
                Owner::Mod(_) => Some(std::mem::replace(&mut host.mods[module].state, now)),
                Owner::Thing(id) => host.record_mut(id).state.replace(now),
            };
            host.journal(Undo::State(owner, before, host.mods[module].generation));
        }
        if !reader.faults.is_empty() {
            let (place, whose) = match owner {
                Owner::Mod(_) => (host.main_line(module), String::new()),
                Owner::Thing(id) => (
                    format!("{}:{}", host.record(id).file, host.record(id).line),
                    format!("{}'s ", host.game.level.thing(id).name),
                ),
            };
            faults.extend(reader.faults.drain(..).map(|fault| {
                format!("{place}: {whose}{fault}; it is left out of reloads and rewinds")
            }));
            faults.truncate(20);
        }
        if let Owner::Thing(id) = owner
            && !host.game.level.is_live(id)
        {
            host.mods[module].exposed.remove(&id);
        }
    }
    host.undo_bytes += reader.fresh;
    lua.truncate(top);
    Ok(faults)
}

impl Host {
    /// The place given for a fault that has no line of its own.
    pub fn main_line(&self, module: ModId) -> String {
        let book = &self.mods[module];
        let main = book
            .packages
            .as_ref()
            .and_then(|packages| packages.get(&book.name)?.main.as_deref());
        format!("{}/{}:1", book.name, main.unwrap_or(crate::mods::MAIN))
    }
}

impl Scripts {
    /// Journals all that has changed and that no assignment told of.
    pub(super) fn capture_changes(&self) {
        for (module, vm) in self.running() {
            let mut host = self.host.borrow_mut();
            let book = &mut host.mods[module];
            if book.capture_pause > 0 {
                book.capture_pause -= 1;
                host.undo_bytes = UNBOUNDED;
            } else if std::mem::take(&mut book.ran) {
                match vm.enter(Allowance::Host, |lua| {
                    capture(lua, &mut host, MOST_PER_TICK)
                }) {
                    Ok(Ok(faults)) => faults.iter().for_each(|fault| host.report(module, fault)),
                    _ => {
                        (host.mods[module].capture_pause, host.undo_bytes) =
                            (TICKS_BETWEEN_TRIES, UNBOUNDED)
                    }
                }
            }
        }
        self.host.borrow_mut().journal_the_rest();
    }

    /// Undoes steps, in the host and in Lua.
    pub(super) fn undo(&self, steps: Vec<Undo>) {
        let mut host = self.host.borrow_mut();
        let mut owners = host.undo(steps);
        owners.retain(|&owner| {
            if let Owner::Thing(id) = owner {
                host.game.level.knows(id)
            } else {
                true
            }
        });
        for (module, vm) in self.running() {
            let write = |lua: Lua| {
                for &owner in owners
                    .iter()
                    .filter(|&&owner| host.module_of(owner) == module)
                {
                    let top = lua.top();
                    match (push_state(lua, &host, owner), owner) {
                        (_, Owner::Mod(_)) => {
                            host.mods[module].state.write_over(lua);
                            lua.set_field(Lua::GLOBALS, "state");
                        }
                        (true, Owner::Thing(id)) => host
                            .record(id)
                            .state
                            .clone()
                            .unwrap_or_default()
                            .write_over(lua),
                        (false, _) => {}
                    }
                    lua.truncate(top);
                }
            };
            // It fails only for a mod that is out of memory, which is stopped and is told so.
            let _ = vm.enter(Allowance::Host, write);
        }
    }
}

//! What a player can ask for that is not input, and its form in a recording.

use serde_json::Value;
use teacup_mods::{BASE, Origin, Resolved, check_level};

use super::playthrough::{Playthrough, start_watching, tell_what_is_watched};
use super::questions::Question;
use crate::input::recording::{Cue, ModSet, Order};
use crate::log::Entry;
use crate::script::ConsoleError;

pub enum Command {
    Restart,
    /// Starts this level of the game.
    Enter(String),
    /// Starts a game made of these mods.
    Play(Vec<Origin>),
    /// Changes the set of mods, and plays on.
    Switch(Vec<Origin>),
    /// Changes a mod's setting, and reloads the mod.
    Set {
        mod_name: String,
        name: String,
        value: Value,
    },
    /// Reads the files now, and reloads what has changed, or with `force` everything.
    Reload {
        force: bool,
    },
}

impl Playthrough {
    pub fn obey(&mut self, command: Command) {
        self.store_saved_data();
        let order = match command {
            Command::Restart => {
                self.timeline.restart(&mut self.simulation, None);
                Some(Order::Restart(1))
            }
            Command::Enter(level) => {
                self.simulation.choose_level(Some(&level));
                self.timeline.restart(&mut self.simulation, None);
                Some(Order::Level(level))
            }
            Command::Play(origins) => {
                self.request.level = None;
                self.simulation.choose_level(None);
                let (mods, set) = self.switch_to(origins);
                if self.watcher.is_some() {
                    tell_what_is_watched(&self.request, &mods);
                }
                self.timeline.restart(&mut self.simulation, Some(mods));
                Some(Order::Play(set))
            }
            Command::Switch(origins) => {
                let (mods, set) = self.switch_to(origins);
                self.timeline.reload(&mut self.simulation, mods, false);
                Some(Order::Switch(set))
            }
            Command::Set {
                mod_name,
                name,
                value,
            } => {
                self.request
                    .store
                    .set_setting(&mod_name, &name, value.clone());
                self.timeline
                    .reload(&mut self.simulation, self.request.resolve(), false);
                Some(Order::Setting {
                    r#mod: mod_name,
                    name,
                    value,
                })
            }
            Command::Reload { force } => {
                self.timeline
                    .reload(&mut self.simulation, self.request.resolve(), force);
                None
            }
        };
        self.unrecorded.extend(order.map(Cue::Order));
        self.store_saved_data();
    }

    fn switch_to(&mut self, origins: Vec<Origin>) -> (Vec<Resolved>, ModSet) {
        let before = std::mem::replace(&mut self.request.mods, origins);
        self.played.retain(|origin| !before.contains(origin));
        self.played.extend(before);
        let mods = self.request.resolve();
        self.watcher = start_watching(self.watch, &self.request, &mods);
        let set = ModSet {
            mods: self.request.mods.iter().map(Origin::name).collect(),
            start: self.request.beginning(),
        };
        (mods, set)
    }

    /// Runs a line of the console among a mod's globals, and shows what it gives.
    pub fn evaluate(&mut self, mod_name: &str, code: &str) -> Result<String, ConsoleError> {
        self.drop_draft();
        let (mod_name, code) = (mod_name.to_owned(), code.to_owned());
        let order = Order::Console {
            r#mod: mod_name.clone(),
            code: code.clone(),
        };
        self.unrecorded.push(Cue::Order(order));
        self.timeline.evaluate(&mut self.simulation, mod_name, code)
    }

    /// Has each change of an expression's value logged from now on, with what changed it.
    pub fn ask_why(&mut self, question: Question) {
        self.timeline.questions.push(question);
    }

    /// Does what a recording says that the player did.
    pub(super) fn follow(&mut self, order: Order) {
        let command = match order {
            Order::Restart(_) => Some(Command::Restart),
            Order::Level(level) => match check_level(&level, &self.scripts().levels()) {
                Ok(()) => Some(Command::Enter(level)),
                Err(unknown) => {
                    return self.refuse(
                        BASE.into(),
                        format!("the input file goes on in a level, but {unknown}"),
                    );
                }
            },
            Order::Play(set) => self.find(set).map(Command::Play),
            Order::Switch(set) => self.find(set).map(Command::Switch),
            Order::Setting { r#mod, name, value } => Some(Command::Set {
                mod_name: r#mod,
                name,
                value,
            }),
            Order::Console { r#mod, code } => return drop(self.evaluate(&r#mod, &code)),
        };
        command.into_iter().for_each(|command| self.obey(command));
    }

    /// Logs why a line of a recording cannot be followed.
    fn refuse(&mut self, r#mod: String, text: String) {
        let error = Entry::Error {
            r#mod,
            text,
            excerpt: None,
        };
        self.simulation.game_mut().log.extend([error]);
    }

    /// The mods that a recording names, with the settings and saved data that they had. A name is never
    /// taken as a path, so a stranger's recording can load only what the menu would offer.
    fn find(&mut self, set: ModSet) -> Option<Vec<Origin>> {
        let known = self.request.mods.iter().chain(&self.played).cloned();
        let offered: Vec<_> = known.chain(self.request.search.all()).collect();
        let mut origins = Vec::new();
        for name in set.mods {
            let Some(origin) = offered.iter().find(|origin| origin.name() == name) else {
                let text = format!(
                    "the input file goes on with the mod {}, which cannot be found; give its folder with --mods",
                    teacup_text::quoted(&name)
                );
                self.refuse(name, text);
                return None;
            };
            origins.push(origin.clone());
        }
        self.request.store.go_on_from(&set.start);
        Some(origins)
    }
}

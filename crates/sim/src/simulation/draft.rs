//! What the window's editor asks of a game: to stand still, and to show an edit that is not saved yet.

use teacup_luau::Place;
use teacup_mods::{BASE, Resolved};
use teacup_world::level::Id;

use super::event::Event;
use super::playthrough::Playthrough;
use crate::input::devices::Change;
use crate::log::Entry;

/// The action that opens the editor.
pub const EDIT: &str = "edit";

impl Playthrough {
    /// Whether [`EDIT`] is still the tool. A mod that binds an action of that name has it for itself.
    pub fn is_edit_a_tool(&self) -> bool {
        let model = &self.simulation.model;
        let bindings = model.resolved_bindings();
        let edit = bindings.iter().find(|binding| *binding.action == *EDIT);
        edit.is_some_and(|binding| model.mods[binding.owner].name == BASE)
    }

    /// The line that made a thing, and then each call that led there.
    pub fn places_of(&self, id: Id) -> Vec<Place> {
        let model = &self.simulation.model;
        let record = model.is_scripted(id).then(|| model.things.record(id));
        record
            .iter()
            .flat_map(|record| record.places())
            .cloned()
            .collect()
    }

    /// Stops time for the editor, or lets it go on. This is no input, so a recording knows nothing of it.
    pub fn set_editing(&mut self, is_editing: bool) {
        self.store_saved_data();
        self.timeline.is_editing = is_editing;
        self.timeline.rewinding = false;
        self.timeline.advancing = false;
    }

    /// Stands in for [`Self::step`] while editing: it follows saves, and drags of the timeline. Other
    /// changes stay in the list until a step is taken.
    pub fn step_in_editor(&mut self, changes: &mut Vec<Change>) {
        if self.has_draft() {
            return;
        }
        let ticks = |change: &Change| match *change {
            Change::Scrub(ticks) => Some(i64::from(ticks)),
            _ => None,
        };
        if changes.iter().filter_map(ticks).sum::<i64>() != 0 {
            return self.step(std::mem::take(changes));
        }
        // Drags that cancel out would make an ordinary step, which plays a tick.
        changes.retain(|change| ticks(change).is_none());
        self.follow_saves();
    }

    /// Shows this moment as it would be if these files were saved, in place of any earlier draft. Nothing
    /// of it reaches the history, the log or the store. Gives the errors of loading it.
    pub fn show_draft(&mut self, mods: Vec<Resolved>) -> Vec<Entry> {
        match &self.before_draft {
            Some(before) => self.simulation.restore(before),
            None => self.before_draft = Some(self.simulation.snapshot()),
        }
        self.timeline.revision += 1;
        let reload = Event::Reload { mods, force: false };
        let mut logged = self
            .simulation
            .muted(|simulation| _ = reload.apply(simulation));
        logged.retain(Entry::is_error);
        logged
    }

    /// Puts back the moment that a draft took the place of. All that would keep anything does this first.
    pub fn drop_draft(&mut self) {
        if let Some(before) = self.before_draft.take() {
            self.simulation.restore(&before);
            self.timeline.revision += 1;
        }
    }

    pub fn has_draft(&self) -> bool {
        self.before_draft.is_some()
    }
}

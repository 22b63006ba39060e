//! The mod's source: what is selected in it, the edit that is being tried, and saving.

use std::fmt::Display;
use std::sync::Arc;

use bevy::math::DVec3;

use super::chosen::{self, Chosen};
use super::drag::{Steps, rest_on};
use super::source;
use teacup_mods::{BASE, Origin};
use teacup_sim::simulation::{Command, Playthrough};
use teacup_text::tell;
use teacup_tools::edit::{Editor, History, Line, Name, Other, Proposal, Refusal, Selection, Wish};

/// Metres or degrees by which a result may be off, for the sake of shorter numbers.
const SLACK: f64 = 0.002;
const TYPED_SLACK: f64 = 1e-9;

/// What the last thing that was tried came to.
#[derive(Default)]
pub(super) struct Report {
    pub title: String,
    pub is_refusal: bool,
    pub lines: Vec<Line>,
    pub others: Vec<Other>,
}

impl Report {
    fn of(title: &str, proposal: &Proposal) -> Self {
        Self {
            title: title.into(),
            is_refusal: false,
            lines: proposal.lines(),
            others: proposal.others.clone(),
        }
    }

    pub fn note(title: impl Display) -> Self {
        Self {
            title: title.to_string(),
            ..Self::default()
        }
    }

    pub fn refusal(reason: impl Display) -> Self {
        Self {
            is_refusal: true,
            ..Self::note(reason)
        }
    }
}

pub(super) struct Work {
    editor: Editor,
    pub history: History,
    /// The mods that were asked for, which are the ones that can be edited.
    given: Vec<Origin>,
    /// The version of the game's files, and its level, when the source was last read.
    read_at: (u64, Option<Arc<str>>),
    pub chosen: Option<Chosen>,
    /// What a drag asks for. Of a frame's many, only the last is worked out and shown.
    pub wish: Option<Wish>,
    shown: Option<Wish>,
    pub report: Report,
}

fn version(playthrough: &Playthrough) -> (u64, Option<Arc<str>>) {
    (
        playthrough.version_of_files(),
        playthrough.scripts().level(),
    )
}

impl Work {
    pub fn new(playthrough: &Playthrough) -> Self {
        let (request, read_at) = (playthrough.request(), version(playthrough));
        Self {
            editor: Editor::new(request.resolve(), &request.mods, read_at.1.as_deref()),
            history: History::default(),
            given: request.mods.clone(),
            read_at,
            chosen: None,
            wish: None,
            shown: None,
            report: Report::default(),
        }
    }

    pub fn is_of(&self, playthrough: &Playthrough) -> bool {
        self.given == playthrough.request().mods
    }

    pub fn shapes(&self) -> Vec<String> {
        self.editor.shapes()
    }

    /// Takes up saves, and a change of level. A drag keeps to the source that it began with.
    pub fn follow(&mut self, playthrough: &Playthrough) {
        if self.wish.is_some() || self.read_at == version(playthrough) {
            return;
        }
        self.read_at = version(playthrough);
        if self
            .editor
            .follow(playthrough.request().resolve(), self.read_at.1.as_deref())
        {
            self.chosen = self.chosen.take().and_then(|old| {
                let selection = self.study(&old.selection.name, playthrough).ok()?;
                let point = old.point.filter(|&point| point < selection.points.len());
                Some(Chosen { selection, point })
            });
        }
    }

    pub fn select(&mut self, name: Option<&Name>, playthrough: &Playthrough) {
        self.report = Report::default();
        self.chosen = None;
        match name.map(|name| self.study(name, playthrough)) {
            Some(Ok(selection)) => {
                let unwritable = self.editor.why_unwritable(&selection);
                self.report = unwritable.map(Report::refusal).unwrap_or_default();
                self.chosen = Some(Chosen {
                    selection,
                    point: None,
                });
            }
            Some(Err(refusal)) => self.report = Report::refusal(refusal),
            None => {}
        }
    }

    /// The source is studied in a fresh start of the level, where a name may belong to another thing.
    fn study(&self, name: &Name, playthrough: &Playthrough) -> Result<Selection, Refusal> {
        let selection = self.editor.select(name)?;
        let live = chosen::find(playthrough.game(), name).filter(|_| !name.is_player());
        if live.is_some_and(|id| playthrough.places_of(id) != selection.places) {
            return Err(Refusal::NotDeclared(name.clone()));
        }
        Ok(selection)
    }

    fn propose(&self, wish: &Wish, slack: f64) -> Option<Result<Proposal, Refusal>> {
        Some(
            self.editor
                .propose(&self.chosen.as_ref()?.selection, wish, slack),
        )
    }

    /// Has the game show what is wished for. Says whether that is new.
    pub fn show(&mut self, playthrough: &mut Playthrough) -> bool {
        if self.wish == self.shown {
            return false;
        }
        self.shown.clone_from(&self.wish);
        playthrough.drop_draft();
        self.report = match self
            .wish
            .as_ref()
            .and_then(|wish| self.propose(wish, SLACK))
        {
            Some(Ok(proposal)) if !proposal.is_empty() => {
                let errors = playthrough.show_draft(proposal.mods.clone());
                let error = errors.first().and_then(|error| error.describe());
                error.map_or_else(|| Report::of("Let go to save", &proposal), Report::refusal)
            }
            Some(Err(refusal)) => Report::refusal(refusal),
            _ => Report::default(),
        };
        true
    }

    pub fn cancel(&mut self, playthrough: &mut Playthrough) {
        self.wish = None;
        self.show(playthrough);
    }

    pub fn save_wish(&mut self, playthrough: &mut Playthrough) {
        if let Some(proposal) = self.wish.take().and_then(|wish| self.propose(&wish, SLACK)) {
            self.save(proposal, playthrough);
        }
    }

    /// What is typed is written to the last digit.
    pub fn save_typed(&mut self, wish: Wish, playthrough: &mut Playthrough) {
        if let Some(proposal) = self.propose(&wish, TYPED_SLACK) {
            self.save(proposal, playthrough);
        }
    }

    /// Writes an edit and plays it, or else reports why not. Says whether anything was written.
    fn save(&mut self, proposal: Result<Proposal, Refusal>, playthrough: &mut Playthrough) -> bool {
        self.cancel(playthrough);
        self.report = Report::default();
        let commit = |proposal| {
            self.editor
                .commit(&proposal, &mut self.history)
                .map(|()| proposal)
        };
        let proposal = match proposal.and_then(commit) {
            Ok(proposal) if proposal.is_empty() => return false,
            Ok(proposal) => proposal,
            Err(refusal) => {
                self.refuse(refusal);
                return false;
            }
        };
        if proposal.made.is_some() {
            self.chosen = None;
        }
        self.reload(playthrough);
        if let Some(made) = &proposal.made {
            self.select(Some(made), playthrough);
        }
        self.report = Report::of("Saved", &proposal);
        true
    }

    /// The terminal has the whole of a reason that is too long for the screen.
    pub fn refuse(&mut self, reason: impl Display) {
        tell(reason.to_string());
        self.report = Report::refusal(reason);
    }

    fn reload(&mut self, playthrough: &mut Playthrough) {
        playthrough.obey(Command::Reload { force: false });
        self.follow(playthrough);
    }

    /// `step` is [`History::undo`] or [`History::redo`].
    pub fn retrace(
        &mut self,
        step: fn(&mut History) -> Result<bool, Refusal>,
        done: &str,
        playthrough: &mut Playthrough,
    ) {
        match step(&mut self.history) {
            Ok(true) => {
                self.reload(playthrough);
                self.report = Report::note(done);
            }
            Ok(false) => {}
            Err(refusal) => self.refuse(refusal),
        }
    }

    /// The copy is put `shift` away along the parent's axes, if its source lets it be.
    pub fn duplicate(&mut self, shift: DVec3, playthrough: &mut Playthrough) {
        let Some(chosen @ Chosen { selection, .. }) = &self.chosen else {
            return;
        };
        let position = chosen.shifted(playthrough.game(), selection.position, shift);
        let beside = self.editor.duplicate(selection, Some(position));
        let proposal = beside.or_else(|_| self.editor.duplicate(selection, None));
        self.save(proposal, playthrough);
    }

    pub fn remove(&mut self, playthrough: &mut Playthrough) {
        // An unnamed thing's number passes to the next one, which must not become the selection.
        if let Some(chosen) = self.chosen.take()
            && !self.save(self.editor.remove(&chosen.selection), playthrough)
        {
            self.chosen = Some(chosen);
        }
    }

    /// Adds a shape so that it rests on a plane. A first try shows how large it is.
    pub fn add(
        &mut self,
        shape: &str,
        [point, normal]: [DVec3; 2],
        steps: Steps,
        playthrough: &mut Playthrough,
    ) {
        let start = point.round();
        let proposal = self.editor.add(shape, start).and_then(|tried| {
            playthrough.show_draft(tried.mods);
            let game = playthrough.game();
            let made = tried.made.and_then(|name| chosen::find(game, &name));
            let rest = |id| rest_on(&chosen::subject_of(game, id), point, normal, steps).shift;
            let position = start + made.map_or(DVec3::ZERO, rest);
            playthrough.drop_draft();
            self.editor.add(shape, position)
        });
        self.save(proposal, playthrough);
    }

    /// Moves the spawn, and takes the player there as a line of the console would.
    pub fn start_at(&mut self, feet: DVec3, playthrough: &mut Playthrough) {
        self.save(self.editor.start_here(feet, SLACK), playthrough);
        if !self.report.is_refusal
            && let Err(error) = playthrough.evaluate(BASE, "player:teleport(player.spawn)")
        {
            self.refuse(error);
        }
    }

    pub fn open_line(&mut self) {
        let Some(place) = self
            .chosen
            .as_ref()
            .and_then(|chosen| chosen.selection.place())
        else {
            return;
        };
        if let Err(error) = source::open(&self.editor, place) {
            self.refuse(error);
        }
    }
}

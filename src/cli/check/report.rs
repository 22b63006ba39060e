//! What `check` says of one run.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use teacup_sim::input::recording::Playback;
use teacup_sim::log::Entry;
use teacup_sim::simulation::Playthrough;
use teacup_tools::test::walkthroughs::Walkthrough;
use teacup_world::level::{Id, Kind, Level};
use teacup_world::tick::TICK_RATE;

const MOST_PRINTS_SHOWN: usize = 30;

/// Tells of a run as it goes, and sums it up.
pub struct Report<'a> {
    say: &'a mut dyn FnMut(&str),
    prints: usize,
    jumps: usize,
    respawns: usize,
    errors: Vec<String>,
    grounds: BTreeSet<Id>,
}

impl<'a> Report<'a> {
    pub fn new(say: &'a mut dyn FnMut(&str)) -> Self {
        Self {
            say,
            prints: 0,
            jumps: 0,
            respawns: 0,
            errors: Vec::new(),
            grounds: BTreeSet::new(),
        }
    }

    pub fn read_walkthrough(&mut self, walkthrough: &Walkthrough) -> Option<Playback> {
        match walkthrough.read() {
            Ok(playback) => {
                if let Some(note) = &playback.note {
                    (self.say)(note);
                }
                Some(playback)
            }
            Err(fault) => {
                self.add_fault(fault.to_string());
                None
            }
        }
    }

    /// Tells of an error that is no script's.
    pub fn add_fault(&mut self, fault: String) {
        (self.say)(&format!("error: {fault}"));
        self.errors.push(fault);
    }

    pub fn take_in(&mut self, playthrough: &mut Playthrough) {
        for entry in playthrough.take_log() {
            self.add(&entry, playthrough.steps());
        }
        self.grounds.extend(playthrough.game().player.ground());
    }

    pub fn add(&mut self, entry: &Entry, tick: u64) {
        let words = || entry.describe().unwrap_or_default();
        match entry {
            Entry::Jump => self.jumps += 1,
            Entry::Respawn => self.respawns += 1,
            Entry::Warning { .. } => (self.say)(&words()),
            Entry::Error { text, .. } => {
                self.errors.push(text.clone());
                (self.say)(&words());
            }
            Entry::Print { .. } => {
                match self.prints.cmp(&MOST_PRINTS_SHOWN) {
                    Ordering::Less => (self.say)(&format!("{:>6.1} s  {}", seconds(tick), words())),
                    Ordering::Equal => (self.say)("          (and more prints)"),
                    Ordering::Greater => {}
                }
                self.prints += 1;
            }
            _ => {}
        }
    }

    pub fn has_shown(&self, entry: &Entry) -> bool {
        let Entry::Error { text, .. } = entry else {
            return false;
        };
        self.errors.iter().any(|shown| shown.starts_with(text))
    }

    /// Says whether there was no error.
    pub fn conclude(self, name: &str, manner: &str, playthrough: &Playthrough) -> bool {
        for note in playthrough.scripts().notes() {
            (self.say)(&format!("note: {note}"));
        }
        let verdict = match self.errors.len() {
            0 => "ok".into(),
            errors => count(errors, "error"),
        };
        (self.say)(&format!(
            "{name}: {verdict}. It ran for {:.0} s {manner}, and has {}.",
            seconds(playthrough.steps()),
            contents(&playthrough.game().level)
        ));
        if !self.grounds.is_empty() {
            (self.say)(&format!(
                "  The player stood on {}, jumped {} and respawned {}.",
                count(self.grounds.len(), "thing"),
                count(self.jumps, "time"),
                count(self.respawns, "time")
            ));
        }
        self.errors.is_empty()
    }
}

fn seconds(ticks: u64) -> f64 {
    ticks as f64 / TICK_RATE
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn contents(level: &Level) -> String {
    let number_of = |kind: Kind| {
        let kinds = level.ids().map(|id| level.thing(id).kind);
        kinds.filter(|other| *other == kind).count()
    };
    let mut counts = vec![count(number_of(Kind::Platform), "platform")];
    for (kind, noun) in [(Kind::Character, "character"), (Kind::Panel, "panel")] {
        counts.extend((number_of(kind) > 0).then(|| count(number_of(kind), noun)));
    }
    counts.push(count(number_of(Kind::Prop), "prop"));
    let options = count(number_of(Kind::Option), "option");
    format!("{} and {options}", counts.join(", "))
}

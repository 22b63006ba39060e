//! `teacup check`.

use std::path::PathBuf;

use super::choices::Choices;
use super::outcome::Outcome;
use crate::input::recording::Playback;
use crate::interrupt;
use crate::level::{Kind, Level};
use crate::log::Entry;
use crate::mods::{Origin, Package, Reading, Request, Search};
use crate::simulation::{Playthrough, Watch};
use crate::text::tell;
use crate::tick::TICK_RATE;

const WALKTHROUGH: &str = "walkthrough.jsonl";
const LEAST_TICKS: u64 = 600;
/// A stranger's walkthrough does not decide how long a check takes: ten minutes of play is the most.
const MOST_TICKS: u64 = 36_000;
/// After the last input, there is time to land.
const SPARE_TICKS: u64 = 120;
const MOST_PRINTS_SHOWN: usize = 30;

#[derive(clap::Args)]
pub(super) struct Check {
    /// Folders, .zip files, .lua files or names
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    #[command(flatten)]
    choices: Choices,
}

impl Check {
    pub fn run(self, search: Search) -> Outcome {
        let request = self.choices.request(search, &self.mods, None)?;
        // An exported game's own mods come first, and are checked only if no other is named.
        let first = match self.mods.len() {
            0 => 0,
            named => request.mods.len() - named,
        };
        let all_good = check_each(&request, &request.mods[first..]);
        request.store.flush()?;
        Ok(all_good)
    }
}

/// Checks every mod, also after one has failed.
pub(super) fn check_each(request: &Request, origins: &[Origin]) -> bool {
    let mut all_good = true;
    for origin in origins {
        all_good &= check(request, origin, &mut |line| tell(line));
    }
    all_good
}

/// Plays one mod, with its dependencies, and tells what happened.
pub(super) fn check(request: &Request, origin: &Origin, say: &mut dyn FnMut(&str)) -> bool {
    let package = origin.read(Reading::Whole).ok();
    let name = package
        .as_ref()
        .map_or_else(|| origin.name(), |package| package.name.clone());
    let mut errors = 0;
    let playback = match package.as_ref().and_then(walkthrough) {
        Some(Ok(playback)) => Some(playback),
        Some(Err(fault)) => {
            say(&format!("error: {fault}"));
            errors += 1;
            None
        }
        None => None,
    };
    let manner = if playback.is_some() {
        "through its walkthrough"
    } else {
        "with no input"
    };
    let playback = playback.unwrap_or_default();
    if let Some(note) = &playback.note {
        say(note);
    }
    let ticks = playback.last_tick().saturating_add(SPARE_TICKS);
    let ticks = ticks.clamp(LEAST_TICKS, MOST_TICKS);

    let mut alone = request.clone();
    alone.mods = vec![origin.clone()];
    if let Some(beginning) = &playback.beginning {
        alone.store = request.store.replaying(beginning);
    }
    let mut playthrough = Playthrough::new(alone, Watch::Never);
    playthrough.playback = playback;
    let mut tally = Tally::default();
    for tick in 0..=ticks {
        if interrupt::is_requested() {
            return false;
        }
        if tick > 0 {
            playthrough.step(Vec::new());
        }
        for entry in playthrough.take_log() {
            errors += usize::from(matches!(entry, Entry::Error { .. }));
            tally.note(&entry, tick, say);
        }
        tally.note_ground(&playthrough);
    }
    // A file that nothing has required yet would otherwise fail only on a player's machine.
    for entry in package
        .iter()
        .flat_map(crate::script::syntax_errors)
        .filter(|entry| !tally.has_shown(entry))
    {
        errors += 1;
        entry.describe().into_iter().for_each(|words| say(&words));
    }

    for note in playthrough.scripts().notes() {
        say(&format!("note: {note}"));
    }

    let verdict = if errors == 0 {
        "ok".into()
    } else {
        count(errors, "error")
    };
    say(&format!(
        "{name}: {verdict}. It ran for {:.0} s {manner}, and has {}.",
        ticks as f64 / TICK_RATE,
        contents(&playthrough.game().level)
    ));
    if !tally.grounds.is_empty() {
        say(&format!("  The player {}.", tally.story()));
    }
    errors == 0
}

fn walkthrough(package: &Package) -> Option<Result<Playback, String>> {
    let file = format!("{}/{WALKTHROUGH}", package.name);
    Some(Playback::parse(&file, package.files.get(WALKTHROUGH)?))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn contents(level: &Level) -> String {
    let of = |kind: Kind| {
        level
            .ids()
            .filter(|&id| level.thing(id).kind == kind)
            .count()
    };
    format!(
        "{}, {} and {}",
        count(of(Kind::Platform), "platform"),
        count(of(Kind::Prop), "prop"),
        count(of(Kind::Satellite), "option")
    )
}

#[derive(Default)]
struct Tally {
    prints: usize,
    jumps: usize,
    respawns: usize,
    errors: Vec<String>,
    grounds: std::collections::BTreeSet<crate::level::Id>,
}

impl Tally {
    fn note(&mut self, entry: &Entry, tick: u64, say: &mut dyn FnMut(&str)) {
        match entry {
            Entry::Jump => self.jumps += 1,
            Entry::Respawn => self.respawns += 1,
            Entry::Error { text, .. } => self.errors.push(text.clone()),
            Entry::Print { .. } => self.prints += 1,
            _ => {}
        }
        match (entry, entry.describe()) {
            (Entry::Print { .. }, Some(words)) if self.prints <= MOST_PRINTS_SHOWN => {
                say(&format!("{:>6.1} s  {words}", tick as f64 / TICK_RATE))
            }
            (Entry::Print { .. }, _) if self.prints == MOST_PRINTS_SHOWN + 1 => {
                say("          (and more prints)")
            }
            (Entry::Error { .. }, Some(words)) => say(&words),
            _ => {}
        }
    }

    fn note_ground(&mut self, playthrough: &Playthrough) {
        self.grounds.extend(playthrough.game().player.ground());
    }

    fn has_shown(&self, entry: &Entry) -> bool {
        matches!(entry, Entry::Error { text, .. } if self.errors.iter().any(|shown| shown.starts_with(text)))
    }

    fn story(&self) -> String {
        format!(
            "stood on {}, jumped {} and respawned {}",
            count(self.grounds.len(), "thing"),
            count(self.jumps, "time"),
            count(self.respawns, "time")
        )
    }
}

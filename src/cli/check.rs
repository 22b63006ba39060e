//! `teacup check`.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::path::PathBuf;

use super::outcome::Outcome;
use super::store_options::StoreOptions;
use crate::interrupt;
use teacup_mods::{Extent, Origin, Package, Request, Resolved, SearchPath};
use teacup_sim::input::recording::Playback;
use teacup_sim::log::Entry;
use teacup_sim::script::syntax_errors;
use teacup_sim::simulation::{Playthrough, Watch};
use teacup_text::tell;
use teacup_world::level::{Id, Kind, Level};
use teacup_world::tick::TICK_RATE;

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
    store_options: StoreOptions,
}

impl Check {
    pub fn run(self, search: SearchPath) -> Outcome {
        let request = self.store_options.request(search, &self.mods, None)?;
        // An exported game's own mods come first, and are checked only if no other is named.
        let named = &request.mods[request.mods.len() - self.mods.len()..];
        let mut all_good = !named.is_empty() || check_game(&request, &mut |line| tell(line));
        for origin in named {
            all_good &= check(&request, origin, &mut |line| tell(line));
        }
        request.store.flush()?;
        Ok(all_good)
    }
}

/// Plays one mod, with its dependencies, and tells what happened.
pub(super) fn check(request: &Request, origin: &Origin, say: &mut dyn FnMut(&str)) -> bool {
    let mut alone = request.clone();
    alone.mods = vec![origin.clone()];
    let package = origin.read(Extent::Whole).ok();
    let name = package
        .as_ref()
        .map_or_else(|| origin.name(), |it| it.name.clone());
    play(
        &alone,
        &name,
        package.as_ref(),
        &Vec::from_iter(&package),
        say,
    )
}

/// Plays all the mods together, through each one's walkthrough, and compiles their dependencies' scripts too.
pub(super) fn check_game(request: &Request, say: &mut dyn FnMut(&str)) -> bool {
    let mods = request.resolve();
    let named: Vec<_> = mods
        .iter()
        .filter(|one| request.mods.contains(&one.origin))
        .collect();
    let names: Vec<_> = named.iter().map(|one| &*one.name).collect();
    let name = names.join(" with ");
    let own_package = |one: &Resolved| one.packages.as_ref().ok()?.get(&one.name).cloned();
    let packages: Vec<_> = mods.iter().filter_map(own_package).collect();
    let packages: Vec<_> = packages.iter().map(|package| &**package).collect();

    let whole = named.iter().filter_map(|one| one.read_whole().ok());
    let guides: Vec<_> = whole
        .filter(|it| it.files.contains_key(WALKTHROUGH))
        .collect();
    let mut all_good = play(request, &name, guides.first(), &packages, say);
    for guide in guides.iter().skip(1) {
        all_good &= play(request, &name, Some(guide), &[], say);
    }
    all_good
}

/// Plays a request through the walkthrough of `guide`, if it has one, and compiles the scripts of `packages`.
fn play(
    request: &Request,
    name: &str,
    guide: Option<&Package>,
    packages: &[&Package],
    say: &mut dyn FnMut(&str),
) -> bool {
    let mut report = Report::new(say);
    let walkthrough = guide.and_then(|it| report.read_walkthrough(it));
    let manner = match walkthrough {
        Some(_) => "through its walkthrough",
        None => "with no input",
    };
    let playback = walkthrough.unwrap_or_default();
    let ticks = playback.last_tick().saturating_add(SPARE_TICKS);
    let ticks = ticks.clamp(LEAST_TICKS, MOST_TICKS);

    let mut playthrough = start(request.clone(), playback);
    report.take_in(&mut playthrough);
    for _ in 0..ticks {
        if interrupt::is_requested() {
            return false;
        }
        playthrough.step(Vec::new());
        report.take_in(&mut playthrough);
    }
    playthrough.store_saved_data();
    report.take_in(&mut playthrough);
    // A file that nothing has required yet would otherwise fail only on a player's machine.
    for entry in packages.iter().copied().flat_map(syntax_errors) {
        if !report.has_shown(&entry) {
            report.add(&entry, ticks);
        }
    }
    report.conclude(name, manner, &playthrough)
}

fn start(mut request: Request, playback: Playback) -> Playthrough {
    if let Some(beginning) = &playback.beginning {
        request.store = request.store.replaying(beginning);
    }
    let mut playthrough = Playthrough::new(request, Watch::Never);
    playthrough.playback = playback;
    playthrough
}

/// Tells of a run as it goes, and sums it up.
struct Report<'a> {
    say: &'a mut dyn FnMut(&str),
    prints: usize,
    jumps: usize,
    respawns: usize,
    errors: Vec<String>,
    grounds: BTreeSet<Id>,
}

impl<'a> Report<'a> {
    fn new(say: &'a mut dyn FnMut(&str)) -> Self {
        Self {
            say,
            prints: 0,
            jumps: 0,
            respawns: 0,
            errors: Vec::new(),
            grounds: BTreeSet::new(),
        }
    }

    fn read_walkthrough(&mut self, package: &Package) -> Option<Playback> {
        let file = format!("{}/{WALKTHROUGH}", package.name);
        match Playback::parse(&file, package.files.get(WALKTHROUGH)?) {
            Ok(playback) => {
                if let Some(note) = &playback.note {
                    (self.say)(note);
                }
                Some(playback)
            }
            Err(fault) => {
                (self.say)(&format!("error: {fault}"));
                self.errors.push(fault.to_string());
                None
            }
        }
    }

    fn take_in(&mut self, playthrough: &mut Playthrough) {
        for entry in playthrough.take_log() {
            self.add(&entry, playthrough.steps());
        }
        // Other mods may change the play that a walkthrough was recorded with.
        if playthrough.request().mods.len() == 1
            && let Some(recorded) = playthrough.expected_ending()
            && let Err(shortfall) = playthrough.ending().compare(recorded)
        {
            let fault = format!(
                "{WALKTHROUGH} no longer gets there: at {:.1} s {shortfall}. Mend the level, or make a new one: \
                 teacup play MOD --record MOD/{WALKTHROUGH}",
                seconds(playthrough.steps())
            );
            (self.say)(&format!("error: {fault}"));
            self.errors.push(fault);
        }
        self.grounds.extend(playthrough.game().player.ground());
    }

    fn add(&mut self, entry: &Entry, tick: u64) {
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

    fn has_shown(&self, entry: &Entry) -> bool {
        let Entry::Error { text, .. } = entry else {
            return false;
        };
        self.errors.iter().any(|shown| shown.starts_with(text))
    }

    /// Says whether there was no error.
    fn conclude(self, name: &str, manner: &str, playthrough: &Playthrough) -> bool {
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
    if number_of(Kind::Character) > 0 {
        counts.push(count(number_of(Kind::Character), "character"));
    }
    counts.push(count(number_of(Kind::Prop), "prop"));
    let options = count(number_of(Kind::Option), "option");
    format!("{} and {options}", counts.join(", "))
}

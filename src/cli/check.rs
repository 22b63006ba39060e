//! `teacup check`.

mod report;

use std::collections::BTreeSet;
use std::path::PathBuf;

use self::report::Report;
use super::outcome::Outcome;
use super::store_options::StoreOptions;
use crate::interrupt;
use teacup_mods::{Extent, Origin, Package, Request, Resolved, SearchPath, check_level, levels_of};
use teacup_sim::script::syntax_errors;
use teacup_sim::simulation::{Playthrough, Watch};
use teacup_text::tell;
use teacup_tools::test::walkthroughs::{self, Walkthrough};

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
        if named.len() > 1 {
            for clash in clashes(&request) {
                tell(format!("note: together, {clash}"));
            }
        }
        request.store.flush()?;
        Ok(all_good)
    }
}

/// Loads the mods together in each level, to find what two add-ons both set. Each has been played alone.
fn clashes(request: &Request) -> BTreeSet<String> {
    let mods = request.resolve();
    let runs = plan(
        request.level.as_ref(),
        levels_of(&mods).unwrap_or_default(),
        &[],
    );
    let in_level = |run: &Run| {
        let mut request = request.clone();
        request.level = run.level.cloned();
        request.store = request.store.replaying(&request.beginning());
        Playthrough::new(request, Watch::Never).scripts().clashes()
    };
    runs.iter().flat_map(in_level).collect()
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
        &package.as_ref().map(walkthroughs::find).unwrap_or_default(),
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
    let guides = whole.map(|package| walkthroughs::find(&package));
    let mut guides = guides.filter(|found| !found.is_empty());
    let first = guides.next().unwrap_or_default();
    let mut all_good = play(request, &name, &first, &packages, say);
    for guide in guides {
        all_good &= play(request, &name, &guide, &[], say);
    }
    all_good
}

/// One run of a check.
struct Run<'a> {
    /// None stands for wherever the game begins.
    level: Option<&'a String>,
    walkthrough: Option<&'a Walkthrough>,
}

/// A run of each level, or only of the one that was asked for. The whole game has one too, if it has a
/// walkthrough or no levels.
fn plan<'a>(
    asked: Option<&'a String>,
    levels: &'a [String],
    guide: &'a [Walkthrough],
) -> Vec<Run<'a>> {
    let run_of = |level: Option<&'a String>| Run {
        level,
        walkthrough: guide.iter().find(|it| it.level.as_ref() == level),
    };
    if asked.is_some() {
        return vec![run_of(asked)];
    }
    let whole_game =
        Some(run_of(None)).filter(|run| run.walkthrough.is_some() || levels.is_empty());
    whole_game
        .into_iter()
        .chain(levels.iter().map(Some).map(run_of))
        .collect()
}

fn note_strays(guide: &[Walkthrough], levels: &[String], say: &mut dyn FnMut(&str)) {
    let unknown = guide
        .iter()
        .filter_map(|it| check_level(it.level.as_ref()?, levels).err());
    for unknown in unknown {
        let folder = walkthroughs::FOLDER;
        say(&format!(
            "note: a file in {folder} is not played, since {unknown}"
        ));
    }
}

/// Plays each level of a request. The last run also compiles the scripts of `packages`.
fn play(
    request: &Request,
    name: &str,
    guide: &[Walkthrough],
    packages: &[&Package],
    say: &mut dyn FnMut(&str),
) -> bool {
    let mods = request.resolve();
    let levels = levels_of(&mods).unwrap_or_default();
    note_strays(guide, levels, say);
    let runs = plan(request.level.as_ref(), levels, guide);
    let mut all_good = true;
    for (number, run) in (1..).zip(&runs) {
        let mut request = request.clone();
        request.level = run.level.cloned();
        if runs.len() > 1 {
            // What one level saves must not help or hinder the next.
            request.store = request.store.replaying(&request.beginning());
        }
        let name = run
            .level
            .map_or(name.into(), |level| format!("{name}, level {level}"));
        let packages = if number == runs.len() { packages } else { &[] };
        all_good &= play_once(request, &name, run.walkthrough, packages, say);
    }
    all_good
}

fn play_once(
    request: Request,
    name: &str,
    walkthrough: Option<&Walkthrough>,
    packages: &[&Package],
    say: &mut dyn FnMut(&str),
) -> bool {
    let mut report = Report::new(say);
    let playback = walkthrough.and_then(|it| report.read_walkthrough(it));
    let manner = match playback {
        Some(_) => "through its walkthrough",
        None => "with no input",
    };
    let (mut playthrough, ticks) = walkthroughs::start(request, playback.unwrap_or_default());
    report.take_in(&mut playthrough);
    for _ in 0..ticks {
        if interrupt::is_requested() {
            return false;
        }
        playthrough.step(Vec::new());
        report.take_in(&mut playthrough);
        if let Some(fault) = walkthrough.and_then(|it| it.shortfall(&playthrough)) {
            report.add_fault(fault);
        }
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

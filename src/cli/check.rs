//! `teacup check`.

mod report;

use std::path::PathBuf;

use self::report::{Report, Walkthrough};
use super::outcome::Outcome;
use super::store_options::StoreOptions;
use crate::interrupt;
use teacup_mods::{Extent, Origin, Package, Request, Resolved, SearchPath, check_level, levels_of};
use teacup_sim::input::recording::Playback;
use teacup_sim::script::syntax_errors;
use teacup_sim::simulation::{Playthrough, Watch};
use teacup_text::tell;

const WALKTHROUGH: &str = "walkthrough.jsonl";
/// The folder of those that each start in the level of their name.
const WALKTHROUGHS: &str = "walkthroughs/";
const LEAST_TICKS: u64 = 600;
/// A stranger's walkthrough does not decide how long a check takes: ten minutes of play is the most.
const MOST_TICKS: u64 = 36_000;
/// After the last input, there is time to land.
const SPARE_TICKS: u64 = 120;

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
        .filter(|it| {
            it.files
                .keys()
                .any(|path| path == WALKTHROUGH || path.starts_with(WALKTHROUGHS))
        })
        .collect();
    let mut all_good = play(request, &name, guides.first(), &packages, say);
    for guide in guides.iter().skip(1) {
        all_good &= play(request, &name, Some(guide), &[], say);
    }
    all_good
}

/// Plays each level of a request, and compiles the scripts of `packages`. `guide` has the walkthroughs.
fn play(
    request: &Request,
    name: &str,
    guide: Option<&Package>,
    packages: &[&Package],
    say: &mut dyn FnMut(&str),
) -> bool {
    let mods = request.resolve();
    let levels = match &request.level {
        Some(level) => std::slice::from_ref(level),
        None => levels_of(&mods).unwrap_or_default(),
    };
    let walkthrough_at = |path: &str| Walkthrough::find(guide?, path);
    let whole_game = walkthrough_at(WALKTHROUGH).filter(|_| request.level.is_none());
    let mut runs = Vec::new();
    if levels.is_empty() || whole_game.is_some() {
        runs.push((None, name.to_owned(), whole_game));
    }
    for level in levels {
        let walkthrough = walkthrough_at(&format!("{WALKTHROUGHS}{level}.jsonl"));
        runs.push((
            Some(level.clone()),
            format!("{name}, level {level}"),
            walkthrough,
        ));
    }
    let paths = guide.iter().flat_map(|guide| guide.files.keys());
    for level in paths.filter_map(|path| path.strip_prefix(WALKTHROUGHS)?.strip_suffix(".jsonl")) {
        if let Err(unknown) = check_level(level, levels_of(&mods).unwrap_or_default()) {
            say(&format!(
                "note: a file in {WALKTHROUGHS} is not played, since {unknown}"
            ));
        }
    }
    let mut all_good = true;
    let last = runs.len() - 1;
    for (run, (level, name, walkthrough)) in runs.into_iter().enumerate() {
        let mut request = request.clone();
        request.level = level;
        if last > 0 {
            // What one level saves must not help or hinder the next.
            request.store = request.store.replaying(&request.beginning());
        }
        let packages = if run == last { packages } else { &[] };
        all_good &= play_once(request, &name, walkthrough, packages, say);
    }
    all_good
}

fn play_once(
    request: Request,
    name: &str,
    walkthrough: Option<Walkthrough>,
    packages: &[&Package],
    say: &mut dyn FnMut(&str),
) -> bool {
    let mut report = Report::new(say);
    let walkthrough = walkthrough.and_then(|it| report.read_walkthrough(&it));
    let manner = match walkthrough {
        Some(_) => "through its walkthrough",
        None => "with no input",
    };
    let playback = walkthrough.unwrap_or_default();
    let ticks = playback.last_tick().saturating_add(SPARE_TICKS);
    let ticks = ticks.clamp(LEAST_TICKS, MOST_TICKS);

    let mut playthrough = start(request, playback);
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
        request.level = request.level.or(beginning.level.clone());
    }
    let mut playthrough = Playthrough::new(request, Watch::Never);
    playthrough.playback = playback;
    playthrough
}

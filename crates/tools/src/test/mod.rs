//! Running a mod's tests: each in a fresh run with fresh saves, side by side on every core.

mod background;
#[cfg(test)]
mod tests;
pub mod walkthroughs;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use teacup_mods::store::Beginning;
use teacup_mods::{Extent, ModError, Package, Request};
use teacup_sim::log::Entry;
use teacup_sim::script::{TestNews, TestRun};
use teacup_sim::simulation::{Playthrough, Watch};
use teacup_text::quoted;
use teacup_world::tick::TICK_RATE;

pub use self::background::{Background, Standing};

const FOLDER: &str = "tests/";
/// Ten minutes of play.
const MOST_TICKS: u64 = 36_000;
const MOST_PRINTS: usize = 10;
/// As much as a main thread has, which Lua's own limit on nested calls is set for.
const STACK_BYTES: usize = 16 << 20;

pub struct Test {
    /// Its file, and its own name if the file has run.
    pub title: String,
    level: Option<String>,
    run: TestRun,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Error(String),
    #[error("error: its mod was reloaded or left the game, which ends a test")]
    Reloaded,
    #[error("error: it had not ended after ten minutes of play")]
    Endless,
    #[error("error: it was stopped")]
    Stopped,
}

pub struct Outcome {
    /// The last of the mod's prints and the test's, in order.
    pub prints: Vec<String>,
    pub seconds: f64,
    pub failure: Option<Failure>,
}

#[derive(Debug, thiserror::Error)]
pub enum NoTests {
    #[error(
        "there are no tests: they go in the mod's {FOLDER}, in files that call require(\"base:test\")"
    )]
    AtAll,
    #[error("no test in {FOLDER} has {} in its name or its file's", quoted(.0))]
    Matching(String),
    #[error(transparent)]
    Unreadable(#[from] ModError),
}

/// The tests of the mods that were asked for, or only those with a text in their titles.
pub fn choose(request: &Request, only: Option<&str>) -> Result<Vec<Test>, NoTests> {
    let mut tests = Vec::new();
    for origin in &request.mods {
        tests.extend(find(request, &origin.read(Extent::Whole)?));
    }
    if tests.is_empty() {
        return Err(NoTests::AtAll);
    }
    if let Some(text) = only {
        tests.retain(|test| test.title.contains(text) || test.is_broken_file());
        if tests.is_empty() {
            return Err(NoTests::Matching(text.into()));
        }
    }
    Ok(tests)
}

/// The one test that a text stands for: that which has it for its name, or else the first that holds it.
pub fn choose_one(request: &Request, text: &str) -> Result<Test, NoTests> {
    let name = format!(": {text}");
    let distance = |test: &Test| (!test.title.ends_with(&name), !test.title.contains(text));
    let nearest = choose(request, Some(text))?
        .into_iter()
        .min_by_key(distance);
    nearest.ok_or(NoTests::AtAll)
}

/// The tests in a mod's `tests/`. A file that cannot run counts as one test, which fails.
fn find(request: &Request, package: &Package) -> Vec<Test> {
    let is_test = |path: &&String| {
        let name = path.strip_prefix(FOLDER);
        name.is_some_and(|name| name.ends_with(".lua") && !name.contains('/'))
    };
    let recordings = package
        .files
        .iter()
        .filter(|(path, _)| path.ends_with(".jsonl"));
    let recordings: Arc<BTreeMap<_, _>> = Arc::new(
        recordings
            .map(|(path, bytes)| (path.clone(), bytes.clone()))
            .collect(),
    );
    let mut tests = Vec::new();
    for file in package.files.keys().filter(is_test) {
        let listing = Test {
            title: format!("{}/{file}", package.name),
            level: None,
            run: TestRun {
                mod_name: package.name.clone(),
                file: file.clone(),
                chosen: None,
                recordings: recordings.clone(),
            },
        };
        let log = listing.begin(request).take_log();
        if log.iter().any(Entry::is_error) {
            tests.push(listing);
            continue;
        }
        let found = log.into_iter().filter_map(|entry| match entry {
            Entry::Test(TestNews::Found { name, level }) => Some((name, level)),
            _ => None,
        });
        tests.extend(found.enumerate().map(|(index, (name, level))| Test {
            title: format!("{}: {name}", listing.title),
            level,
            run: TestRun {
                chosen: Some(index),
                ..listing.run.clone()
            },
        }));
    }
    tests
}

impl Test {
    /// Whether it stands for a file whose tests are not known, because it cannot run.
    fn is_broken_file(&self) -> bool {
        self.run.chosen.is_none()
    }

    /// The request, in the test's level and with no saved data.
    fn fresh(&self, request: &Request) -> Request {
        let mut request = request.clone();
        let settings = request.beginning().settings;
        request.store = request.store.replaying(&Beginning {
            settings,
            ..Beginning::default()
        });
        request.level = self.level.clone().or(request.level);
        request
    }

    fn begin(&self, request: &Request) -> Playthrough {
        let mut playthrough = Playthrough::new(self.fresh(request), Watch::Never);
        playthrough.begin_test(self.run.clone());
        playthrough
    }

    /// Begins it in place of whatever is being played. After each step, [`judge`] must be asked.
    pub fn begin_in(&self, playthrough: &mut Playthrough, request: &Request) {
        playthrough.start_over(self.fresh(request));
        playthrough.begin_test(self.run.clone());
    }

    pub fn run(&self, request: &Request, is_stopped: impl Fn() -> bool) -> Outcome {
        let mut playthrough = self.begin(request);
        let mut prints = Vec::new();
        let failure = loop {
            let verdict = judge(&mut playthrough);
            let log = playthrough.take_log().into_iter();
            let printed = log.filter(|entry| matches!(entry, Entry::Print { .. }));
            prints.extend(printed.filter_map(|entry| entry.describe()));
            prints.drain(..prints.len().saturating_sub(MOST_PRINTS));
            match verdict {
                Some(verdict) => break verdict.err(),
                None if playthrough.steps() >= MOST_TICKS => break Some(Failure::Endless),
                None if is_stopped() => break Some(Failure::Stopped),
                None => playthrough.step(Vec::new()),
            }
        };
        Outcome {
            prints,
            seconds: playthrough.steps() as f64 / TICK_RATE,
            failure,
        }
    }
}

/// How the test that is being played has ended, if the log says that it has.
pub fn judge(playthrough: &mut Playthrough) -> Option<Result<(), Failure>> {
    let has_passed = playthrough.attend_to_test();
    match first_error(&playthrough.game().log.entries) {
        Some(failure) => Some(Err(failure)),
        None if has_passed => Some(Ok(())),
        None => (!playthrough.is_under_test()).then_some(Err(Failure::Reloaded)),
    }
}

fn first_error(log: &[Entry]) -> Option<Failure> {
    let error = log.iter().find(|entry| entry.is_error())?;
    error.describe().map(Failure::Error)
}

/// Runs tests on this many threads, and tells of each in their order.
pub fn run_all(
    request: &Request,
    tests: &[Test],
    threads: usize,
    is_stopped: fn() -> bool,
    mut tell: impl FnMut(&Test, Outcome),
) -> std::io::Result<()> {
    let next = AtomicUsize::new(0);
    let (sender, outcomes) = mpsc::channel();
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.min(tests.len())) {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let work = move || {
                for index in indices.take_while(|&index| index < tests.len()) {
                    let _ = sender.send((index, tests[index].run(request, is_stopped)));
                }
            };
            let thread = std::thread::Builder::new().name("test".into());
            thread.stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        }
        let mut early = BTreeMap::new();
        let mut due = 0;
        for (index, outcome) in outcomes {
            early.insert(index, outcome);
            while let Some(outcome) = early.remove(&due) {
                tell(&tests[due], outcome);
                due += 1;
            }
        }
        Ok(())
    })
}

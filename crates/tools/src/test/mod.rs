//! Running a mod's tests: each in a fresh run with fresh saves, side by side on every core.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use teacup_mods::store::Beginning;
use teacup_mods::{Package, Request};
use teacup_sim::log::Entry;
use teacup_sim::script::{TestNews, TestRun};
use teacup_sim::simulation::{Playthrough, Watch};
use teacup_world::tick::TICK_RATE;

pub const FOLDER: &str = "tests/";
/// Ten minutes of play.
const MOST_TICKS: u64 = 36_000;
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
    #[error(
        "error: the level began anew, and with it the Lua state that the test ran in; give each level a test of its own"
    )]
    LevelEnded,
    #[error("error: it had not ended after ten minutes of play")]
    Endless,
    #[error("error: it was stopped")]
    Stopped,
}

pub struct Outcome {
    /// The mod's prints and the test's, in order.
    pub prints: Vec<String>,
    pub seconds: f64,
    pub failure: Option<Failure>,
}

/// The tests in a mod's `tests/`. A file that cannot run counts as one test, which fails.
pub fn find(request: &Request, package: &Package) -> Vec<Test> {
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
    pub fn is_broken_file(&self) -> bool {
        self.run.chosen.is_none()
    }

    fn begin(&self, request: &Request) -> Playthrough {
        let mut request = request.clone();
        let settings = request.beginning().settings;
        request.store = request.store.replaying(&Beginning {
            settings,
            ..Beginning::default()
        });
        request.level = self.level.clone().or(request.level);
        let mut playthrough = Playthrough::new(request, Watch::Never);
        if !playthrough.had_error() {
            playthrough.begin_test(self.run.clone());
        }
        playthrough
    }

    pub fn run(&self, request: &Request, is_stopped: impl Fn() -> bool) -> Outcome {
        let mut playthrough = self.begin(request);
        let mut prints = Vec::new();
        let failure = loop {
            let mut has_passed = false;
            let mut error = None;
            for entry in playthrough.take_log() {
                match entry {
                    Entry::Test(TestNews::Passed) => has_passed = true,
                    Entry::Test(TestNews::Replay(playback)) => {
                        playthrough.playback = playback.delayed(playthrough.steps());
                    }
                    Entry::Error { .. } => error = error.or(entry.describe()),
                    Entry::Print { .. } => prints.extend(entry.describe()),
                    _ => {}
                }
            }
            match error {
                Some(words) => break Some(Failure::Error(words)),
                None if has_passed => break None,
                None if playthrough.steps() > 0 && playthrough.game().level.tick == 0 => {
                    break Some(Failure::LevelEnded);
                }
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

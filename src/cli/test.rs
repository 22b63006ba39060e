//! `teacup test`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use teacup_mods::{Extent, Request, SearchPath, Watcher};
use teacup_text::{quoted, tell};
use teacup_tools::test::{FOLDER, find, run_all};

use super::outcome::{Outcome, show};
use super::store_options::StoreOptions;
use crate::interrupt;

const MOST_PRINTS_SHOWN: usize = 10;
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
enum NoTests {
    #[error(
        "there are no tests: they go in the mod's {FOLDER}, in files that call require(\"base:test\")"
    )]
    AtAll,
    #[error("no test in {FOLDER} has {} in its name or its file's", quoted(.0))]
    Matching(String),
}

#[derive(clap::Args)]
pub(super) struct Test {
    /// Folders, .zip files or names, which are played together
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// Run only the tests that have this text in their name or their file's
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Run them again at each save, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    store_options: StoreOptions,
}

impl Test {
    pub fn run(self, search: SearchPath) -> Outcome {
        let request = self.store_options.request(search, &self.mods, None)?;
        interrupt::catch();
        if !self.watch {
            return self.run_once(&request);
        }
        let watcher = Watcher::start(request.clone(), &request.resolve(), false);
        let mut is_due = true;
        while !interrupt::is_requested() {
            if is_due && let Err(failure) = self.run_once(&request) {
                tell(format!("error: {failure}"));
            }
            std::thread::sleep(WATCH_INTERVAL);
            is_due = watcher.latest().is_some();
        }
        Ok(true)
    }

    fn run_once(&self, request: &Request) -> Outcome {
        let mut tests = Vec::new();
        for origin in &request.mods {
            tests.extend(find(request, &origin.read(Extent::Whole)?));
        }
        if tests.is_empty() {
            return Err(NoTests::AtAll.into());
        }
        if let Some(text) = &self.only {
            tests.retain(|test| test.title.contains(text) || test.is_broken_file());
            if tests.is_empty() {
                return Err(NoTests::Matching(text.clone()).into());
            }
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let mut failed = 0;
        run_all(
            request,
            &tests,
            cores,
            interrupt::is_requested,
            |test, outcome| {
                let Some(failure) = outcome.failure else {
                    return show(&format!("ok    {}", test.title));
                };
                failed += 1;
                show(&format!(
                    "FAIL  {}, at {:.1} s",
                    test.title, outcome.seconds
                ));
                let skipped = outcome.prints.len().saturating_sub(MOST_PRINTS_SHOWN);
                outcome.prints[skipped..]
                    .iter()
                    .for_each(|print| show(print));
                show(&failure.to_string());
            },
        )?;
        show(&format!("{} passed, {failed} failed", tests.len() - failed));
        Ok(failed == 0)
    }
}

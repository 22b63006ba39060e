//! `teacup test`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use teacup_mods::{Request, SearchPath, Watcher};
use teacup_text::tell;
use teacup_tools::test::{choose, run_all};

use super::outcome::{Outcome, show};
use super::store_options::StoreOptions;
use crate::interrupt;

const WATCH_INTERVAL: Duration = Duration::from_millis(50);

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
        let tests = choose(request, self.only.as_deref())?;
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
                outcome.prints.iter().for_each(|print| show(print));
                show(&failure.to_string());
            },
        )?;
        show(&format!("{} passed, {failed} failed", tests.len() - failed));
        Ok(failed == 0)
    }
}

//! Running a game's tests and walkthroughs on one thread, while it is being played.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};

use teacup_mods::store::Beginning;
use teacup_mods::{Extent, Origin, Request, check_level, levels_of};

use super::walkthroughs::{self, Walkthrough};
use super::{STACK_BYTES, find};

/// How far a round of tests has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// The tests and the walkthroughs.
    pub total: usize,
    pub passed: usize,
    /// The title of each that has failed, and why.
    pub failures: Vec<(String, String)>,
}

impl Standing {
    pub fn is_final(&self) -> bool {
        self.passed + self.failures.len() == self.total
    }
}

pub struct Background {
    requests: Sender<(u32, Request)>,
    standings: Receiver<(u32, Standing)>,
    /// The number of the round that is wanted. Any other stops at its next tick.
    round: Arc<AtomicU32>,
}

impl Background {
    /// It fails where there are no threads.
    pub fn start() -> std::io::Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let (outbox, standings) = mpsc::channel();
        let round = Arc::new(AtomicU32::new(0));
        let wanted = round.clone();
        let work = move || {
            for (round, request) in inbox {
                let is_stopped = || {
                    // The game's own threads go first, if they are waiting for this core.
                    std::thread::yield_now();
                    wanted.load(Relaxed) != round
                };
                if !is_stopped() {
                    run(request, &is_stopped, |standing| {
                        _ = outbox.send((round, standing.clone()))
                    });
                }
            }
        };
        let thread = std::thread::Builder::new().name("tests".into());
        thread.stack_size(STACK_BYTES).spawn(work)?;
        Ok(Self {
            requests,
            standings,
            round,
        })
    }

    /// Begins a round with the files as they are now, in place of any that is under way.
    pub fn run(&self, request: Request) {
        let round = self.round.fetch_add(1, Relaxed) + 1;
        let _ = self.requests.send((round, request));
    }

    /// The latest round's standing, if that has changed.
    pub fn latest(&self) -> Option<Standing> {
        let is_latest = |(round, _): &(u32, Standing)| *round == self.round.load(Relaxed);
        self.standings
            .try_iter()
            .filter(is_latest)
            .last()
            .map(|(_, standing)| standing)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.round.fetch_add(1, Relaxed);
    }
}

/// The tests are played as `teacup test` plays them, and the walkthroughs as `teacup check` does. So
/// neither has the player's settings or saved data, and nothing is stored.
fn run(mut request: Request, is_stopped: &dyn Fn() -> bool, tell: impl Fn(&Standing)) {
    request.store = request.store.replaying(&Beginning::default());
    request.level = None;
    let mut standing = Standing::default();
    let mut tests = Vec::new();
    let mut guides = Vec::new();
    // A built-in mod is never saved, and its tests are not its player's concern.
    for origin in request
        .mods
        .iter()
        .filter(|origin| matches!(origin, Origin::Disk(_)))
    {
        match origin.read(Extent::Whole) {
            Ok(package) => {
                tests.extend(find(&request, &package));
                let mut alone = request.clone();
                alone.mods = vec![origin.clone()];
                let found = playable(&alone, walkthroughs::find(&package));
                guides.extend(
                    found
                        .into_iter()
                        .map(|walkthrough| (walkthrough, alone.clone())),
                );
            }
            Err(cause) => standing
                .failures
                .push((origin.name(), format!("error: {cause}"))),
        }
    }
    standing.total = standing.failures.len() + tests.len() + guides.len();
    tell(&standing);
    let tested = tests
        .iter()
        .map(|test| (test.title.clone(), test.run(&request, is_stopped).failure));
    let walked = guides
        .iter()
        .map(|(guide, alone)| (guide.title(), guide.run(alone, is_stopped).err()));
    for (title, failure) in tested.chain(walked) {
        match failure {
            _ if is_stopped() => return,
            Some(failure) => standing.failures.push((title, failure.to_string())),
            None => standing.passed += 1,
        }
        tell(&standing);
    }
}

fn playable(request: &Request, mut found: Vec<Walkthrough>) -> Vec<Walkthrough> {
    let mods = request.resolve();
    let levels = levels_of(&mods).unwrap_or_default();
    found.retain(|it| {
        it.level
            .as_ref()
            .is_none_or(|level| check_level(level, levels).is_ok())
    });
    found
}

//! A mod's walkthroughs: which there are, and how one is played.

use teacup_mods::{Contents, Package, Request};
use teacup_sim::input::recording::{Playback, PlaybackError};
use teacup_sim::simulation::{Playthrough, Watch};
use teacup_world::tick::TICK_RATE;

use super::{Failure, MOST_TICKS, first_error};

const OF_WHOLE_GAME: &str = "walkthrough.jsonl";
/// The folder of those that each start in the level of their name.
pub const FOLDER: &str = "walkthroughs/";
const LEAST_TICKS: u64 = 600;
/// After the last input, there is time to land.
const SPARE_TICKS: u64 = 120;

/// An input file in a mod.
pub struct Walkthrough {
    /// None for that of the whole game.
    pub level: Option<String>,
    mod_name: String,
    path: String,
    bytes: Contents,
}

/// A mod's walkthroughs, that of the whole game first. A level's may name one that the game lacks.
pub fn find(package: &Package) -> Vec<Walkthrough> {
    let walkthrough = |(path, bytes): (&String, &Contents)| {
        let level = path
            .strip_prefix(FOLDER)
            .and_then(|name| name.strip_suffix(".jsonl"));
        (level.is_some() || path == OF_WHOLE_GAME).then(|| Walkthrough {
            level: level.map(String::from),
            mod_name: package.name.clone(),
            path: path.clone(),
            bytes: bytes.clone(),
        })
    };
    package.files.iter().filter_map(walkthrough).collect()
}

/// Starts a run of some input, and gives the steps that it must take. A stranger's file does not decide
/// how long that is: ten minutes of play is the most.
pub fn start(mut request: Request, playback: Playback) -> (Playthrough, u64) {
    if let Some(beginning) = &playback.beginning {
        request.store = request.store.replaying(beginning);
        request.level = request.level.or(beginning.level.clone());
    }
    let steps = playback.last_tick().saturating_add(SPARE_TICKS);
    let mut playthrough = Playthrough::new(request, Watch::Never);
    playthrough.playback = playback;
    (playthrough, steps.clamp(LEAST_TICKS, MOST_TICKS))
}

impl Walkthrough {
    /// Such as `game/walkthrough.jsonl`.
    pub fn title(&self) -> String {
        format!("{}/{}", self.mod_name, self.path)
    }

    pub fn read(&self) -> Result<Playback, PlaybackError> {
        Playback::parse(&self.title(), &self.bytes)
    }

    /// What is wrong, if the last step was the one that it ends on and the player has not got there.
    pub fn shortfall(&self, playthrough: &Playthrough) -> Option<String> {
        // Other mods may change the play that it was recorded with.
        let is_alone = playthrough.request().mods.len() == 1;
        let recorded = playthrough.expected_ending().filter(|_| is_alone)?;
        let shortfall = playthrough.ending().compare(recorded).err()?;
        let level = playthrough.request().level.as_ref();
        let option = level.map_or(String::new(), |level| format!(" --level {level}"));
        Some(format!(
            "{path} no longer gets there: at {seconds:.1} s {shortfall}. Mend the level, or make a new one: \
             teacup play MOD{option} --record MOD/{path}",
            path = self.path,
            seconds = playthrough.steps() as f64 / TICK_RATE
        ))
    }

    /// Plays it as far as the first thing that goes wrong.
    pub(super) fn run(
        &self,
        request: &Request,
        is_stopped: impl Fn() -> bool,
    ) -> Result<(), Failure> {
        let error = |cause: String| Failure::Error(format!("error: {cause}"));
        let playback = self.read().map_err(|cause| error(cause.to_string()))?;
        let mut request = request.clone();
        request.level.clone_from(&self.level);
        request.store = request.store.replaying(&request.beginning());
        let (mut playthrough, steps) = start(request, playback);
        for _ in 0..steps {
            playthrough.step(Vec::new());
            let failure = first_error(&playthrough.take_log())
                .or_else(|| self.shortfall(&playthrough).map(error))
                .or_else(|| is_stopped().then_some(Failure::Stopped));
            failure.map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

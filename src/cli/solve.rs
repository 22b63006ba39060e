//! `teacup solve`.

use std::io::{ErrorKind, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use super::outcome::{Failure, Outcome};
use super::outputs::{Format, Outputs};
use super::store_options::StoreOptions;
use crate::interrupt;
use teacup_mods::SearchPath;
use teacup_mods::disk;
use teacup_sim::input::recording::Playback;
use teacup_text::{quoted, tell};
use teacup_tools::solve::{
    InputFile, Limits, Miss, Objective, Problem, Progress, Strategy, Verdict, solve,
};
use teacup_world::tick::TICK_RATE;

/// The search stops this share of its time early, and at most this long, to leave time to report.
const REPORTING_SHARE: f64 = 0.1;
const REPORTING_SECONDS: f64 = 1.0;
const LONGEST_SEARCH_SECONDS: f64 = 7.0 * 24.0 * 3600.0;
/// An opening of a day's play would take hours to play through, before any search.
const LONGEST_OPENING_TICKS: u64 = 24 * 3600 * 60;
const REDRAW: Duration = Duration::from_millis(100);
const MOST_NAMES: usize = 40;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true))]
pub(super) struct Solve {
    /// Folders, .zip files, .lua files or names
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// The goal is to stand on, or be inside, this platform: NAME or mod:NAME
    #[arg(long, value_name = "NAME", group = "goal")]
    reach: Option<String>,
    /// The goal is a printed line that holds this text
    #[arg(long, value_name = "TEXT", group = "goal", allow_hyphen_values = true)]
    prints: Option<String>,
    /// How long to search
    #[arg(long, value_name = "N", default_value_t = 60.0, value_parser = parse_seconds)]
    seconds: f64,
    /// Write the answer to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// With no answer, write the nearest attempt to this file
    #[arg(long, value_name = "FILE")]
    best: Option<PathBuf>,
    /// Use this action too, beside move and jump; may be repeated
    #[arg(long = "action", value_name = "NAME")]
    actions: Vec<String>,
    /// Go on from the end of this input file, which the answer then begins with
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// How many threads search [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Megabytes that the search may hold, beside one copy of the game for each thread
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(16..=1 << 20))]
    memory: u32,
    /// Another seed gives another way. With one thread, a seed always gives the same
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Only play at random from the start, as the benchmark's baseline
    #[arg(long, hide = true)]
    random_play: bool,
    #[command(flatten)]
    store_options: StoreOptions,
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse::<f64>().ok();
    seconds
        .filter(|&seconds| seconds > 0.0 && seconds <= LONGEST_SEARCH_SECONDS)
        .ok_or("it must be a number of seconds above 0, and a week at most")
}

impl Solve {
    /// `folders` are those of `--mods`, which a command that replays an attempt needs too.
    pub fn run(self, search: SearchPath, folders: &[PathBuf]) -> Outcome {
        let started = Instant::now();
        let problem = self.problem(search)?;
        let limits = self.limits(started);
        let strategy = if self.random_play {
            Strategy::RandomPlay
        } else {
            Strategy::Archive
        };

        interrupt::catch();
        let verdict = std::thread::scope(|scope| {
            let (_searching, is_over) = channel();
            let progress = &limits.progress;
            scope.spawn(move || follow(progress, started, &is_over));
            solve(&problem, &limits, strategy)
        })?;
        let effort = format!(
            "searched {} ticks in {:.1} s ({:.2} s of processor time)",
            limits.progress.ticks.load(Relaxed),
            started.elapsed().as_secs_f64(),
            cpu_time::ProcessTime::now().as_duration().as_secs_f64()
        );
        match verdict {
            Verdict::Solved { input, tick } => {
                self.write_answer(&input)?;
                tell(format!(
                    "solved: the goal is met at {}; {effort}",
                    moment(tick)
                ));
                return Ok(true);
            }
            Verdict::ScriptError { input, report } => {
                self.report_error(&input, &report, folders)?
            }
            Verdict::NotFound(miss) => self.report_miss(&miss, &effort, folders)?,
        }
        Ok(false)
    }

    fn problem(&self, search: SearchPath) -> Result<Problem, Failure> {
        let playback = self.input.as_deref().map(Playback::open).transpose()?;
        let request = self
            .store_options
            .request(search, &self.mods, playback.as_ref())?;
        let mut outputs = Outputs::new(&request, self.input.as_deref());
        for path in self.output.iter().chain(&self.best) {
            outputs.check(path, Format::Recording)?;
        }
        let mut opening = InputFile::beginning(&request);
        if let Some((path, mut playback)) = self.input.as_ref().zip(playback) {
            opening.ticks = playback.last_tick();
            if opening.ticks > LONGEST_OPENING_TICKS {
                return Err(format!("{}: it lasts more than a day", path.display()).into());
            }
            for tick in 0..=opening.ticks {
                opening.push(tick, playback.take_until(tick));
            }
        }
        let reach = self.reach.clone().map(Objective::Reach);
        Ok(Problem {
            request,
            goal: reach
                .unwrap_or_else(|| Objective::Prints(self.prints.clone().unwrap_or_default())),
            actions: self.actions.clone(),
            opening,
        })
    }

    fn limits(&self, started: Instant) -> Limits {
        let reporting = (self.seconds * REPORTING_SHARE).min(REPORTING_SECONDS);
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Limits {
            deadline: started + Duration::from_secs_f64(self.seconds - reporting),
            ticks: u64::MAX,
            threads: self.threads.map_or(cores, usize::from),
            bytes: (self.memory as usize).saturating_mul(1 << 20),
            seed: self.seed,
            progress: Arc::default(),
        }
    }

    fn write_answer(&self, input: &InputFile) -> Result<(), Failure> {
        if let Some(path) = &self.output {
            return Ok(disk::write_whole(path, input.text.as_bytes())?);
        }
        match std::io::stdout().write_all(input.text.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("cannot write the answer: {error}").into())
            }
            _ => Ok(()),
        }
    }

    /// The input never goes to the answer's file, where it could be taken for an answer.
    fn report_error(
        &self,
        input: &InputFile,
        report: &str,
        folders: &[PathBuf],
    ) -> Result<(), Failure> {
        tell(report);
        if input.ticks == 0 {
            return Ok(());
        }
        let path = match &self.best {
            Some(path) => path.clone(),
            None => new_temporary_file()?,
        };
        disk::write_whole(&path, input.text.as_bytes())?;
        tell(format!(
            "the search met this error at {}; to see it:",
            moment(input.ticks)
        ));
        tell(self.command_to_replay("sim --brief", folders, &path, input));
        Ok(())
    }

    fn report_miss(&self, miss: &Miss, effort: &str, folders: &[PathBuf]) -> Result<(), Failure> {
        let opening = if interrupt::is_requested() {
            "stopped"
        } else {
            "not solved"
        };
        tell(format!(
            "{opening}: {effort} without meeting the goal; a longer search may meet it"
        ));
        let [x, y, z] = miss.position.to_array();
        let ground = (miss.ground.as_ref())
            .map_or("in the air".into(), |name| format!("on {}", quoted(name)));
        let place = format!(
            "({x:.1}, {y:.1}, {z:.1}), {ground}, at {}",
            moment(miss.input.ticks)
        );
        match (miss.distance, &self.reach) {
            (Some(distance), Some(goal)) => {
                tell(format!(
                    "nearest: {distance:.1} m from {}, at {place}",
                    quoted(goal)
                ));
            }
            (None, Some(goal)) => tell(format!(
                "{} was never made; furthest: {place}",
                quoted(goal)
            )),
            (_, None) => tell(format!(
                "nearest, going by how much had changed in the level: {place}"
            )),
        }
        tell(format!("never stood on: {}", list(&miss.never_stood_on)));
        if miss.unrepeatable > 0 {
            tell(format!(
                "{} ways met the goal in the search but not in a fresh run, so none is claimed",
                miss.unrepeatable
            ));
        }
        if let Some(path) = &self.best {
            disk::write_whole(path, miss.input.text.as_bytes())?;
            tell("to watch that attempt:");
            tell(self.command_to_replay("play", folders, path, &miss.input));
        }
        Ok(())
    }

    fn command_to_replay(
        &self,
        command: &str,
        folders: &[PathBuf],
        path: &Path,
        input: &InputFile,
    ) -> String {
        let mut words: Vec<_> = self.mods.iter().map(|path| shell_word(path)).collect();
        for folder in folders {
            words.push(format!("--mods {}", shell_word(folder)));
        }
        format!(
            "  teacup {command} {} --input {} --ticks {}",
            words.join(" "),
            shell_word(path),
            input.ticks
        )
    }
}

/// Passes Ctrl-C on to the search and, on a terminal, keeps one line of progress up to date.
fn follow(progress: &Progress, started: Instant, is_over: &Receiver<()>) {
    let draw = |line: &str| {
        if std::io::stderr().is_terminal() {
            let _ = write!(std::io::stderr(), "\r{line:72}\r");
        }
    };
    while is_over.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
        progress
            .is_interrupted
            .store(interrupt::is_requested(), Relaxed);
        let state = match progress.nearest() {
            _ if progress.is_decided.load(Relaxed) => ", tidying".into(),
            Some(metres) => format!(", nearest {metres:.1} m"),
            None => String::new(),
        };
        draw(&format!(
            "{} s: {} ticks, {} places{state}",
            started.elapsed().as_secs(),
            progress.ticks.load(Relaxed),
            progress.spots.load(Relaxed)
        ));
    }
    draw("");
}

fn moment(tick: u64) -> String {
    format!("tick {tick} ({:.1} s)", tick as f64 / TICK_RATE)
}

fn list(names: &[Arc<str>]) -> String {
    let shown: Vec<_> = names
        .iter()
        .take(MOST_NAMES)
        .map(|name| quoted(name))
        .collect();
    match names.len() - shown.len() {
        _ if names.is_empty() => "none".into(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

fn shell_word(path: &Path) -> String {
    let word = path.display().to_string();
    let is_plain = |character: char| character.is_alphanumeric() || "/\\._-:".contains(character);
    if word.chars().all(is_plain) {
        word
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write the input that shows it: {0}; try --best FILE")]
struct NoTemporaryFile(std::io::Error);

fn new_temporary_file() -> Result<PathBuf, NoTemporaryFile> {
    let file = tempfile::Builder::new()
        .prefix("teacup-error-")
        .suffix(".jsonl")
        .tempfile();
    let kept = file.and_then(|file| Ok(file.keep()?));
    let (_, path) = kept.map_err(NoTemporaryFile)?;
    Ok(path)
}

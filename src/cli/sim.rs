//! `teacup sim`.

use std::io::{BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::outcome::Outcome;
use super::outputs::{Format, Outputs};
use super::store_options::StoreOptions;
use super::trace;
use crate::interrupt;
use crate::sound::{SoundScene, WavFile};
use teacup_mods::disk::UnfinishedFile;
use teacup_mods::{Request, SearchPath};
use teacup_sim::input::recording::{Playback, Recorder};
use teacup_sim::log::Entry;
use teacup_sim::simulation::{BadQuestion, Playthrough, Question, Watch};
use teacup_text::tell;
use teacup_world::tick::DT;

const USUAL_TICKS: u64 = 600;
/// A run that has fallen further behind real time than this does not race to catch up.
const MOST_LAG: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub(super) struct Sim {
    /// Folders, .zip files, .lua files or names
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// How many ticks to run, at 60 a second [default: 600, or no end with --watch]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Play this input file
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the input to this file as it is played
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write what would be heard to this file
    #[arg(long, value_name = "FILE.wav")]
    audio: Option<PathBuf>,
    /// Print every Nth tick, and the first and the last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Leave out platforms, props, options, characters and panels
    #[arg(long)]
    brief: bool,
    /// While paused after a rewind, add where the undone input would now lead
    #[arg(long)]
    ghost: bool,
    /// Add what the last tick cost, and what is held; this differs from run to run
    #[arg(long)]
    stats: bool,
    /// Add an event for each change of this Lua expression, with the line that made it; may be repeated
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    why: Vec<String>,
    /// Run in real time, and reload the mods as they are saved
    #[arg(long)]
    watch: bool,
    /// With --watch, look at the files in place of waiting for the system's notices
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    store_options: StoreOptions,
}

impl Sim {
    pub fn run(self, search: SearchPath) -> Outcome {
        let playback = self.input.as_deref().map(Playback::open).transpose()?;
        let request = self
            .store_options
            .request(search, &self.mods, playback.as_ref())?;
        let questions = self.questions(&request)?;
        let mut outputs = Outputs::new(&request, self.input.as_deref());
        if let Some(path) = &self.record {
            outputs.check(path, Format::Recording)?;
            interrupt::catch();
        }
        if let Some(path) = &self.audio {
            outputs.check(path, Format::Wav)?;
            interrupt::catch();
        }
        let mut draft = self.audio.as_deref().map(UnfinishedFile::new).transpose()?;
        let start_audio = |(draft, path)| WavFile::new(draft, path, self.ticks);
        let audio = draft.as_mut().zip(self.audio.as_deref());
        let mut audio = audio.map(start_audio).transpose()?;
        let record = |path: &PathBuf| Recorder::create(path, &request.beginning());
        let recorder = self.record.as_ref().map(record).transpose()?;
        let watch = if self.watch {
            Watch::new(self.poll)
        } else {
            Watch::Never
        };
        let mut playthrough = Playthrough::new(request, watch);
        playthrough.playback = playback.unwrap_or_default();
        playthrough.recorder = recorder.clone();
        for question in questions {
            playthrough.ask_why(question);
        }

        let mut out = BufWriter::new(std::io::stdout().lock());
        let traced = match self.trace(&mut playthrough, &mut audio, &mut out) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("cannot write the trace: {error}"))
            }
            _ => Ok(()),
        };
        playthrough.store_saved_data();
        let stored = playthrough.request().store.flush();
        let recorded = recorder.map_or(Ok(()), |recorder| recorder.finish(false));
        let heard = audio.map_or(Ok(()), WavFile::finish);
        let committed = heard
            .is_ok()
            .then(|| draft.map_or(Ok(()), UnfinishedFile::commit));
        traced?;
        stored?;
        recorded?;
        heard?;
        committed.transpose()?;
        Ok(!playthrough.had_error())
    }

    /// They are read among the globals of the first mod that was named.
    fn questions(&self, request: &Request) -> Result<Vec<Question>, BadQuestion> {
        let ask = |expression: &String| {
            let first = request
                .resolve()
                .into_iter()
                .find(|one| one.origin == request.mods[0]);
            Question::new(&first.map(|one| one.name).unwrap_or_default(), expression)
        };
        self.why.iter().map(ask).collect()
    }

    fn trace(
        &self,
        playthrough: &mut Playthrough,
        audio: &mut Option<WavFile>,
        out: &mut impl Write,
    ) -> std::io::Result<()> {
        let usual = if self.watch { u64::MAX } else { USUAL_TICKS };
        let last = self.ticks.unwrap_or(usual);
        let mut due = Instant::now();
        let mut events = trace::Events::default();
        let mut cost = Duration::ZERO;
        for tick in (0..=last).take_while(|_| !interrupt::is_requested()) {
            if tick > 0 {
                if self.watch {
                    due = wait_for_tick_after(due);
                }
                let started = Instant::now();
                playthrough.step(Vec::new());
                cost = started.elapsed();
            }
            let log = playthrough.take_log();
            if let Some(audio) = audio.as_mut().filter(|_| tick < last) {
                audio.write_tick(&SoundScene::of(playthrough, &log));
            }
            for entry in log {
                if let (Entry::Error { .. }, Some(words)) = (&entry, entry.describe()) {
                    tell(words);
                }
                events.push(entry);
            }
            if tick % self.every == 0 || tick == last {
                if self.ghost {
                    playthrough.refresh_ghost(None);
                }
                let stats = self.stats.then(|| trace::Stats::of(playthrough, cost));
                let events = std::mem::take(&mut events);
                trace::write_line(out, playthrough, events, self.brief, stats)?;
                if self.watch {
                    out.flush()?;
                }
            }
        }
        out.flush()
    }
}

/// Sleeps until the next tick is due, and says when that was.
fn wait_for_tick_after(last_due: Instant) -> Instant {
    let earliest = Instant::now().checked_sub(MOST_LAG).unwrap_or(last_due);
    let due = earliest.max(last_due + Duration::from_secs_f64(DT));
    std::thread::sleep(due.saturating_duration_since(Instant::now()));
    due
}

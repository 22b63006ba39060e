//! `teacup sim`.

use std::io::{BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Mods, Outcome, trace};
use crate::input::recording::{Playback, Recorder};
use crate::log::Entry;
use crate::mods::{Request, Search};
use crate::simulation::{Playthrough, Watch};
use crate::text::tell;
use crate::tick::DT;

/// A run that has fallen further behind real time than this does not race to catch up.
const MOST_LAG: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub(super) struct Sim {
    #[command(flatten)]
    mods: Mods,
    /// How many ticks to run, at 60 a second [default: 600, or no end with --watch]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Play this input file
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the input to this file as it is played
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print every Nth tick, and the first and the last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Leave out platforms, props and options
    #[arg(long)]
    brief: bool,
    /// While paused after a rewind, add where the undone input would now lead
    #[arg(long)]
    ghost: bool,
    /// Add what the last tick cost, and what is held; this differs from run to run
    #[arg(long)]
    stats: bool,
    /// Run in real time, and reload the mods as they are saved
    #[arg(long)]
    watch: bool,
    /// With --watch, look at the files in place of waiting for the system's notices
    #[arg(long)]
    poll: bool,
}

impl Sim {
    pub fn run(self, search: Search) -> Outcome {
        let request = Request::new(search, &self.mods.mods)?;
        let playback = self.input.as_deref().map(Playback::open).transpose()?;
        let recorder = self.record.as_deref().map(Recorder::create).transpose()?;
        let mut playthrough = Playthrough::new(
            request,
            if self.watch {
                Watch::new(self.poll)
            } else {
                Watch::Never
            },
        );
        playthrough.playback = playback.unwrap_or_default();
        playthrough.recorder = recorder;
        match self.trace(
            &mut playthrough,
            &mut BufWriter::new(std::io::stdout().lock()),
        ) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("cannot write the trace: {error}"))
            }
            _ => Ok(!playthrough.had_error()),
        }
    }

    fn trace(&self, playthrough: &mut Playthrough, out: &mut impl Write) -> std::io::Result<()> {
        let last = self
            .ticks
            .unwrap_or(if self.watch { u64::MAX } else { 600 });
        let (mut due, mut events, mut cost) =
            (Instant::now(), trace::Events::default(), Duration::ZERO);
        for tick in 0..=last {
            if tick > 0 {
                if self.watch {
                    due = (due + Duration::from_secs_f64(DT))
                        .max(Instant::now().checked_sub(MOST_LAG).unwrap_or(due));
                    std::thread::sleep(due.saturating_duration_since(Instant::now()));
                }
                let started = Instant::now();
                playthrough.step(Vec::new());
                cost = started.elapsed();
            }
            for entry in playthrough.take_log() {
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
                trace::write_line(
                    out,
                    playthrough,
                    std::mem::take(&mut events),
                    self.brief,
                    stats,
                )?;
                if self.watch {
                    out.flush()?;
                }
            }
        }
        out.flush()
    }
}

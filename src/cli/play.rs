//! `teacup play`, and plain `teacup`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::check;
use super::outcome::{Outcome, show};
use super::outputs::{Format, Outputs};
use super::store_options::StoreOptions;
use crate::interrupt;
use crate::view::{self, Quality};
use teacup_mods::disk;
use teacup_mods::store::Beginning;
use teacup_mods::{DEFAULT_LEVEL, Request, SearchPath};
use teacup_sim::input::recording::{Playback, Recorder};
use teacup_sim::simulation::Watch;
use teacup_text::tell;
use teacup_tools::test;

const SIDES: RangeInclusive<u32> = 64..=8192;

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct Play {
    /// Folders, .zip files, .lua files or names [default: playground]
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// Write the input to this file as it is played
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play this input file; the keyboard takes over when it ends
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Show the test that has this text in its name, and pause where it fails; each save runs it again
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["input", "record"])]
    test: Option<String>,
    /// Look at the files for saves, in place of waiting for the system's notices
    #[arg(long)]
    poll: bool,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Save the last tick as a picture; with --input, the ticks run at full speed
    #[arg(long, value_name = "FILE.png", requires = "ticks")]
    screenshot: Option<PathBuf>,
    /// Low has rougher shadows, and no clouds, halos or anti-aliasing [default: high, or low where the CPU draws]
    #[arg(long)]
    quality: Option<Quality>,
    /// The window's size [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Print what each frame costs, as JSON Lines
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    store_options: StoreOptions,
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let side = |text: &str| text.parse().ok().filter(|pixels| SIDES.contains(pixels));
    text.split_once('x')
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or("write it as 1280x720, with each side from 64 to 8192")
}

impl Play {
    /// `is_bare` means that there were no arguments at all.
    pub fn run(mut self, search: SearchPath, is_bare: bool) -> Outcome {
        let mut playback = self.input.as_deref().map(Playback::open).transpose()?;
        if self.mods.is_empty() && search.game.is_none() {
            self.mods.push(DEFAULT_LEVEL.into());
        }
        if self.store_options.saves.is_none() {
            // Like an input file that is empty, a test begins from the defaults and stores nothing.
            playback = playback.or(self.test.as_ref().map(|_| Playback::default()));
            self.store_options.saves = search.data_folder().map(|data| data.join("saves"));
            // A file that does not say what it began with is played from the defaults.
            if let Some(playback) = &mut playback {
                playback.beginning.get_or_insert_default();
            }
        }
        let request = self
            .store_options
            .request(search, &self.mods, playback.as_ref())?;
        if let Some(text) = &self.test {
            test::choose_one(&request, text)?;
        }
        let mut outputs = Outputs::new(&request, self.input.as_deref());
        if let Some(path) = &self.record {
            outputs.check(path, Format::Recording)?;
        }
        if let Some(path) = &self.screenshot {
            outputs.check(path, Format::Png)?;
        }
        match view::probe() {
            Ok(suited) => self.open_window(request, playback, suited, is_bare),
            Err(cause) => without_window(request, &cause, is_bare),
        }
    }

    fn open_window(
        self,
        request: Request,
        playback: Option<Playback>,
        suited: Quality,
        is_bare: bool,
    ) -> Outcome {
        // Bevy would otherwise set a handler of its own, and there can be only one.
        interrupt::catch();
        let record = |path: &PathBuf| Recorder::create(path, &request.beginning());
        let recorder = self.record.as_ref().map(record).transpose()?;
        let is_watched = request.search.game.is_none() || request.has_tools();
        let played = view::run(view::Options {
            request: request.clone(),
            watch: if is_watched {
                Watch::new(self.poll)
            } else {
                Watch::Never
            },
            playback,
            recorder: recorder.clone(),
            ticks: self.ticks,
            screenshot: self.screenshot,
            quality: self.quality,
            suited_quality: suited,
            size: self.size,
            prints_stats: self.stats,
            test: self.test,
        });
        let stored = request.store.flush();
        let recorded = recorder.map_or(Ok(()), |recorder| recorder.finish(true));
        match played {
            Ok(all_good) => {
                stored?;
                recorded?;
                Ok(all_good)
            }
            Err(cause) => without_window(request, &cause, is_bare),
        }
    }
}

fn without_window(mut request: Request, cause: &view::NoWindow, is_bare: bool) -> Outcome {
    // A game that was started with a double click has no terminal to say it in.
    let is_game = request.search.game.is_some();
    if let Some(folder) = request.search.data_folder().filter(|_| is_game) {
        let note = format!("No window can open: {cause}.\n");
        let _ = std::fs::create_dir_all(&folder);
        let _ = disk::write_whole(&folder.join("last-error.txt"), note.as_bytes());
    }
    if !is_bare {
        return Err(
            format!("no window can open: {cause}; `teacup sim` runs a mod without one").into(),
        );
    }
    let name = request.search.game.as_ref();
    let name = name.map_or(DEFAULT_LEVEL, |game| &game.title);
    tell(format!(
        "No window can open: {cause}. Running {name} without one; \
         `teacup sim` does the same for any mod."
    ));
    request.store = request.store.replaying(&Beginning::default());
    Ok(check::check_game(&request, &mut show))
}

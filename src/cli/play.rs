//! `teacup play`, and plain `teacup`.

use std::path::PathBuf;

use super::{Outcome, check, show};
use crate::input::recording::{Playback, Recorder};
use crate::mods::{Request, Search};
use crate::simulation::Watch;
use crate::text::tell;
use crate::view::{self, Quality};

const DEFAULT_LEVEL: &str = "playground";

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
    /// Look at the files for saves, in place of waiting for the system's notices
    #[arg(long)]
    poll: bool,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Save the last tick as a picture; with --input, the ticks run at full speed
    #[arg(long, value_name = "FILE.png", requires = "ticks")]
    screenshot: Option<PathBuf>,
    /// Low drops shadows, clouds and anti-aliasing [default: high, or low where the CPU draws]
    #[arg(long)]
    quality: Option<Quality>,
    /// The window's size [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let side = |text: &str| {
        text.parse()
            .ok()
            .filter(|pixels| (64..=8192).contains(pixels))
    };
    text.split_once('x')
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or("write it as 1280x720, with each side from 64 to 8192")
}

impl Play {
    pub fn run(self, search: Search, is_bare: bool) -> Outcome {
        let request = Request::new(
            search,
            &if self.mods.is_empty() {
                vec![DEFAULT_LEVEL.into()]
            } else {
                self.mods
            },
        )?;
        let playback = self.input.as_deref().map(Playback::open).transpose()?;
        let folder = self
            .screenshot
            .as_deref()
            .and_then(std::path::Path::parent)
            .filter(|folder| !folder.as_os_str().is_empty());
        if let Some(missing) = folder.filter(|folder| !folder.is_dir()) {
            return Err(format!(
                "cannot write the screenshot: there is no folder {}",
                missing.display()
            ));
        }
        let played = match view::probe() {
            // `--cfg headless` leaves the window's code out, which makes a build much quicker.
            Ok(_) if cfg!(headless) => Err("this build has no window".into()),
            Ok(suited) => view::run(view::Options {
                request: request.clone(),
                watch: Watch::new(self.poll),
                playback,
                recorder: self.record.as_deref().map(Recorder::create).transpose()?,
                ticks: self.ticks,
                screenshot: self.screenshot,
                quality: self.quality.unwrap_or(suited),
                size: self.size.unwrap_or((1280, 720)),
            }),
            Err(cause) => Err(cause),
        };
        match played {
            Ok(all_good) => Ok(all_good),
            Err(cause) if is_bare => {
                tell(format!(
                    "No window can open: {cause}. Running {DEFAULT_LEVEL} without one; `teacup sim` does the same for any mod."
                ));
                Ok(check::check(&request, &request.mods[0], &mut show))
            }
            Err(cause) => Err(format!(
                "no window can open: {cause}; `teacup sim` runs a mod without one"
            )),
        }
    }
}

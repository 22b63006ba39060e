use crate::{game::Watch, input::recording::Playback, mods::Request};
use std::path::PathBuf;
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Quality {
    Low,
    High,
}
pub(crate) struct Options {
    pub request: Request,
    pub watch: Watch,
    pub playback: Option<Playback>,
    pub record: Option<PathBuf>,
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
    pub quality: Option<Quality>,
    pub size: (u32, u32),
}
pub(crate) fn probe() -> Result<(), String> {
    Err("there is no display".into())
}
pub(crate) fn run(_: Options, _: ()) -> Result<bool, String> {
    Ok(true)
}

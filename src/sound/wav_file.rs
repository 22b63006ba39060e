//! The mix as a WAV file, one tick at a time.

use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::mixer::{Decoding, Mixer, Output};
use super::scene::SoundScene;
use teacup_mods::disk::{UnfinishedFile, WriteError, cannot_write};
use teacup_mods::sound::MIX_RATE;
use teacup_text::tell;

/// Stereo samples in a sixtieth of a second.
pub(super) const SAMPLES_PER_TICK: usize = 2 * MIX_RATE as usize / 60;
/// A WAV file states its size in 32 bits, which is a little over six hours of this mix.
const MOST_TICKS: u64 = 6 * 60 * 60 * 60;
const TOO_LONG: &str = "a WAV file holds six hours at most, which is 1,296,000 ticks";

pub(crate) struct WavFile<'a> {
    path: &'a Path,
    /// After a failure nothing more is written, and the run goes on.
    writer: hound::Result<WavWriter<&'a mut UnfinishedFile>>,
    mixer: Mixer,
    output: Output,
    ticks: u64,
}

impl<'a> WavFile<'a> {
    /// `ticks` is the length of the run, if that is known.
    pub fn new(
        draft: &'a mut UnfinishedFile,
        path: &'a Path,
        ticks: Option<u64>,
    ) -> Result<Self, WriteError> {
        if ticks.is_some_and(|ticks| ticks > MOST_TICKS) {
            return Err(cannot_write(path, TOO_LONG));
        }
        let format = WavSpec {
            channels: 2,
            sample_rate: MIX_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let (mixer, output) = Mixer::new(Decoding::Awaited);
        Ok(Self {
            path,
            writer: WavWriter::new(draft, format),
            mixer,
            output,
            ticks: 0,
        })
    }

    /// Writes what is heard from the tick of this scene until the next.
    pub fn write_tick(&mut self, scene: &SoundScene) {
        self.ticks += 1;
        if self.ticks == MOST_TICKS + 1 {
            tell(format!("{} ends here: {TOO_LONG}", self.path.display()));
        }
        let (Ok(writer), ..=MOST_TICKS) = (&mut self.writer, self.ticks) else {
            return;
        };
        self.mixer.update(scene);
        let mut samples = [0.0; SAMPLES_PER_TICK];
        self.output.fill(&mut samples);
        let mut block = writer.get_i16_writer(SAMPLES_PER_TICK as u32);
        for sample in samples {
            block.write_sample((sample * f32::from(i16::MAX)).round() as i16);
        }
        if let Err(error) = block.flush() {
            self.writer = Err(error);
        }
    }

    /// Completes the header. The draft is then ready to be committed.
    pub fn finish(self) -> Result<(), WriteError> {
        let finished = self.writer.and_then(WavWriter::finalize);
        finished.map_err(|error| cannot_write(self.path, error))
    }
}

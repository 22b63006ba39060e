//! The mix as a WAV file, one tick at a time.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};

use super::mixer::{Decoding, Mixer, Output};
use super::scene::Scene;
use crate::mods::sound::MIX_RATE;

/// Stereo samples in a sixtieth of a second.
pub(super) const SAMPLES_PER_TICK: usize = 2 * MIX_RATE as usize / 60;
/// A WAV file states its size in 32 bits, which is a little over six hours of this mix.
const MOST_TICKS: u64 = 6 * 60 * 60 * 60;
/// The header is brought up to date this often, so that a run that is killed leaves a good file.
const TICKS_PER_FLUSH: u64 = 30;

pub(crate) struct WavFile {
    path: PathBuf,
    writer: WavWriter<BufWriter<File>>,
    mixer: Mixer,
    output: Output,
    ticks: u64,
}

impl WavFile {
    /// `ticks` is the length of the run, if that is known.
    pub fn create(path: &Path, ticks: Option<u64>) -> Result<Self, String> {
        refuse_too_long(path, ticks.unwrap_or(0))?;
        let format = WavSpec {
            channels: 2,
            sample_rate: MIX_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let writer = WavWriter::create(path, format).map_err(|error| cannot_write(path, &error))?;
        let (mixer, output) = Mixer::new(Decoding::Awaited);
        Ok(Self {
            path: path.into(),
            writer,
            mixer,
            output,
            ticks: 0,
        })
    }

    /// Writes what is heard from the tick of this scene until the next.
    pub fn write_tick(&mut self, scene: &Scene) -> Result<(), String> {
        self.ticks += 1;
        refuse_too_long(&self.path, self.ticks)?;
        self.mixer.update(scene);
        let mut samples = [0.0; SAMPLES_PER_TICK];
        self.output.fill(&mut samples);
        self.write_samples(&samples)
            .map_err(|error| cannot_write(&self.path, &error))
    }

    fn write_samples(&mut self, samples: &[f32]) -> hound::Result<()> {
        let mut block = self.writer.get_i16_writer(samples.len() as u32);
        for sample in samples {
            block.write_sample((sample * f32::from(i16::MAX)).round() as i16);
        }
        block.flush()?;
        if self.ticks.is_multiple_of(TICKS_PER_FLUSH) {
            self.writer.flush()?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), String> {
        self.writer
            .finalize()
            .map_err(|error| cannot_write(&self.path, &error))
    }
}

fn refuse_too_long(path: &Path, ticks: u64) -> Result<(), String> {
    if ticks <= MOST_TICKS {
        return Ok(());
    }
    Err(format!(
        "{}: a WAV file holds six hours at most, which is {MOST_TICKS} ticks",
        path.display()
    ))
}

fn cannot_write(path: &Path, error: &hound::Error) -> String {
    format!("{}: cannot write the sound: {error}", path.display())
}

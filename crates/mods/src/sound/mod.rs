//! A sound file of a mod: checked when a script names it, and decoded once.

mod header;
mod stream;
#[cfg(test)]
mod tests;

use std::io::ErrorKind;
use std::sync::{Arc, Once, OnceLock};

use kira::Frame;
use symphonia::core::errors::Error;

use self::header::Encoded;
use self::stream::{Damage, LENGTH_TOLERANCE, Stream, count_frames_from_the_end};
use super::contents::Contents;
use super::media::{Decode, DecodeContext, DecodeError, MOST_BYTES, without_panic};

/// Frames in a second of the mix.
pub const MIX_RATE: u32 = 48_000;

/// A sound up to this long decodes in a few milliseconds, so it is decoded as it is checked.
const SHORT_SECONDS: u64 = 3;
/// Reading through a file larger than this would hold up a tick, so only its two ends are checked.
const LARGE_FILE: usize = 1 << 20;

/// Why a sound is refused. Its text reads on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum SoundError {
    #[error("is not an Ogg Vorbis, WAV, MP3 or FLAC file")]
    OtherFormat,
    #[error("has a codec that cannot be played; export it as Ogg Vorbis, PCM WAV, MP3 or FLAC")]
    OtherCodec,
    #[error("is cut short; export or copy it again")]
    CutShort,
    #[error("is several streams joined end to end; export it as one")]
    Chained,
    #[error("is damaged ({0})")]
    Damaged(Error),
    #[error("is damaged")]
    DecoderPanicked,
    #[error("holds no sound")]
    Empty,
    #[error("has a sample rate of {0} Hz; it must be from 1,000 to 384,000")]
    SampleRate(u32),
    #[error("is too long: past {minutes} minutes, it decodes to more than a mod's limit of 1 GB")]
    TooLong { minutes: u64 },
}

impl From<Error> for SoundError {
    fn from(error: Error) -> Self {
        match error {
            Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => Self::CutShort,
            Error::ResetRequired => Self::Chained,
            error => Self::Damaged(error),
        }
    }
}

pub struct SoundFile {
    pub sample_rate: u32,
    frame_count: u64,
    bytes: Encoded,
    samples: OnceLock<Samples>,
    background_decoding: Once,
}

pub struct Samples {
    pub frames: Arc<[Frame]>,
    /// The largest sample, where 1 is full scale.
    pub peak: f32,
}

impl Decode for SoundFile {
    /// It shares the mod's own copy of the bytes, since copying a long file would hold up a tick.
    fn decode(bytes: &Contents, context: &mut DecodeContext) -> Result<Self, DecodeError> {
        let file = Self::open(bytes.clone())?;
        context.reserve(file.decoded_bytes())?;
        Ok(file)
    }
}

impl SoundFile {
    /// Checks a file.
    pub fn open(bytes: Contents) -> Result<Self, SoundError> {
        without_panic(|| Self::check(Encoded::new(bytes))).ok_or(SoundError::DecoderPanicked)?
    }

    fn check(bytes: Encoded) -> Result<Self, SoundError> {
        if bytes.is_cut_short() {
            return Err(SoundError::CutShort);
        }
        let stream = Stream::open(&bytes, false)?;
        let sample_rate = stream.sample_rate;
        let quick_count = (bytes.as_ref().len() > LARGE_FILE)
            .then(|| count_frames_from_the_end(&bytes))
            .flatten();
        let frame_count = match quick_count {
            Some(count) => count,
            None => stream.count_frames()?,
        };
        refuse_too_long(frame_count, sample_rate)?;

        let short_count = SHORT_SECONDS * u64::from(sample_rate);
        let samples = OnceLock::new();
        if frame_count <= short_count {
            let frames = Stream::open(&bytes, false)?.decode(frame_count, Damage::Refuse)?;
            if frames.is_empty() {
                return Err(SoundError::Empty);
            }
            samples.get_or_init(|| Samples::new(frames));
        } else {
            Stream::open(&bytes, false)?.decode(LENGTH_TOLERANCE, Damage::Refuse)?;
        }

        Ok(Self {
            sample_rate,
            frame_count,
            bytes,
            samples,
            background_decoding: Once::new(),
        })
    }

    /// What it counts against its mod's limit.
    pub fn decoded_bytes(&self) -> u64 {
        decoded_bytes(self.frame_count, self.sample_rate)
    }

    /// The samples. A long sound is decoded by the first call, which takes a while.
    pub fn samples(&self) -> &Samples {
        self.samples.get_or_init(|| {
            let frames = without_panic(|| {
                Stream::open(&self.bytes, false)?.decode(self.frame_count, Damage::Skip)
            });
            Samples::new(frames.and_then(Result::ok).unwrap_or_default())
        })
    }

    /// The samples if they are ready. If not, another thread sets about decoding them.
    pub fn samples_if_ready(self: &Arc<Self>) -> Option<&Samples> {
        if self.samples.get().is_none() {
            self.background_decoding.call_once(|| {
                let file = self.clone();
                // With no thread to be had, the sound stays silent and the game goes on.
                let _ = std::thread::Builder::new().spawn(move || {
                    file.samples();
                });
            });
        }
        self.samples.get()
    }
}

/// By contents, so that a reload can tell a sound that it has kept.
impl PartialEq for SoundFile {
    fn eq(&self, other: &Self) -> bool {
        self.bytes.file.fingerprint() == other.bytes.file.fingerprint()
    }
}

impl std::fmt::Debug for SoundFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a sound of {} frames", self.frame_count)
    }
}

impl Samples {
    fn new(frames: Vec<Frame>) -> Self {
        let peaks = frames
            .iter()
            .map(|frame| frame.left.abs().max(frame.right.abs()));
        Self {
            peak: peaks.fold(0.0, f32::max),
            frames: frames.into(),
        }
    }
}

/// A sound counts as at least the mix's rate, so the limit is one length for ordinary files.
fn decoded_bytes(frame_count: u64, sample_rate: u32) -> u64 {
    let counted_rate = u64::from(sample_rate.max(MIX_RATE));
    let counted_frames = frame_count.saturating_mul(counted_rate) / u64::from(sample_rate);
    counted_frames.saturating_mul(size_of::<Frame>() as u64)
}

fn refuse_too_long(frame_count: u64, sample_rate: u32) -> Result<(), SoundError> {
    if decoded_bytes(frame_count, sample_rate) <= MOST_BYTES {
        return Ok(());
    }
    let minutes = MOST_BYTES / decoded_bytes(60 * u64::from(sample_rate), sample_rate);
    Err(SoundError::TooLong { minutes })
}

//! A sound file of a mod: checked when a script names it, and decoded once.

use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Once, OnceLock};

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::FORMAT_ID_WAVE;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::contents::Contents;
use super::media::{Decode, DecodeContext, MOST_BYTES};

/// Frames in a second of the mix.
pub const MIX_RATE: u32 = 48_000;

const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;
/// A sound up to this long decodes in a few milliseconds, so it is decoded as it is checked.
const SHORT_SECONDS: u64 = 3;
/// Reading through a file larger than this would hold up a tick, so only its two ends are checked.
const LARGE_FILE: usize = 1 << 20;
/// Encoders round a file's stated length to whole packets, which are never longer than this.
const LENGTH_TOLERANCE: u64 = 4_608;
/// Files of floating-point samples may pass full scale a little. Anything beyond is damage.
const LOUDEST_SAMPLE: f32 = 4.0;

const CUT_SHORT: &str = "is cut short; export or copy it again";
const NOT_SOUND: &str = "is not an Ogg Vorbis, WAV, MP3 or FLAC file";

pub struct SoundFile {
    pub sample_rate: u32,
    frame_count: u64,
    bytes: Contents,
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
    fn decode(_: &[u8], context: &mut DecodeContext) -> Result<Self, String> {
        let (_, contents) = context
            .package
            .file(context.path)
            .map_err(|error| error.to_string())?;
        let file = Self::open(contents.clone())?;
        context.reserve(file.decoded_bytes())?;
        Ok(file)
    }
}

impl SoundFile {
    /// Checks a file. An error reads on from the file's name.
    pub fn open(bytes: Contents) -> Result<Self, String> {
        without_panic(|| Self::check(bytes))
    }

    fn check(bytes: Contents) -> Result<Self, String> {
        let stream = Stream::open(&bytes, false)?;
        let sample_rate = stream.sample_rate;
        let quick_count = (bytes.len() > LARGE_FILE)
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
                return Err("holds no sound".into());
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
            Samples::new(frames.unwrap_or_default())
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
        self.bytes.fingerprint() == other.bytes.fingerprint()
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

fn refuse_too_long(frame_count: u64, sample_rate: u32) -> Result<(), String> {
    if decoded_bytes(frame_count, sample_rate) <= MOST_BYTES {
        return Ok(());
    }
    let minutes = MOST_BYTES / decoded_bytes(60 * u64::from(sample_rate), sample_rate);
    Err(format!(
        "is too long: past {minutes} minutes, it decodes to more than a mod's limit of 1 GB"
    ))
}

/// The length of a file that ends where its header says. Any other file must be read through.
fn count_frames_from_the_end(bytes: &Contents) -> Option<u64> {
    let mut stream = Stream::open(bytes, true).ok()?;
    let last_second = stream
        .stated_frames?
        .checked_sub(stream.sample_rate.into())?;
    let place = SeekTo::Timestamp {
        ts: Timestamp::new(last_second.try_into().ok()?),
        track_id: stream.track,
    };
    stream.reader.seek(SeekMode::Accurate, place).ok()?;
    stream.count_frames().ok()
}

/// The decoders read strangers' files, and a fault in one must not end the game.
fn without_panic<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("is damaged".into()))
}

fn describe(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        Error::ResetRequired => "is several streams joined end to end; export it as one".into(),
        error => format!("is damaged ({error})"),
    }
}

/// What to do about a packet that does not decode.
#[derive(Clone, Copy, PartialEq)]
enum Damage {
    Refuse,
    Skip,
}

/// One pass over a file's packets.
struct Stream {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    sample_rate: u32,
    stated_frames: Option<u64>,
}

impl Stream {
    /// A reader that can seek guesses at a length that the file does not state.
    fn open(bytes: &Contents, can_seek: bool) -> Result<Self, String> {
        let cursor = Cursor::new(bytes.clone());
        let source: Box<dyn MediaSource> = if can_seek {
            Box::new(cursor)
        } else {
            Box::new(ReadOnlySource::new(cursor))
        };
        let source = MediaSourceStream::new(source, Default::default());
        let reader = symphonia::default::get_probe()
            .probe(
                &Default::default(),
                source,
                Default::default(),
                Default::default(),
            )
            .map_err(|error| match error {
                Error::Unsupported(_) => NOT_SOUND.into(),
                error => describe(error),
            })?;
        let track = reader.default_track(TrackType::Audio).ok_or(NOT_SOUND)?;
        let Some(CodecParameters::Audio(codec)) = &track.codec_params else {
            return Err(NOT_SOUND.into());
        };
        let sample_rate = codec.sample_rate.unwrap_or(0);
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(format!(
                "has a sample rate of {sample_rate} Hz; it must be from 1,000 to 384,000"
            ));
        }
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &Default::default())
            .map_err(|error| match error {
                Error::Unsupported(_) => {
                    "has a codec that cannot be played; export it as Ogg Vorbis, PCM WAV, MP3 or FLAC"
                        .into()
                }
                error => describe(error),
            })?;
        Ok(Self {
            track: track.id,
            stated_frames: track.num_frames,
            reader,
            decoder,
            sample_rate,
        })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                Err(Error::IoError(_)) if self.is_piped_wav() => return Ok(None),
                packet => return packet.map_err(describe),
            }
        }
    }

    /// A WAV file that was written to a pipe states no length, and ends where its bytes do.
    fn is_piped_wav(&self) -> bool {
        self.stated_frames.is_none() && self.reader.format_info().format == FORMAT_ID_WAVE
    }

    /// Reads on to the end without decoding, and gives the length of the whole file.
    fn count_frames(mut self) -> Result<u64, String> {
        let stated = self.stated_frames.unwrap_or(0);
        refuse_too_long(stated, self.sample_rate)?;
        let mut count = 0;
        while let Some(packet) = self.next_packet()? {
            let start = packet.pts.get().max(0).unsigned_abs();
            count = start.saturating_add(packet.dur.get()).max(count);
            refuse_too_long(count, self.sample_rate)?;
        }
        if count + LENGTH_TOLERANCE < stated {
            return Err(CUT_SHORT.into());
        }
        Ok(count)
    }

    /// Decodes no more than `most` frames, whatever the file goes on to hold.
    fn decode(mut self, most: u64, damage: Damage) -> Result<Vec<Frame>, String> {
        let most = most as usize;
        let mut frames = Vec::with_capacity(most);
        let mut interleaved = Vec::<f32>::new();
        while frames.len() < most {
            let packet = match self.next_packet() {
                Ok(Some(packet)) => packet,
                Err(cause) if damage == Damage::Refuse => return Err(cause),
                _ => break,
            };
            let buffer = match self.decoder.decode(&packet) {
                Ok(buffer) => buffer,
                Err(_) if damage == Damage::Skip => continue,
                Err(error) => return Err(describe(error)),
            };
            buffer.copy_to_vec_interleaved(&mut interleaved);
            let decoded = interleaved.chunks_exact(buffer.num_planes().max(1));
            frames.extend(decoded.map(to_stereo).take(most - frames.len()));
        }
        Ok(frames)
    }
}

/// Channels past the front pair are mixed into both sides.
fn to_stereo(channels: &[f32]) -> Frame {
    let bounded = |sample: f32| {
        if sample.is_nan() {
            0.0
        } else {
            sample.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE)
        }
    };
    match *channels {
        [] => Frame::ZERO,
        [mono] => Frame::from_mono(bounded(mono)),
        [left, right, ref others @ ..] => {
            let middle = others.iter().sum::<f32>() / 2.0;
            Frame::new(bounded(left + middle), bounded(right + middle))
        }
    }
}

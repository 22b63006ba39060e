//! One pass over a sound file's packets.

use std::io::Cursor;

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::header::Encoded;
use super::{SoundError, refuse_too_long};

const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;
/// Encoders round a file's stated length to whole packets, which are never longer than this.
pub(super) const LENGTH_TOLERANCE: u64 = 4_608;
/// Files of floating-point samples may pass full scale a little. Anything beyond is damage.
const LOUDEST_SAMPLE: f32 = 4.0;

/// What to do about a packet that does not decode.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Damage {
    Refuse,
    Skip,
}

pub(super) struct Stream {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    pub sample_rate: u32,
    stated_frames: Option<u64>,
}

impl Stream {
    /// A reader that can seek guesses at a length that the file does not state.
    pub fn open(bytes: &Encoded, can_seek: bool) -> Result<Self, SoundError> {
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
                Error::Unsupported(_) => SoundError::OtherFormat,
                error => error.into(),
            })?;
        let track = reader
            .default_track(TrackType::Audio)
            .ok_or(SoundError::OtherFormat)?;
        let Some(CodecParameters::Audio(codec)) = &track.codec_params else {
            return Err(SoundError::OtherFormat);
        };
        let sample_rate = codec.sample_rate.unwrap_or(0);
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(SoundError::SampleRate(sample_rate));
        }
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &Default::default())
            .map_err(|error| match error {
                Error::Unsupported(_) => SoundError::OtherCodec,
                error => error.into(),
            })?;
        Ok(Self {
            track: track.id,
            stated_frames: track.num_frames,
            reader,
            decoder,
            sample_rate,
        })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, SoundError> {
        loop {
            match self.reader.next_packet()? {
                Some(packet) if packet.track_id != self.track => {}
                packet => return Ok(packet),
            }
        }
    }

    /// Reads on to the end without decoding, and gives the length of the whole file.
    pub fn count_frames(mut self) -> Result<u64, SoundError> {
        let stated = self.stated_frames.unwrap_or(0);
        refuse_too_long(stated, self.sample_rate)?;
        let mut count = 0;
        while let Some(packet) = self.next_packet()? {
            let start = packet.pts.get().max(0).unsigned_abs();
            count = start.saturating_add(packet.dur.get()).max(count);
            refuse_too_long(count, self.sample_rate)?;
        }
        if count + LENGTH_TOLERANCE < stated {
            return Err(SoundError::CutShort);
        }
        Ok(count)
    }

    /// Decodes no more than `most` frames, whatever the file goes on to hold.
    pub fn decode(mut self, most: u64, damage: Damage) -> Result<Vec<Frame>, SoundError> {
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
                Err(error) => return Err(error.into()),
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

/// The length of a file that ends where its header says. Any other file must be read through.
pub(super) fn count_frames_from_the_end(bytes: &Encoded) -> Option<u64> {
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

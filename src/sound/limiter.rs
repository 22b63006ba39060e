//! Turns the whole mix down when it would clip.
//!
//! Kira's compressor follows each side apart, which moves a loud sound toward the middle, and
//! lets the start of a peak through.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// A device's resampler overshoots a little, so the mix stays this far under full scale.
const CEILING: f32 = 0.97;
/// Long against one cycle of the lowest notes, so that the gain does not bend their shape.
const RELEASE_SECONDS: f64 = 0.25;

#[derive(Default)]
pub(super) struct Limiter {
    /// The recent peak, never under the present sample.
    envelope: f32,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let decay = (-dt / RELEASE_SECONDS).exp() as f32;
        for frame in frames {
            let peak = frame.left.abs().max(frame.right.abs());
            self.envelope = (self.envelope * decay).max(peak).max(CEILING);
            *frame *= CEILING / self.envelope;
        }
    }
}

//! The mix in a browser, where the page asks for samples and plays them.

use std::cell::RefCell;

use super::mixer::{Decoding, Mixer, Output};
use super::scene::SoundScene;

thread_local! {
    static OUTPUT: RefCell<Option<Output>> = const { RefCell::new(None) };
}

pub(crate) struct Speaker(Mixer);

impl Default for Speaker {
    fn default() -> Self {
        // There is no other thread to decode a long sound on.
        let (mixer, output) = Mixer::new(Decoding::Awaited);
        OUTPUT.set(Some(output));
        Self(mixer)
    }
}

impl Speaker {
    pub fn play(&mut self, scene: SoundScene) {
        self.0.update(&scene);
    }

    /// The next stereo frames, left and right in turn.
    pub fn mix(frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; 2 * frames];
        OUTPUT.with_borrow_mut(|output| output.as_mut().map(|output| output.fill(&mut samples)));
        samples
    }
}

//! Keeps Kira's voices in step with each tick's scene.
//!
//! 1. The music is changed if its file has.
//! 2. Voices that have ended, or whose thing no longer sounds, are let go. New ones join them.
//! 3. Each is placed for the listener, and all but the loudest give way.
//! 4. Those that are left are started, or moved.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bevy::math::DVec3;
use kira::backend::{Backend, Renderer};
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Panning, Tween};

use super::limiter::Limiter;
use super::scene::{Listener, Looping, SoundScene};
use teacup_mods::sound::{MIX_RATE, Samples, SoundFile};
use teacup_sim::log::OneShot;

/// How many sound at once, the music among them.
pub(super) const MOST_VOICES: usize = 64;
/// A voice that has given way keeps its place in Kira until it has faded.
const KIRA_CAPACITY: usize = 8 * MOST_VOICES;
/// Kira mixes in blocks of this many frames, which divides a tick evenly.
const BLOCK_FRAMES: usize = 160;
/// Long enough that a change makes no click, and over before the next tick's.
const FADE: Duration = Duration::from_millis(12);
/// Louder than this, a sound would only hold the limiter down for seconds after it.
const LOUDEST_GAIN: f64 = 16.0;

/// What to do about a long sound that is not decoded yet.
#[derive(Clone, Copy)]
pub(super) enum Decoding {
    /// Start it late. A device cannot be kept waiting.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    InBackground,
    /// Wait for it, so that a file is the same on every run.
    Awaited,
}

impl Decoding {
    fn samples(self, file: &Arc<SoundFile>) -> Option<&Samples> {
        match self {
            Self::InBackground => file.samples_if_ready(),
            Self::Awaited => Some(file.samples()),
        }
    }
}

pub(super) struct Mixer {
    kira: AudioManager<PulledBackend>,
    decoding: Decoding,
    music: Option<Voice>,
    effects: Vec<Voice>,
    is_paused: bool,
}

/// The mix, for whoever plays or writes it.
pub(super) struct Output(Renderer);

impl Output {
    /// Fills a buffer with the next stereo frames, left and right in turn.
    pub fn fill(&mut self, samples: &mut [f32]) {
        self.0.on_start_processing();
        self.0.process(samples, 2);
    }
}

impl Mixer {
    pub fn new(decoding: Decoding) -> (Self, Output) {
        let settings = AudioManagerSettings {
            main_track_builder: MainTrackBuilder::new()
                .sound_capacity(KIRA_CAPACITY)
                .with_built_effect(Box::new(Limiter::default())),
            internal_buffer_size: BLOCK_FRAMES,
            ..Default::default()
        };
        let Ok(mut kira) = AudioManager::<PulledBackend>::new(settings);
        let renderer = kira.backend_mut().renderer.take();
        let output = Output(renderer.expect("Kira starts its backend as it is made"));
        let mixer = Self {
            kira,
            decoding,
            music: None,
            effects: Vec::new(),
            is_paused: false,
        };
        (mixer, output)
    }

    pub fn update(&mut self, scene: &SoundScene) {
        self.update_music(scene);
        self.follow_pause(scene.is_paused);
        if scene.is_rewound {
            self.effects.retain(|voice| voice.loop_key.is_some());
        }
        if scene.is_paused {
            return;
        }
        self.gather_effects(scene);
        self.keep_the_loudest(&scene.listener);
        let volume = f64::from(scene.volumes.master * scene.volumes.effects);
        for voice in &mut self.effects {
            voice.sound(&mut self.kira, self.decoding, &scene.listener, volume);
        }
    }

    fn update_music(&mut self, scene: &SoundScene) {
        if self.music.as_ref().map(|voice| &voice.file) != scene.music.as_ref() {
            self.music = scene.music.as_ref().map(Voice::music);
        }
        if let Some(voice) = &mut self.music {
            let volume = f64::from(scene.volumes.master * scene.volumes.music);
            voice.sound(&mut self.kira, self.decoding, &scene.listener, volume);
        }
    }

    fn follow_pause(&mut self, is_paused: bool) {
        if is_paused == self.is_paused {
            return;
        }
        self.is_paused = is_paused;
        for handle in self.effects.iter_mut().flat_map(|voice| &mut voice.handle) {
            if is_paused {
                handle.pause(fade());
            } else {
                handle.resume(fade());
            }
        }
    }

    /// Lists every voice that wants to sound. Of two that are as loud, the earlier in the list
    /// stays: so a new sound takes over from an old one, and loops do not take turns.
    fn gather_effects(&mut self, scene: &SoundScene) {
        let mut new_loops: HashMap<u64, &Looping> = (scene.loops.iter())
            .map(|looping| (looping.key, looping))
            .collect();
        self.effects.retain_mut(|voice| {
            let Some(key) = voice.loop_key else {
                return !voice.has_ended();
            };
            let Some(looping) = new_loops.get(&key).filter(|new| new.file == voice.file) else {
                return false;
            };
            voice.at = Some(looping.at);
            new_loops.remove(&key);
            true
        });
        let one_shots = scene.one_shots.iter().map(Voice::one_shot);
        self.effects.splice(..0, one_shots);
        let loops = (scene.loops.iter()).filter(|looping| new_loops.contains_key(&looping.key));
        self.effects.extend(loops.map(Voice::looping));
    }

    fn keep_the_loudest(&mut self, listener: &Listener) {
        let room = MOST_VOICES - usize::from(self.music.is_some());
        if self.effects.len() <= room {
            return;
        }
        for voice in &mut self.effects {
            let samples = self.decoding.samples(&voice.file);
            let peak = samples.map_or(1.0, |samples| f64::from(samples.peak));
            voice.loudness = voice.gain(listener) * peak;
        }
        self.effects
            .sort_by(|one, other| other.loudness.total_cmp(&one.loudness));
        self.effects.truncate(room);
    }
}

/// One sound that is playing, or about to. Dropping it fades it out.
struct Voice {
    file: Arc<SoundFile>,
    /// Whose loop it is. A sound that plays once has none.
    loop_key: Option<u64>,
    at: Option<DVec3>,
    volume: f64,
    pitch: f64,
    loudness: f64,
    handle: Option<StaticSoundHandle>,
}

impl Voice {
    fn new(file: &Arc<SoundFile>, loop_key: Option<u64>, at: Option<DVec3>) -> Self {
        Self {
            file: file.clone(),
            loop_key,
            at,
            volume: 1.0,
            pitch: 1.0,
            loudness: 0.0,
            handle: None,
        }
    }

    fn music(file: &Arc<SoundFile>) -> Self {
        Self::new(file, Some(0), None)
    }

    fn looping(looping: &Looping) -> Self {
        Self::new(&looping.file, Some(looping.key), Some(looping.at))
    }

    fn one_shot(one_shot: &OneShot) -> Self {
        let mut voice = Self::new(&one_shot.file, None, one_shot.at);
        voice.volume = one_shot.volume;
        voice.pitch = one_shot.pitch;
        voice
    }

    fn has_ended(&self) -> bool {
        (self.handle.as_ref()).is_some_and(|handle| handle.state() == PlaybackState::Stopped)
    }

    fn gain(&self, listener: &Listener) -> f64 {
        let gain = self.volume * self.at.map_or(1.0, |at| listener.gain(at));
        gain.min(LOUDEST_GAIN)
    }

    /// Starts the voice, or brings its volume and side up to date.
    fn sound(
        &mut self,
        kira: &mut AudioManager<PulledBackend>,
        decoding: Decoding,
        listener: &Listener,
        player_volume: f64,
    ) {
        let volume = decibels(self.gain(listener) * player_volume);
        let panning = Panning(self.at.map_or(0.0, |at| listener.pan(at)) as f32);
        if let Some(handle) = &mut self.handle {
            handle.set_volume(volume, fade());
            handle.set_panning(panning, fade());
            return;
        }
        let samples = decoding.samples(&self.file);
        // Kira would go round an empty loop for ever.
        let Some(samples) = samples.filter(|samples| !samples.frames.is_empty()) else {
            return;
        };
        let mut settings = StaticSoundSettings::new()
            .volume(volume)
            .panning(panning)
            .playback_rate(self.pitch);
        if self.loop_key.is_some() {
            settings = settings.loop_region(..).fade_in_tween(fade());
        }
        let data = StaticSoundData {
            sample_rate: self.file.sample_rate,
            frames: samples.frames.clone(),
            settings,
            slice: None,
        };
        // Kira is full only while a device has stalled. The voice then tries again next tick.
        self.handle = kira.play(data).ok();
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        if let Some(handle) = &mut self.handle {
            handle.stop(fade());
        }
    }
}

fn fade() -> Tween {
    Tween {
        duration: FADE,
        ..Default::default()
    }
}

fn decibels(gain: f64) -> Decibels {
    Decibels((20.0 * gain.log10() as f32).max(Decibels::SILENCE.0))
}

/// A Kira backend with no thread of its own: it only hands over the renderer.
struct PulledBackend {
    renderer: Option<Renderer>,
}

impl Backend for PulledBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _block_frames: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self { renderer: None }, MIX_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.renderer = Some(renderer);
        Ok(())
    }
}

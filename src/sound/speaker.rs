//! The mix on the system's sound device.
//!
//! Opening a device can take seconds, and so can finding that it has gone. All of that happens
//! on a thread of its own, which the game only ever hands scenes to.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use maudio::util::proc_notif::ProcFramesNotif;

use super::mixer::{Decoding, Mixer};
use super::retry::AlsaTries;
use super::scene::SoundScene;
use teacup_text::tell;

/// Scenes that may wait while a device opens. Later ones are dropped.
const QUEUED_SCENES: usize = 60;
/// A device that has asked for no sound in this long has gone. One that is waking from suspend
/// takes up to two seconds.
const STALL: Duration = Duration::from_secs(3);
/// How often to look again for a device.
const RETRY: Duration = Duration::from_secs(2);

/// Touches no device until a scene has something to hear.
#[derive(Default)]
pub(crate) struct Speaker {
    scenes: Option<SyncSender<SoundScene>>,
}

impl Speaker {
    /// Never waits.
    pub fn play(&mut self, scene: SoundScene) {
        if self.scenes.is_none() && scene.is_silent() {
            return;
        }
        let scenes = self.scenes.get_or_insert_with(|| {
            let (sender, receiver) = sync_channel(QUEUED_SCENES);
            let thread = std::thread::Builder::new().name("sound".into());
            if let Err(error) = thread.spawn(move || serve(&receiver)) {
                tell(format!("playing without sound: {error}"));
            }
            sender
        });
        let _ = scenes.try_send(scene);
    }
}

/// Plays scenes until the game ends, on whichever device there is at the time.
fn serve(scenes: &Receiver<SoundScene>) {
    let mut has_said_so = false;
    let mut say_once = |message| {
        if !std::mem::replace(&mut has_said_so, true) {
            tell(message);
        }
    };
    let mut alsa = AlsaTries::default();
    loop {
        let cards_changed = std::fs::metadata("/dev/snd").and_then(|cards| cards.modified());
        let tries_alsa = cards_changed.is_ok_and(|changed| alsa.take(Instant::now(), changed));
        match Connection::open(tries_alsa) {
            Ok(mut connection) => {
                while connection.is_alive() {
                    let Ok(scene) = scenes.recv() else { return };
                    connection.mixer.update(&scene);
                }
                say_once("the sound device has gone; playing without sound until it is back");
                connection.close();
                alsa = AlsaTries::default();
            }
            Err(_) => say_once("there is no sound device; playing without sound"),
        }
        let failed_at = Instant::now();
        while failed_at.elapsed() < RETRY {
            if scenes.recv().is_err() {
                return;
            }
        }
    }
}

struct Connection {
    mixer: Mixer,
    device: Device<f32>,
    frames_played: ProcFramesNotif,
    last_played: Instant,
}

impl Connection {
    fn open(tries_alsa: bool) -> MaResult<Self> {
        // Left to choose, miniaudio ends on a backend that plays to nowhere and reports success.
        let mut backends = vec![
            Backend::Wasapi,
            Backend::DSound,
            Backend::CoreAudio,
            Backend::Sndio,
            Backend::PulseAudio,
        ];
        if tries_alsa {
            backends.push(Backend::Alsa);
        }
        let context = ContextBuilder::new().preferred_backends(backends).build()?;
        let (mixer, mut output) = Mixer::new(Decoding::InBackground);
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Sr48000)
            .with_callback(move |_, samples| output.fill(samples))?;
        device.device_start()?;
        Ok(Self {
            mixer,
            frames_played: device.get_callback_notifier(),
            device,
            last_played: Instant::now(),
        })
    }

    fn is_alive(&mut self) -> bool {
        if self.frames_played.take_delta() > 0 {
            self.last_played = Instant::now();
        }
        self.last_played.elapsed() < STALL
    }

    /// Closing waits for the sound server's answer, which one that has hung never gives.
    fn close(self) {
        let device = self.device;
        let _ = std::thread::Builder::new().spawn(move || drop(device));
    }
}

//! The mixer and the checking of files, on tones whose right mix is known.

use std::f64::consts::TAU;
use std::io::Cursor;
use std::sync::Arc;

use bevy::math::DVec3;

use super::mixer::{Decoding, MOST_VOICES, Mixer, Output};
use super::scene::{Listener, Looping, SoundScene};
use super::wav_file::SAMPLES_PER_TICK;
use teacup_mods::sound::{MIX_RATE, SoundFile};
use teacup_sim::log::OneShot;

/// The amplitude of every test tone.
const TONE: f64 = 0.25;

fn wav(hertz: f64, seconds: f64, sample_rate: u32) -> Vec<u8> {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Vec::new();
    let mut writer = hound::WavWriter::new(Cursor::new(&mut bytes), format).unwrap();
    for index in 0..(seconds * f64::from(sample_rate)) as u32 {
        let phase = TAU * hertz * f64::from(index) / f64::from(sample_rate);
        let sample = TONE * 32768.0 * phase.sin();
        writer.write_sample(sample as i16).unwrap();
    }
    writer.finalize().unwrap();
    bytes
}

fn tone(hertz: f64, seconds: f64) -> Arc<SoundFile> {
    Arc::new(SoundFile::open(wav(hertz, seconds, 22_050).into()).unwrap())
}

fn once(file: &Arc<SoundFile>, volume: f64) -> OneShot {
    OneShot {
        file: file.clone(),
        at: None,
        volume,
        pitch: 1.0,
    }
}

struct Rig {
    mixer: Mixer,
    output: Output,
    scene: SoundScene,
}

impl Rig {
    fn new() -> Self {
        let (mixer, output) = Mixer::new(Decoding::Awaited);
        let listener = Listener {
            position: DVec3::new(0.0, 0.0, 5.0),
            target: DVec3::ZERO,
            right: DVec3::X,
        };
        let scene = SoundScene {
            listener,
            ..Default::default()
        };
        Self {
            mixer,
            output,
            scene,
        }
    }

    /// The left and right sides of the next ticks.
    fn run(&mut self, ticks: usize) -> [Vec<f32>; 2] {
        let mut samples = vec![0.0; ticks * SAMPLES_PER_TICK];
        for tick in samples.chunks_mut(SAMPLES_PER_TICK) {
            self.mixer.update(&self.scene);
            self.scene.one_shots.clear();
            self.output.fill(tick);
        }
        [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
    }

    /// A tenth of a second, once any fade is over.
    fn settled(&mut self) -> [Vec<f32>; 2] {
        self.run(2);
        self.run(6)
    }
}

/// Checks how much of one frequency a side holds, as a share of a test tone.
#[track_caller]
fn assert_holds(side: &[f32], hertz: f64, share: f64) {
    let mut sum = bevy::math::DVec2::ZERO;
    for (index, &sample) in side.iter().enumerate() {
        let phase = TAU * hertz * index as f64 / f64::from(MIX_RATE);
        sum += bevy::math::DVec2::from_angle(phase) * f64::from(sample);
    }
    let found = 2.0 * sum.length() / side.len() as f64 / TONE;
    assert!(
        (found - share).abs() < 0.01,
        "{hertz} Hz is at {found}, not {share}"
    );
}

#[test]
fn a_sound_has_its_volume_and_pitch_and_then_ends() {
    let mut rig = Rig::new();
    let mut sound = once(&tone(400.0, 0.3), 0.5);
    sound.pitch = 1.5;
    rig.scene.one_shots.push(sound);
    for side in rig.settled() {
        assert_holds(&side, 600.0, 0.5);
    }
    rig.run(5);
    assert!(rig.run(3)[0].iter().all(|&sample| sample == 0.0));
}

#[test]
fn a_loop_follows_its_thing_from_side_to_side_and_away() {
    let mut rig = Rig::new();
    rig.scene.loops.push(Looping {
        key: 1,
        file: tone(400.0, 0.1),
        at: DVec3::ZERO,
    });
    let mut peaks_at = |x: f64| {
        rig.scene.loops[0].at.x = x;
        rig.settled()
            .map(|side| side.into_iter().fold(0.0, f32::max))
    };
    let [left, right] = peaks_at(10.0);
    assert!(right > 2.0 * left && left > 0.0);
    let [left, right] = peaks_at(-10.0);
    assert!(left > 2.0 * right);
    assert!(peaks_at(-40.0)[0] < left / 4.0);
    rig.scene.loops.clear();
    assert_holds(&rig.settled()[0], 400.0, 0.0);
}

#[test]
fn music_goes_on_over_a_reload_that_keeps_it_and_changes_with_its_file() {
    let play = |is_reloaded: bool| {
        let mut rig = Rig::new();
        rig.scene.music = Some(tone(410.0, 4.0));
        rig.run(7);
        if is_reloaded {
            rig.scene.music = Some(tone(410.0, 4.0));
        }
        (rig.run(6), rig)
    };
    let (kept, mut rig) = play(true);
    assert_eq!(kept, play(false).0);
    assert_holds(&kept[0], 410.0, 1.0);
    rig.scene.music = Some(tone(700.0, 0.1));
    let [left, _] = rig.settled();
    assert_holds(&left, 410.0, 0.0);
    assert_holds(&left, 700.0, 1.0);
}

#[test]
fn pause_holds_all_but_the_music_and_rewind_ends_what_was_started() {
    let mut rig = Rig::new();
    rig.scene.music = Some(tone(300.0, 0.1));
    rig.scene.one_shots.push(once(&tone(500.0, 2.0), 1.0));
    rig.scene.loops.push(Looping {
        key: 1,
        file: tone(700.0, 0.1),
        at: DVec3::ZERO,
    });
    let mut expect = |is_paused, is_rewound, shares: [f64; 3]| {
        rig.scene.is_paused = is_paused;
        rig.scene.is_rewound = is_rewound;
        let [left, _] = rig.settled();
        for (hertz, share) in [300.0, 500.0, 700.0].into_iter().zip(shares) {
            assert_holds(&left, hertz, share);
        }
    };
    expect(false, false, [1.0, 1.0, 1.0]);
    expect(true, false, [1.0, 0.0, 0.0]);
    expect(false, false, [1.0, 1.0, 1.0]);
    expect(true, true, [1.0, 0.0, 0.0]);
    expect(false, false, [1.0, 0.0, 1.0]);
}

#[test]
fn the_players_volumes_scale_music_and_effects_apart() {
    let mut rig = Rig::new();
    rig.scene.music = Some(tone(300.0, 0.1));
    rig.scene.one_shots.push(once(&tone(500.0, 1.0), 1.0));
    rig.run(1);
    rig.scene.volumes.master = 0.5;
    rig.scene.volumes.music = 0.4;
    let [left, _] = rig.settled();
    assert_holds(&left, 300.0, 0.2);
    assert_holds(&left, 500.0, 0.5);
}

#[test]
fn the_quietest_give_way() {
    let mut rig = Rig::new();
    let quiet = once(&tone(300.0, 1.0), 0.02);
    rig.scene.one_shots = vec![quiet; 3 * MOST_VOICES];
    assert_holds(&rig.settled()[0], 300.0, 0.02 * MOST_VOICES as f64);

    rig.scene.one_shots.push(once(&tone(500.0, 1.0), 1.0));
    rig.scene.one_shots.push(once(&tone(700.0, 1.0), 0.019));
    let [left, _] = rig.settled();
    assert_holds(&left, 300.0, 0.02 * (MOST_VOICES - 1) as f64);
    assert_holds(&left, 500.0, 1.0);
    assert_holds(&left, 700.0, 0.0);
}

#[test]
fn a_mix_far_too_loud_is_turned_down_and_keeps_its_shape() {
    let mut rig = Rig::new();
    rig.scene.one_shots = vec![once(&tone(400.0, 1.0), 1e30); 500];
    assert!(rig.run(1)[0].iter().all(|sample| sample.abs() < 1.0));
    let [left, _] = rig.settled();
    assert!(left.iter().any(|&sample| sample > 0.9));
    // Clipping a sine wave makes its third harmonic.
    assert_holds(&left, 1200.0, 0.0);
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let cause = |bytes: &[u8]| {
        SoundFile::open(bytes.to_vec().into())
            .unwrap_err()
            .to_string()
    };
    assert!(cause(b"not a sound").contains("Ogg Vorbis"));
    assert!(cause(&wav(400.0, 0.0, 22_050)).contains("no sound"));
    assert!(cause(&wav(1.0, 10.0, 10)).contains("10 Hz"));
    assert!(cause(&wav(1.0, 3600.0, 1_000)).contains("1 GB"));
    for seconds in [0.5, 30.0] {
        let whole = wav(400.0, seconds, 22_050);
        assert!(cause(&whole[..whole.len() * 9 / 10]).contains("cut short"));
        let file = SoundFile::open(whole.into()).unwrap();
        assert_eq!(file.samples().frames.len() as f64, seconds * 22_050.0);
        assert_eq!(file.decoded_bytes() as f64, seconds * 48_000.0 * 8.0);
    }
}

#[test]
fn a_file_with_a_damaged_header_is_refused_or_mixes_within_full_scale() {
    let mut rng = fastrand::Rng::with_seed(16);
    let mut accepted = 0;
    for _ in 0..300 {
        let mut bytes = wav(400.0, 0.02, 22_050);
        bytes[rng.usize(..44)] = rng.u8(..);
        if let Ok(file) = SoundFile::open(bytes.into()) {
            accepted += 1;
            let mut rig = Rig::new();
            rig.scene.music = Some(Arc::new(file));
            assert!(rig.run(2)[0].iter().all(|sample| sample.abs() < 1.0));
        }
    }
    assert!((1..300).contains(&accepted));
}

#[test]
fn a_card_that_fails_is_tried_ever_again_and_at_once_when_the_cards_change() {
    use std::time::{Duration, Instant, UNIX_EPOCH};
    let start = Instant::now();
    let at = |second| start + Duration::from_secs(second);
    let mut tries = super::retry::AlsaTries::default();
    let tried = (0..200).filter(|&second| tries.take(at(second), UNIX_EPOCH));
    assert_eq!(Vec::from_iter(tried), [0, 2, 6, 14, 30, 62, 122, 182]);
    assert!(tries.take(at(200), UNIX_EPOCH + Duration::from_secs(1)));
}

//! Event streams are written as the kernel sends them: type, code and value, by their numbers in
//! `input-event-codes.h`.

use std::io;
use std::sync::mpsc::Sender;
use std::time::Instant;

use GamepadAxis::{LeftStickX, LeftStickY, RightStickX, RightStickY};
use GamepadButton::*;
use bevy::input::InputPlugin;
use evdev::InputEvent;

use super::devices::Opened;
use super::layout::{Description, Layout};
use super::*;

const EV_SYN: u16 = 0;
const EV_KEY: u16 = 1;
const EV_ABS: u16 = 3;
const EV_MSC: u16 = 4;
const STICK: (i32, i32) = (-32768, 32767);
const BYTE: (i32, i32) = (0, 255);
const HAT: (i32, i32) = (-1, 1);

fn device(keys: impl IntoIterator<Item = u16>, axes: &[(u16, (i32, i32))]) -> Description {
    Description {
        keys: keys.into_iter().collect(),
        axes: axes.iter().copied().collect(),
        ..Description::default()
    }
}

/// Every button from BTN_SOUTH to BTN_THUMBR, two sticks, a hat, and the lower triggers as axes too.
fn standard() -> Description {
    let sticks = [0x00, 0x01, 0x03, 0x04].map(|code| (code, STICK));
    let others = [(0x10, HAT), (0x11, HAT), (0x14, BYTE), (0x15, BYTE)];
    device(0x130..=0x13e, &[sticks, others].concat())
}

fn events(stream: &[(u16, u16, i32)]) -> Vec<InputEvent> {
    let event = |&(kind, code, value)| InputEvent::new(kind, code, value);
    stream.iter().chain(&[(EV_SYN, 0, 0)]).map(event).collect()
}

fn changes(device: &Description, stream: &[(u16, u16, i32)]) -> Vec<PadChange> {
    let layout = Layout::of(device, "").unwrap();
    let events = events(stream).into_iter();
    events.flat_map(|event| layout.translate(event)).collect()
}

#[test]
fn buttons_go_by_their_place() {
    for (code, button) in [
        (0x130, South),
        (0x131, East),
        (0x133, North),
        (0x134, West),
        (0x136, LeftTrigger),
        (0x137, RightTrigger),
        (0x13a, Select),
        (0x13b, Start),
        (0x13c, Mode),
        (0x13d, LeftThumb),
        (0x13e, RightThumb),
    ] {
        let stream = [(EV_MSC, 4, 9), (EV_KEY, code, 1), (EV_KEY, code, 0)];
        let wanted = [1.0, 0.0].map(|value| PadChange::Button(button, value));
        assert_eq!(changes(&standard(), &stream), wanted);
    }
}

#[test]
fn sticks_fill_their_range_with_up_positive() {
    let stream = [
        (EV_ABS, 0x00, -32768),
        (EV_ABS, 0x01, -32768),
        (EV_ABS, 0x03, 32767),
        (EV_ABS, 0x04, 99999),
    ];
    let wanted = [
        PadChange::Axis(LeftStickX, -1.0),
        PadChange::Axis(LeftStickY, 1.0),
        PadChange::Axis(RightStickX, 1.0),
        PadChange::Axis(RightStickY, -1.0),
    ];
    assert_eq!(changes(&standard(), &stream), wanted);
    let unsigned = device([0x130], &[(0x00, (0, 200)), (0x01, (5, 5))]);
    let stream = [(EV_ABS, 0x00, 150), (EV_ABS, 0x01, 5)];
    assert_eq!(
        changes(&unsigned, &stream),
        [PadChange::Axis(LeftStickX, 0.5)]
    );
}

#[test]
fn a_control_that_is_reported_in_two_ways_counts_once() {
    let stream = [(EV_KEY, 0x138, 1), (EV_ABS, 0x15, 51), (EV_ABS, 0x14, 255)];
    let wanted = [
        PadChange::Button(LeftTrigger2, 0.2),
        PadChange::Button(RightTrigger2, 1.0),
    ];
    assert_eq!(changes(&standard(), &stream), wanted);
    let digital = device(0x130..=0x13e, &[]);
    assert_eq!(
        changes(&digital, &stream),
        [PadChange::Button(LeftTrigger2, 1.0)]
    );

    let up = [(EV_ABS, 0x11, -1), (EV_KEY, 0x220, 1)];
    let wanted = [
        PadChange::Button(DPadUp, 1.0),
        PadChange::Button(DPadDown, 0.0),
    ];
    assert_eq!(changes(&standard(), &up[..1]), wanted);
    let mut both = standard();
    both.keys.extend(0x220..=0x223);
    assert_eq!(changes(&both, &up), wanted[..1]);
}

#[test]
fn xbox_and_bluetooth_pads_are_put_right() {
    let sticks = [0x00, 0x01, 0x03, 0x04].map(|code| (code, STICK));
    let axes = [&sticks[..], &[(0x02, BYTE), (0x05, BYTE)]].concat();
    let stream = [(EV_KEY, 0x133, 1), (EV_ABS, 0x02, 255), (EV_ABS, 0x09, 255)];
    let xbox = device([0x130, 0x131, 0x133, 0x134], &axes);
    let trigger = PadChange::Button(LeftTrigger2, 1.0);
    assert_eq!(
        changes(&xbox, &stream),
        [PadChange::Button(West, 1.0), trigger]
    );
    let playstation = device(0x130..=0x13e, &axes);
    let wanted = [PadChange::Button(North, 1.0), trigger];
    assert_eq!(changes(&playstation, &stream), wanted);

    let axes = [0x00, 0x01, 0x02, 0x05, 0x09, 0x0a].map(|code| (code, BYTE));
    let wanted = [
        PadChange::Button(West, 1.0),
        PadChange::Axis(RightStickX, 1.0),
        PadChange::Button(RightTrigger2, 1.0),
    ];
    assert_eq!(changes(&device(0x130..=0x13e, &axes), &stream), wanted);
}

#[test]
fn a_pad_that_says_it_is_a_joystick_is_mapped_and_a_flight_stick_is_not() {
    let joystick = |codes: &[u16], range| {
        let axes: Vec<_> = codes.iter().map(|&code| (code, range)).collect();
        device(0x120..=0x12b, &axes)
    };
    let stream = [
        (EV_KEY, 0x120, 1),
        (EV_KEY, 0x126, 1),
        (EV_KEY, 0x129, 1),
        (EV_ABS, 0x01, 0),
        (EV_ABS, 0x02, 255),
    ];
    let wanted = [
        PadChange::Button(South, 1.0),
        PadChange::Button(LeftTrigger2, 1.0),
        PadChange::Button(Start, 1.0),
        PadChange::Axis(LeftStickY, 1.0),
        PadChange::Axis(RightStickX, 1.0),
    ];
    let two_sticks = joystick(&[0x00, 0x01, 0x02, 0x05], BYTE);

    assert_eq!(changes(&two_sticks, &stream), wanted);
    let unknown_axes = joystick(&[0x00, 0x01, 0x02, 0x03, 0x05], BYTE);
    assert_eq!(changes(&unknown_axes, &stream), wanted[..4]);
    assert!(Layout::of(&joystick(&[0x00, 0x01, 0x05, 0x06], (0, 1023)), "").is_none());
}

const BLUETOOTH: u16 = 5;

fn known_as([bus, vendor, product, version]: [u16; 4], device: Description) -> Description {
    Description {
        bus,
        vendor,
        product,
        version,
        ..device
    }
}

/// Six axes of one byte and a hat, with this many buttons in order from BTN_SOUTH.
fn numbered(buttons: u16) -> Description {
    let axes = [0, 1, 2, 3, 4, 5].map(|code| (code, BYTE));
    device(
        0x130..0x130 + buttons,
        &[&axes[..], &[(0x10, HAT), (0x11, HAT)]].concat(),
    )
}

fn pressed<const N: usize>(layout: &Layout, codes: [u16; N]) -> [GamepadButton; N] {
    codes.map(
        |code| match layout.translate(InputEvent::new(EV_KEY, code, 1))[..] {
            [PadChange::Button(button, 1.0)] => button,
            ref other => panic!("{code:x} gives {other:?}"),
        },
    )
}

#[test]
fn a_listed_pad_follows_its_mapping_in_any_version() {
    for version in [0x0100, 0x0999] {
        let dualshock = known_as([BLUETOOTH, 0x054c, 0x05c4, version], numbered(14));
        let layout = Layout::of(&dualshock, "").unwrap();
        assert_eq!(
            pressed(&layout, [0x130, 0x131, 0x139]),
            [West, South, Start]
        );
        let stream = [(EV_ABS, 0x05, 0), (EV_ABS, 0x03, 51), (EV_ABS, 0x10, 1)];
        let wanted = [
            PadChange::Axis(RightStickY, 1.0),
            PadChange::Button(LeftTrigger2, 0.2),
            PadChange::Button(DPadLeft, 0.0),
            PadChange::Button(DPadRight, 1.0),
        ];
        assert_eq!(changes(&dualshock, &stream), wanted);
    }
}

#[test]
fn a_driver_that_names_the_buttons_beats_the_mapping_of_another_version() {
    let mut dualshock = known_as([BLUETOOTH, 0x054c, 0x05c4, 0x0101], numbered(15));
    dualshock.keys.retain(|code| ![0x132, 0x135].contains(code));
    let layout = Layout::of(&dualshock, "").unwrap();
    assert_eq!(pressed(&layout, [0x130, 0x133]), [South, North]);
    dualshock.keys = [0x110].into();
    assert!(Layout::of(&dualshock, "").is_none(), "a touchpad is no pad");
}

#[test]
fn pads_with_the_same_numbers_are_told_apart_by_name() {
    let mut pad = known_as([BLUETOOTH, 0x057e, 0x0306, 0x0600], numbered(15));
    for (name, button) in [
        ("Nintendo Wii Remote", Start),
        ("Nintendo Wii Remote Classic Controller", West),
    ] {
        pad.name = name.into();
        assert_eq!(pressed(&Layout::of(&pad, "").unwrap(), [0x133]), [button]);
    }
}

#[test]
fn a_players_own_mapping_comes_first() {
    let own = "nonsense\n\
        050000004c050000c405000000010000,Theirs,a:b5,platform:Windows,\n\
        050000004c050000c405000000010000,Mine,a:b3,lefty:a1~,dpup:-a0,x:b99,y:é,platform:Linux,";
    let dualshock = known_as([BLUETOOTH, 0x054c, 0x05c4, 0x0100], numbered(14));
    let layout = Layout::of(&dualshock, own).unwrap();
    assert_eq!(pressed(&layout, [0x133]), [South]);
    let moved = |code| layout.translate(InputEvent::new(EV_ABS, code, 0));
    assert_eq!(moved(0x01), [PadChange::Axis(LeftStickY, -1.0)]);
    assert_eq!(moved(0x00), [PadChange::Button(DPadUp, 1.0)]);
}

#[test]
fn an_unlisted_pad_that_numbers_its_buttons_is_read_in_their_order() {
    let xbox = Layout::of(&numbered(10), "").unwrap();
    let codes = [0x130, 0x132, 0x133, 0x134, 0x137];
    assert_eq!(
        pressed(&xbox, codes),
        [South, West, North, LeftTrigger, Start]
    );
    let plain = Layout::of(&numbered(13), "").unwrap();
    assert_eq!(
        pressed(&plain, [0x134, 0x136, 0x139]),
        [LeftTrigger, LeftTrigger2, Start]
    );
    let stream = [(EV_ABS, 0x02, 255), (EV_ABS, 0x03, 0)];
    assert_eq!(
        changes(&numbered(13), &stream),
        [PadChange::Axis(RightStickX, 1.0)]
    );
}

/// A device that gives what is sent to it, and is unplugged when the sender is dropped.
fn plug_in(description: Description) -> (Sender<Vec<InputEvent>>, Opened) {
    let (sender, receiver) = mpsc::channel();
    let opened = Opened {
        description,

        read: Box::new(move || receiver.recv().map_err(io::Error::other)),
    };
    (sender, opened)
}

#[track_caller]
fn update_until(app: &mut App, mut holds: impl FnMut(&[&Gamepad]) -> bool) {
    let start = Instant::now();
    loop {
        app.update();
        let mut query = app.world_mut().query::<&Gamepad>();
        if holds(&query.iter(app.world()).collect::<Vec<_>>()) {
            return;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never came");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_pad_reaches_bevy_each_time_that_it_is_plugged_in() {
    let folder = tempfile::tempdir().unwrap();
    let (sender, reports) = mpsc::channel();
    let mut scanner = Scanner::new(sender);
    let mut app = App::new();
    app.add_plugins(InputPlugin);
    take_reports(&mut app, reports);

    std::fs::write(folder.path().join("event0"), "").unwrap();
    std::fs::write(folder.path().join("mouse0"), "").unwrap();
    let mut keyboards_opened = 0;
    for _ in 0..2 {
        scanner.scan(folder.path(), |_| {
            keyboards_opened += 1;
            Ok(plug_in(device(1..100, &[])).1)
        });
    }
    assert_eq!(keyboards_opened, 1);

    std::fs::write(folder.path().join("event1"), "").unwrap();
    for _ in 0..2 {
        let (pad, opened) = plug_in(standard());
        let mut opened = Some(opened);
        update_until(&mut app, |pads| {
            scanner.scan(folder.path(), |_| Ok(opened.take().unwrap()));
            pads.len() == 1
        });
        pad.send(events(&[(EV_ABS, 0x01, -32768)])).unwrap();
        update_until(&mut app, |pads| pads[0].left_stick() == Vec2::Y);
        pad.send(events(&[(EV_KEY, 0x130, 1)])).unwrap();
        update_until(&mut app, |pads| pads[0].pressed(South));
        drop(pad);
        update_until(&mut app, |pads| pads.is_empty());
    }
}

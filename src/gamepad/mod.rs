//! Gamepads on Linux, read through evdev and handed to Bevy as its raw gamepad messages.
//!
//! Elsewhere Bevy uses gilrs, which on Linux would need libudev's headers to build.

mod devices;
mod layout;
mod listed;
#[cfg(test)]
mod tests;
mod unlisted;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use bevy::input::InputSystems;
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::prelude::*;

use self::devices::{DeviceReport, PadId, Scanner};
use self::layout::PadChange;
use teacup_text::tell;

const DEVICES: &str = "/dev/input";
/// How soon a pad that is plugged in starts to work.
const SCAN_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) fn plugin(app: &mut App) {
    let (sender, reports) = mpsc::channel();
    // Opening a device can take many milliseconds, which would drop frames.
    let scan = move || {
        let mut scanner = Scanner::new(sender);
        loop {
            scanner.scan(Path::new(DEVICES), devices::open);
            std::thread::sleep(SCAN_INTERVAL);
        }
    };
    if let Err(error) = std::thread::Builder::new()
        .name("gamepads".into())
        .spawn(scan)
    {
        tell(format!("gamepads will not work: {error}"));
    }
    take_reports(app, reports);
}

fn take_reports(app: &mut App, reports: Receiver<(PadId, DeviceReport)>) {
    let entities = BTreeMap::new();
    app.insert_non_send(Pads { reports, entities })
        .add_systems(PreUpdate, forward.before(InputSystems));
}

struct Pads {
    reports: Receiver<(PadId, DeviceReport)>,
    entities: BTreeMap<PadId, Entity>,
}

fn forward(
    mut commands: Commands,
    mut pads: NonSendMut<Pads>,
    mut raw: MessageWriter<RawGamepadEvent>,
    mut connections: MessageWriter<GamepadConnectionEvent>,
) {
    let Pads { reports, entities } = &mut *pads;
    for (id, report) in reports.try_iter() {
        let entity = *entities
            .entry(id)
            .or_insert_with(|| commands.spawn_empty().id());
        let connection = match report {
            DeviceReport::Changed(PadChange::Button(button, value)) => {
                raw.write(RawGamepadButtonChangedEvent::new(entity, button, value).into());
                continue;
            }
            DeviceReport::Changed(PadChange::Axis(axis, value)) => {
                raw.write(RawGamepadAxisChangedEvent::new(entity, axis, value).into());
                continue;
            }
            DeviceReport::Connected(device) => GamepadConnection::Connected {
                name: device.name,
                vendor_id: Some(device.vendor),
                product_id: Some(device.product),
            },
            DeviceReport::Disconnected => {
                entities.remove(&id);
                GamepadConnection::Disconnected
            }
        };
        let event = GamepadConnectionEvent::new(entity, connection);
        raw.write(event.clone().into());
        connections.write(event);
    }
}

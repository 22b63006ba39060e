//! Finding the gamepads under `/dev/input` as they come and go, and reading each on its own thread.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;

use evdev::{Device, InputEvent};

use super::layout::{Description, Layout, PadChange};

/// Tells one connection from every other, those of the same device too.
pub(super) type PadId = u64;

pub(super) enum DeviceReport {
    Connected(Description),
    Changed(PadChange),
    Disconnected,
}

/// A device that has been opened.
pub(super) struct Opened {
    pub description: Description,

    /// Waits for the next events. An error means that the device is gone.
    pub read: Box<dyn FnMut() -> io::Result<Vec<InputEvent>> + Send>,
}

pub(super) fn open(path: &Path) -> io::Result<Opened> {
    let mut device = Device::open(path)?;
    let keys = device.supported_keys().into_iter().flatten();
    let id = device.input_id();
    let axes = device.get_absinfo()?;
    let description = Description {
        name: device.name().unwrap_or("Gamepad").into(),
        bus: id.bus_type().0,
        vendor: id.vendor(),
        product: id.product(),
        version: id.version(),
        keys: keys.map(|key| key.0).collect(),
        axes: axes
            .map(|(code, axis)| (code.0, (axis.minimum(), axis.maximum())))
            .collect(),
    };
    // When the kernel's queue overflows, `fetch_events` makes up the events that were dropped.
    let read = move || Ok(device.fetch_events()?.collect());
    Ok(Opened {
        description,
        read: Box::new(read),
    })
}

/// A file's inode and time of change. The time moves when the desktop grants the user access,
/// which comes a moment after the file appears.
type FileStamp = (u64, i64, i64);

enum Known {
    Reading(JoinHandle<()>),
    /// It is no gamepad or could not be opened, and is left alone until it changes.
    Passed(FileStamp),
}

pub(super) struct Scanner {
    reports: Sender<(PadId, DeviceReport)>,
    known: BTreeMap<PathBuf, Known>,
    next_id: PadId,
    /// Steam and SDL's own tools hand over a player's mappings in this way.
    own_mappings: String,
}

impl Scanner {
    pub fn new(reports: Sender<(PadId, DeviceReport)>) -> Self {
        Self {
            reports,
            known: BTreeMap::new(),
            next_id: 0,
            own_mappings: std::env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default(),
        }
    }

    /// Starts to read each gamepad in the folder that is not being read.
    pub fn scan(&mut self, folder: &Path, mut open: impl FnMut(&Path) -> io::Result<Opened>) {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_event_device = entry.file_name().to_string_lossy().starts_with("event");
            let Some(file) = entry.metadata().ok().filter(|_| is_event_device) else {
                continue;
            };
            let path = entry.path();
            let version = (file.ino(), file.ctime(), file.ctime_nsec());
            match self.known.get(&path) {
                Some(Known::Reading(thread)) if !thread.is_finished() => continue,
                Some(Known::Passed(passed)) if *passed == version => continue,
                _ => {}
            }
            let known = match open(&path).ok().and_then(|pad| self.start_reading(pad)) {
                Some(thread) => Known::Reading(thread),
                None => Known::Passed(version),
            };
            self.known.insert(path, known);
        }
    }

    fn start_reading(&mut self, pad: Opened) -> Option<JoinHandle<()>> {
        let layout = Layout::of(&pad.description, &self.own_mappings)?;
        self.next_id += 1;
        let id = self.next_id;
        let reports = self.reports.clone();
        let thread = std::thread::Builder::new().name("gamepad".into());
        let report = move |report| drop(reports.send((id, report)));
        thread
            .spawn(move || read_until_gone(pad, &layout, report))
            .ok()
    }
}

/// An axis counts only once it has moved. Until a device's first report the kernel says 0 for each,
/// which for most sticks is a corner.
fn read_until_gone(mut pad: Opened, layout: &Layout, report: impl Fn(DeviceReport)) {
    report(DeviceReport::Connected(pad.description));
    loop {
        match (pad.read)() {
            Ok(events) => {
                let changes = events.into_iter().flat_map(|event| layout.translate(event));
                changes.map(DeviceReport::Changed).for_each(&report);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(_) => return report(DeviceReport::Disconnected),
        }
    }
}

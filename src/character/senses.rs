//! What the player began and stopped standing on, overlapping and touching.

use bevy::math::DVec3;

use super::stride::Stride;
use crate::level::Id;

/// A touch lasts until the gap is this wide, so that a slight bounce is not a new one.
const PARTED: f64 = 0.03;

#[derive(Clone, Copy, Debug)]
pub(crate) enum SensorEvent {
    Enter(Id),
    Leave(Id),
    Touch(Id, DVec3),
}

impl Stride<'_> {
    fn zones_around(&self) -> impl Iterator<Item = Id> + '_ {
        self.space
            .zones
            .iter()
            .filter(|zone| self.capsule().closest(zone, 0.0).is_some())
            .map(|zone| zone.id)
    }

    /// Called on every sub-step, so that a zone crossed within a tick is noticed.
    pub fn note_zones(&mut self) {
        let fresh: Vec<_> = self
            .zones_around()
            .filter(|zone| !self.crossed.contains(zone))
            .collect();
        self.crossed.extend(fresh);
    }

    pub fn report_sensor_events(&mut self) {
        let now: Vec<_> = self
            .body
            .ground
            .map(|anchor| anchor.id)
            .into_iter()
            .chain(self.zones_around())
            .collect();
        let before = std::mem::replace(&mut self.body.occupied, now.clone());
        self.sensor_events.clear();
        self.sensor_events.extend(
            before
                .iter()
                .filter(|id| !now.contains(id))
                .map(|&id| SensorEvent::Leave(id)),
        );
        let passed = self
            .crossed
            .iter()
            .filter(|id| !now.contains(id) && !before.contains(id));
        self.sensor_events
            .extend(passed.flat_map(|&id| [SensorEvent::Enter(id), SensorEvent::Leave(id)]));
        self.sensor_events.extend(
            now.iter()
                .filter(|id| !before.contains(id))
                .map(|&id| SensorEvent::Enter(id)),
        );

        let mut touching = std::mem::take(&mut self.body.touching);
        for contact in &self.touched {
            if !touching.contains(&contact.id) {
                touching.push(contact.id);
                self.sensor_events
                    .push(SensorEvent::Touch(contact.id, contact.normal));
            }
        }
        touching.retain(|&id| {
            self.space
                .solid(id)
                .is_some_and(|solid| self.capsule().closest(solid, PARTED).is_some())
        });
        self.body.touching = touching;
    }
}

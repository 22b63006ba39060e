//! What the character began and stopped standing on, overlapping and touching.

use super::state::Stride;
use crate::character::body::Ids;
use crate::character::events::SensorEvent;
use crate::character::tolerances::{PARTED, SAME_FACE};
use crate::level::solid::Contact;

/// A surface whose normal is farther below the horizontal than this sine, 30 degrees, is a ceiling.
const CEILING: f64 = 0.5;

impl Stride<'_> {
    fn zones_around(&self) -> Ids {
        let capsule = self.capsule();
        let zones = self.space.zones.iter();
        let overlapped =
            zones.filter(|zone| capsule.closest(zone, 0.0).is_some() || zone.encloses(capsule.low));
        overlapped.map(|zone| zone.id).collect()
    }

    /// Called on every sub-step, so that a zone crossed within a tick is noticed.
    pub(super) fn note_zones(&mut self) {
        for zone in self.zones_around() {
            if !self.crossed.contains(&zone) {
                self.crossed.push(zone);
            }
        }
    }

    pub(super) fn note_touch(&mut self, contact: &Contact) {
        if self.space.neighbour(contact.id).is_some() {
            if self.outcome.met.iter().all(|(id, _)| *id != contact.id) {
                self.outcome.met.push((contact.id, contact.normal));
            }
            return;
        }
        if self.touched.iter().all(|touched| touched.id != contact.id) {
            self.touched.push(*contact);
        }
        let slant = contact.normal.dot(self.vertical).abs();
        let is_most_upright = self
            .body
            .wall
            .is_none_or(|wall| slant < wall.dot(self.vertical).abs());
        if is_most_upright && self.is_wall(contact) {
            self.body.wall = Some(contact.normal);
        }
    }

    fn is_wall(&self, contact: &Contact) -> bool {
        // The edge of a stair is steep, but it is being stood on.
        let is_underfoot = || {
            self.body.ground.is_some_and(|anchor| {
                anchor
                    .normal(&self.space.pose(anchor.id))
                    .dot(contact.normal)
                    > SAME_FACE
            })
        };
        !self.is_gentle(contact.normal)
            && contact.normal.dot(self.vertical) > -CEILING
            && !is_underfoot()
    }

    pub(super) fn report_sensor_events(&mut self) {
        self.sensor_events.clear();
        self.report_occupation();
        self.report_touches();
    }

    fn report_occupation(&mut self) {
        let mut now = self.zones_around();
        if let Some(anchor) = &self.body.ground {
            now.insert(0, anchor.id);
        }
        let before = &self.body.occupied;
        for &id in before.iter().filter(|id| !now.contains(id)) {
            self.sensor_events.push(SensorEvent::Leave(id));
        }
        for &id in &self.crossed {
            if !now.contains(&id) && !before.contains(&id) {
                self.sensor_events.push(SensorEvent::Enter(id));
                self.sensor_events.push(SensorEvent::Leave(id));
            }
        }
        for &id in now.iter().filter(|id| !before.contains(id)) {
            self.sensor_events.push(SensorEvent::Enter(id));
        }
        self.body.occupied = now;
    }

    fn report_touches(&mut self) {
        let capsule = self.capsule();
        for contact in &self.touched {
            if !self.body.touching.contains(&contact.id) {
                self.body.touching.push(contact.id);
                self.sensor_events
                    .push(SensorEvent::Touch(contact.id, contact.normal));
            }
        }
        self.body.touching.retain(|id| {
            let solid = self.space.solid(*id);
            solid.is_some_and(|solid| capsule.closest(solid, PARTED).is_some())
        });
    }
}

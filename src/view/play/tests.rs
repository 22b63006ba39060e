use bevy::math::DVec2;

use super::*;
use teacup_sim::input::control::Button;
use teacup_sim::input::devices::Devices;

#[test]
fn two_clicks_in_one_frame_each_land_where_they_were_made() {
    let left = Button::MOUSE_LEFT;
    let mut inbox = Inbox::default();
    for position in [DVec2::X, DVec2::Y] {
        inbox.0.push(Change::Axis(Axis::Pointer, position));
        inbox.0.push(Change::Button(left, 1.0));
        inbox.0.push(Change::Button(left, 0.0));
    }
    inbox.0.push(Change::Axis(Axis::Pointer, DVec2::ONE));
    let mut devices = Devices::default();
    for expected in [Some(DVec2::X), Some(DVec2::Y), None] {
        devices.advance(&inbox.take());
        assert_eq!(devices.click(), expected);
    }
    assert_eq!(devices.axis(Axis::Pointer), DVec2::ONE);
}

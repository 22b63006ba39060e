//! Input: devices and files give sources their values, bindings turn those into actions, and actions
//! are handed to the player and the camera.

pub mod actions;
pub mod control;
pub mod devices;
pub mod preferences;
pub mod recording;

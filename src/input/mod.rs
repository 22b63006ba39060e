//! Input: devices and files give sources their values, bindings turn those into actions, and actions
//! are handed to the player and the camera.

pub(crate) mod actions;
pub(crate) mod control;
pub(crate) mod devices;
pub(crate) mod preferences;
pub(crate) mod recording;

//! The length of a tick.

/// Ticks in a second.
pub const TICK_RATE: f64 = 60.0;
/// Seconds in a tick.
pub const DT: f64 = 1.0 / TICK_RATE;

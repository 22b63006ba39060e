//! The tolerances that several steps share. The others are beside the code that uses them.

/// The gap kept from every surface, so that rounding never turns touching into overlap.
pub(super) const SKIN: f64 = 0.002;
/// A gap exactly the character's size is let through, with this much overlap on each side.
pub(super) const SQUEEZE: f64 = 0.002;
/// A surface with a gap under this is being touched.
pub(super) const TOUCH: f64 = SKIN * 2.0;
/// A touch lasts until the gap is this wide, so that a slight bounce is not a new one.
pub(super) const PARTED: f64 = 0.03;
/// No velocity is greater, which keeps every product of one finite.
pub(super) const FASTEST: f64 = 1e6;
/// A distance, time, speed or cosine this small is rounding error, and must not decide anything.
pub(super) const ROUNDING: f64 = 1e-6;
/// Normals whose cosine is over this, about 2.6 degrees apart, belong to one face.
pub(super) const SAME_FACE: f64 = 0.999;
/// A unit vector whose part along a plane is shorter than this gives no reliable direction in it.
pub(super) const EDGE_ON: f64 = 0.05;

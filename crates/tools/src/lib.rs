//! What works on a simulation from outside.

pub mod solve;
pub mod test;

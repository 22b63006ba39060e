//! What works on a simulation from outside.

pub mod edit;
pub mod solve;
pub mod test;

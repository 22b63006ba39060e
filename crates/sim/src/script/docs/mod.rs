//! The editor definitions and the reference page, written from the descriptions that the API runs on.

mod definitions;
mod library;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tables;

pub use self::definitions::definitions;

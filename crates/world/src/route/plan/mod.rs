//! Planning: a search that gives a rough chain of spots, and the straightening of that into a way.

mod crossing;
mod frontier;
mod node;
mod search;
mod shared_list;
mod way;

pub(super) use self::crossing::open_crossing;
pub(super) use self::search::{SearchResult, WaySearch};
pub(super) use self::way::{Corner, Way};

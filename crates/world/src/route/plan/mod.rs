//! Planning: a search that gives a rough chain of spots, and the straightening of that into a path.

mod crossing;
mod frontier;
mod node;
mod path;
mod search;
mod trail;

pub(super) use self::crossing::open_crossing;
pub(super) use self::path::{Corner, Path, straight_walk};
pub(super) use self::search::{PathSearch, SearchResult};
pub(super) use self::trail::Trail;

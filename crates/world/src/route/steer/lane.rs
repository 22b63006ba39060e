//! The stretch of a path that lies just ahead of a walker, as a line along the ground.

use glam::DVec3;

use crate::level::Level;
use crate::route::plan::Path;

/// Metres. A lane is long enough to be seen from the far end of a corridor.
pub(super) const LANE_LENGTH: f64 = 20.0;
const MOST_LEGS: usize = 32;

/// A point of a lane.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub point: DVec3,
    pub direction: DVec3,
    /// Metres from the walker whose lane it is.
    pub along: f64,
}

pub(in crate::route) struct Lane {
    /// The start of each leg, and its length.
    legs: Vec<(Place, f64)>,
    pub(super) length: f64,
    /// Whether the walker will stop at the lane's end.
    pub(super) is_whole: bool,
}

impl Lane {
    pub fn along(path: &Path, feet: DVec3, level: &Level) -> Self {
        let corners = path.ahead().take_while(|corner| !corner.waits);
        let mut lane = Self {
            legs: Vec::new(),
            length: 0.0,
            is_whole: true,
        };
        let mut point = feet;
        for corner in corners.filter_map(|corner| corner.spot.point_in(level)) {
            let (direction, distance) = (corner - point).normalize_and_length();
            let (along, left) = (lane.length, LANE_LENGTH - lane.length);
            lane.legs.push((
                Place {
                    point,
                    direction,
                    along,
                },
                distance.min(left),
            ));
            lane.length += distance.min(left);
            point = corner;
            if distance > left || lane.legs.len() == MOST_LEGS {
                lane.is_whole = false;
                break;
            }
        }
        lane
    }

    /// The place so many metres along it, unless it ends sooner.
    pub(super) fn at(&self, along: f64) -> Option<Place> {
        let (start, _) = self
            .legs
            .iter()
            .find(|(start, length)| along < start.along + length)?;
        Some(start.moved_on(along - start.along))
    }

    pub(super) fn nearest(&self, point: DVec3) -> Option<Place> {
        let places = self.legs.iter().map(|(start, length)| {
            start.moved_on(
                (point - start.point)
                    .dot(start.direction)
                    .clamp(0.0, *length),
            )
        });
        places.min_by_key(|place| place.point.distance_squared(point).to_bits())
    }
}

impl Place {
    fn moved_on(&self, distance: f64) -> Self {
        Self {
            point: self.point + self.direction * distance,
            along: self.along + distance,
            ..*self
        }
    }
}

//! Where a walker has been since its search began, which joins it to the path that is found.

use std::sync::Arc;

use super::path::Corner;
use crate::route::ground::{Line, Spot, Stance, Terrain};

/// Metres between the spots of a walker's trail, and how many are kept before it stops to think.
const TRAIL_SPACING: f64 = 0.5;
const LONGEST_TRAIL: usize = 512;
/// A trail is joined to a new path where it is this near, within so many of the path's first corners.
const JOIN_RANGE: f64 = 1.5;
const JOIN_CORNERS: usize = 1024;

#[derive(Clone)]
pub(crate) struct Trail(Arc<Vec<Spot>>);

impl Trail {
    pub fn starting_at(start: Spot) -> Self {
        Self(Arc::new(vec![start]))
    }

    pub fn has_left_the_start(&self) -> bool {
        self.0.len() > 1
    }

    /// Gives `false` if it is too long to go on.
    pub fn extend(&mut self, stance: &Stance, terrain: &Terrain) -> bool {
        let last = self.0.last().and_then(|spot| terrain.stance(spot));
        if last.is_none_or(|last| last.centre.distance(stance.centre) > TRAIL_SPACING) {
            if self.0.len() >= LONGEST_TRAIL {
                return false;
            }
            Arc::make_mut(&mut self.0).push(terrain.spot(stance));
        }
        true
    }

    /// A chain that starts where the walker was, made to start where it is: back along its trail, as far
    /// as the first spot from which the chain can be stepped onto.
    pub fn joined_to(
        &self,
        chain: Vec<Corner>,
        stance: &Stance,
        terrain: &mut Terrain,
    ) -> Vec<Corner> {
        let before_any_wait = chain.iter().take_while(|corner| !corner.waits);
        let ahead = before_any_wait.take(if self.has_left_the_start() {
            JOIN_CORNERS
        } else {
            1
        });
        let ahead: Vec<_> = ahead.map(|corner| terrain.stance(&corner.spot)).collect();
        if self.has_left_the_start()
            && let Some(index) = cut_across(stance, &ahead, terrain)
        {
            let here = Corner::at(terrain.spot(stance));
            return [here].iter().chain(&chain[index..]).copied().collect();
        }
        let mut joined = Vec::new();
        let mut skipped = 1;
        for spot in [terrain.spot(stance)].iter().chain(self.0.iter().rev()) {
            joined.push(Corner::at(*spot));
            if let Some(index) = step_onto(spot, &ahead, terrain) {
                skipped = index;
                break;
            }
        }
        joined.extend(&chain[skipped..]);
        joined
    }
}

/// One of a chain's stances that a walker who has left its start can walk straight to: the nearest, or
/// better one that is as far again along the chain.
fn cut_across(from: &Stance, chain: &[Option<Stance>], terrain: &mut Terrain) -> Option<usize> {
    let distance =
        |index: usize| chain[index].map_or(f64::INFINITY, |to| to.centre.distance(from.centre));
    let nearest = (0..chain.len()).min_by_key(|&index| distance(index).to_bits())?;
    let onward =
        (nearest..chain.len()).rfind(|&index| distance(index) <= distance(nearest) * 2.0)?;
    [onward, nearest].into_iter().find(|&index| {
        chain[index].is_some_and(|to| {
            terrain
                .line(from, &to, distance(index) * Line::MOST_DETOUR)
                .is_some()
        })
    })
}

/// The last of some stances that is a short straight walk from a spot.
fn step_onto(spot: &Spot, stances: &[Option<Stance>], terrain: &mut Terrain) -> Option<usize> {
    let from = terrain.stance(spot)?;
    terrain.scene.spend(stances.len() / 64);
    stances.iter().rposition(|to| {
        to.is_some_and(|to| {
            to.centre.distance(from.centre) < JOIN_RANGE
                && terrain.line(&from, &to, JOIN_RANGE).is_some()
        })
    })
}

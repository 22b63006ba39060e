//! Keeping out of solids.
//!
//! Each overlap, the deepest first, adds a plane that the player must be outside. The player goes to
//! the nearest place that satisfies them all, which settles in an acute corner where pushing out of
//! one wall after the other would jitter. Where there is no such place, there is no room.

use bevy::math::{DMat3, DVec3};

use super::SKIN;
use super::stride::Stride;
use crate::level::Kind;
use crate::level::solid::Contact;

/// A gap exactly the player's size is let through, with this much overlap on each side.
const SQUEEZE: f64 = 0.002;
const MOST_PLANES: usize = 10;
/// The farthest that a buried player is moved to find room.
const FARTHEST_ESCAPE: f64 = 200.0;

/// A shift must go at least `depth` along `normal`.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub depth: f64,
}

/// The shortest shift that satisfies every plane, given that the last is among those it rests on.
fn shortest_shift(planes: &[Plane]) -> Option<DVec3> {
    let (a, others) = planes.split_last()?;
    let meet = |b: Plane, c: Plane| {
        let normals = DMat3::from_cols(a.normal, b.normal, c.normal).transpose();
        (normals.determinant().abs() > 1e-6)
            .then(|| normals.inverse() * DVec3::new(a.depth, b.depth, c.depth))
    };
    let on_two = others.iter().filter_map(|&b| {
        meet(
            b,
            Plane {
                normal: a.normal.cross(b.normal).try_normalize()?,
                depth: 0.0,
            },
        )
    });
    let on_three =
        (0..others.len()).flat_map(|i| (0..i).filter_map(move |j| meet(others[i], others[j])));
    (std::iter::once(a.normal * a.depth)
        .chain(on_two)
        .chain(on_three))
    .filter(|shift| {
        planes
            .iter()
            .all(|plane| shift.dot(plane.normal) >= plane.depth - 1e-9)
    })
    .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

/// The least change to a velocity that satisfies every plane. With none, the planes are met one by one.
pub(super) fn least_change(wanted: &[Plane]) -> DVec3 {
    let (mut planes, mut shift) = (Vec::new(), DVec3::ZERO);
    while planes.len() < MOST_PLANES {
        let shortfall = |plane: &Plane| plane.depth - shift.dot(plane.normal);
        let Some(&worst) = wanted
            .iter()
            .max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)))
            .filter(|plane| shortfall(plane) > 1e-9)
        else {
            break;
        };
        planes.push(worst);
        let Some(better) = shortest_shift(&planes) else {
            break;
        };
        shift = better;
    }
    shift
}

#[derive(Clone, Copy)]
struct Rules {
    gap: f64,
    /// Push a walker straight up out of ground, and level out of walls.
    walking: bool,
    props: bool,
}

impl Stride<'_> {
    /// The nearest place to `centre` that is clear of every solid.
    pub fn push_out(&self, centre: DVec3) -> Option<DVec3> {
        let rules = Rules {
            gap: SKIN,
            walking: false,
            props: true,
        };
        let walking = self.body.ground.is_some() && !self.settings.gravity_free;
        (walking
            .then(|| self.resolve(centre, Rules { walking, ..rules }))
            .flatten())
        .or_else(|| self.resolve(centre, rules))
        .or_else(|| {
            self.resolve(
                centre,
                Rules {
                    gap: -SQUEEZE,
                    ..rules
                },
            )
        })
    }

    /// Where a move of the player's own ends. One that a narrowing gap would turn into a leap sideways is cut short.
    pub fn press_on(&self, from: DVec3, own: DVec3) -> Option<DVec3> {
        let (whole, farthest) = (
            self.push_out(from + own)?,
            own.length() + self.settings.sub_step(),
        );
        // What the solids' own motion does to a player who keeps still is no leap.
        let Some(still) = (whole.distance(from) > farthest)
            .then(|| self.push_out(from))
            .flatten()
        else {
            return Some(whole);
        };
        let shorter = [0.5, 0.25]
            .into_iter()
            .filter_map(|share| self.push_out(from + own * share));
        std::iter::once(whole)
            .chain(shorter)
            .find(|end| end.distance(still) <= farthest)
    }

    /// A prop never crushes: Rapier squeezes it out instead.
    pub fn push_out_of_platforms(&self, centre: DVec3) -> Option<DVec3> {
        self.resolve(
            centre,
            Rules {
                gap: -SQUEEZE,
                walking: false,
                props: false,
            },
        )
    }

    /// The direction in which a contact pushes a walker. A wall's is level, so that it is not climbed.
    pub fn walking_normal(&self, contact: &Contact) -> DVec3 {
        let level = contact.normal.reject_from_normalized(self.vertical);
        if self.is_gentle(contact.normal) && self.space.level.thing(contact.id).walkable {
            self.vertical
        } else if level.length() > 0.05 && contact.normal.dot(self.vertical) > 0.0 {
            level.normalize()
        } else {
            contact.normal
        }
    }

    fn resolve(&self, start: DVec3, rules: Rules) -> Option<DVec3> {
        let (mut planes, mut shift) = (Vec::new(), DVec3::ZERO);
        let mut limit = self.settings.radius;
        while planes.len() <= MOST_PLANES {
            let contacts = self
                .space
                .contacts(self.capsule_at(start + shift), rules.gap - 1e-6);
            let counts = |contact: &&Contact| {
                rules.props || self.space.level.thing(contact.id).kind != Kind::Prop
            };
            let Some(deepest) = contacts.iter().find(counts) else {
                return Some(start + shift);
            };
            let normal = if rules.walking {
                self.walking_normal(deepest)
            } else {
                deepest.normal
            };
            let depth = rules.gap - deepest.gap;
            if planes.is_empty() {
                limit += depth;
            }
            planes.push(Plane {
                normal,
                depth: shift.dot(normal) + depth / normal.dot(deepest.normal),
            });
            // Nearly parallel jaws would shoot the player far out sideways, through whatever is there.
            shift = shortest_shift(&planes).filter(|shift| shift.length() <= limit)?;
        }
        None
    }

    /// Comes out of what the player has been put inside, or has appeared around it. That is never a crush.
    pub fn come_out(&mut self) {
        let centre = self.body.centre;
        let overlaps = self.space.contacts(self.capsule(), -SQUEEZE * 2.0 - 1e-4);
        let Some(deepest) = overlaps
            .iter()
            .find(|contact| self.space.level.thing(contact.id).kind != Kind::Prop)
        else {
            return;
        };
        self.space
            .cover(self.capsule().bounds().grown(self.margin() - deepest.gap));
        let Some(room) = self.push_out(centre).or_else(|| self.nearest_room(centre)) else {
            return;
        };
        self.body.centre = room;
        match self.body.ground {
            Some(_) if self.settings.gravity_free => self.cling(),
            Some(_) => self.hold_ground(room, DVec3::ZERO),
            None => {}
        }
    }

    /// Searches outward for a clear place, trying upward first and downward last.
    pub fn nearest_room(&mut self, centre: DVec3) -> Option<DVec3> {
        let frame = super::upright(self.body.up);
        let compass = (0..8).map(|step| (f64::from(step) * std::f64::consts::FRAC_PI_4).sin_cos());
        let around = |rise: f64| {
            compass
                .clone()
                .map(move |(x, z)| frame * DVec3::new(x, rise, z).normalize())
        };
        let ways: Vec<_> = [self.body.up]
            .into_iter()
            .chain(around(0.0))
            .chain(around(1.0))
            .collect();
        let distances = || {
            std::iter::successors(Some(0.1), |distance| Some(distance * 1.2 + 0.05))
                .take_while(|&distance| distance < FARTHEST_ESCAPE)
        };
        let outward =
            distances().flat_map(|distance| ways.iter().map(move |&way| centre + way * distance));
        let down = -self.body.up;
        outward
            .chain(distances().map(|distance| centre + down * distance))
            .find(|&place| {
                if self.space.is_overworked() {
                    return false;
                }
                self.space
                    .cover(self.capsule_at(place).bounds().grown(self.margin()));
                self.space.contacts(self.capsule_at(place), 0.0).is_empty()
            })
    }
}

//! Selecting a thing, which is learning what numbers move it.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

use bevy_platform::time::Instant;
use glam::{DQuat, DVec3};
use teacup_sim::script::layout::{Layout, Motion, Place};
use teacup_world::level::{Pose, to_degrees};

use super::calls::calls_of;
use super::compare::has_same_things;
use super::editor::Editor;
use super::knob::{Knob, Site, turn};
use super::left_out::{self, LeftOut};
use super::names::Name;
use super::number::Literal;
use super::reading::{Reading, largest, noise, parent_pose};
use super::refusal::{Reason, Refusal};
use super::syntax::{Form, Node, Script};
use super::trail::{Trail, plain_number};
use super::values::{self, Value};

/// What one selection or one edit may spend on its loads.
const MOST_TIME: Duration = Duration::from_secs(15);
/// So few numbers are tried one by one, since most often they are a vector's and all count.
const FEW: usize = 3;

/// A thing at tick 0, with all that is known of how the scripts place it.
pub struct Selection {
    pub name: Name,
    /// The calls that made it, the innermost first.
    pub places: Vec<Place>,
    /// In the world. A body's is its spawn.
    pub position: DVec3,
    /// Degrees, in the parent's space. A body has only its `spawn_yaw`.
    pub rotation: DVec3,
    /// A body's is its capsule's.
    pub size: DVec3,
    pub parent: Pose,
    /// In the world: those of a path or of keyframes, or the centre of a wave or a circle.
    pub points: Vec<DVec3>,
    pub values: Vec<Value>,

    pub(super) version: u64,
    /// The mod whose scripts an edit would change.
    pub(super) owner: String,
    /// Among the layout's things.
    pub(super) index: usize,
    pub(super) scripts: Vec<Rc<Script>>,
    pub(super) reading: Reading,
    /// Whether `points` are those of a path or of keyframes, which can move one by one.
    pub(super) has_path: bool,
    pub(super) is_from_scene: bool,
    /// In order of preference.
    pub(super) knobs: Vec<Knob>,
}

impl Selection {
    /// The line to show a person: the innermost in a mod that is being edited.
    pub fn place(&self) -> Option<&Place> {
        let is_open = |place: &&Place| self.scripts.iter().any(|it| it.file == place.file);
        self.places.iter().find(is_open).or(self.places.first())
    }

    /// Fails for what has no statement of its own to repeat or delete.
    pub(super) fn check_has_maker(&self) -> Result<(), Reason> {
        if self.name.is_player() {
            Err(Reason::Player)
        } else if self.is_from_scene {
            Err(Reason::FromScene(self.name.clone()))
        } else {
            Ok(())
        }
    }

    /// The degrees nearest to its own that give this rotation in the world.
    pub fn rotation_for(&self, world: DQuat) -> DVec3 {
        let degrees = to_degrees(self.parent.rotation.inverse() * world).as_dvec3();
        let flipped = DVec3::new(180.0 - degrees.x, degrees.y + 180.0, degrees.z + 180.0);
        let nearest = |it: DVec3| it + ((self.rotation - it) / 360.0).round() * 360.0;
        let [first, second] = [degrees, flipped].map(nearest);
        let is_nearer = first.distance(self.rotation) <= second.distance(self.rotation);
        if is_nearer { first } else { second }
    }
}

/// Ends work that has gone on too long.
#[derive(Clone, Copy)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn start() -> Self {
        Self(Instant::now() + MOST_TIME)
    }

    pub fn check(self) -> Result<(), Reason> {
        (Instant::now() < self.0)
            .then_some(())
            .ok_or(Reason::TooSlow)
    }
}

impl Editor {
    pub fn select(&self, name: &Name) -> Result<Selection, Refusal> {
        self.select_among(name, &|_| true)
    }

    /// The same, with only some of the numbers.
    pub(super) fn select_among(
        &self,
        name: &Name,
        is_allowed: &dyn Fn(&Site) -> bool,
    ) -> Result<Selection, Refusal> {
        let mut selection = self.look_at(name)?;
        let thing = &self.layout.things[selection.index];
        let scripts = selection.scripts.clone();
        let calls = calls_of(&scripts, thing);
        let trail = Trail::of(&scripts, &calls, thing.kind);
        selection.values = values::spelled_out(&calls);
        selection.is_from_scene = calls.iter().any(|call| call.is_scene());

        let mut written = written_sites(&trail);
        written.retain(|(site, _)| is_allowed(site));
        let mut left_out = if name.is_player() {
            self.left_out_of_player(&selection)?
        } else {
            left_out::candidates(&self.layout, thing, &calls, &trail)
        };
        left_out.retain(|sites| sites.iter().all(is_allowed));
        let mut study = Study {
            editor: self,
            selection: &selection,
            deadline: Deadline::start(),
            knobs: Vec::new(),
        };
        let learnt = study
            .sift(&written)
            .and_then(|()| study.try_fields(left_out));
        learnt.map_err(|reason| reason.at(selection.place()))?;

        selection.knobs = study.knobs;
        selection.knobs.sort_by_key(Knob::preference);
        if let Some(knob) = selection.knobs.first().filter(|_| name.is_player()) {
            let (file, range) = knob.site.whereabouts();
            let script = scripts.iter().find(|script| script.file == *file);
            selection
                .places
                .extend(script.map(|script| script.place(range.start)));
        }
        Ok(selection)
    }

    /// All of a selection that takes no load.
    fn look_at(&self, name: &Name) -> Result<Selection, Refusal> {
        let mut things = self.layout.things.iter();
        let Some(index) = things.position(|thing| Name::of_placed(thing) == *name) else {
            self.check_loaded()?;
            return Err(Refusal::NotDeclared(name.clone()));
        };
        let thing = &self.layout.things[index];
        let owner = match name.owner() {
            Some(owner) => owner.to_owned(),
            None => self.home()?.name.clone(),
        };
        if !self.is_given(&owner) {
            let name = name.clone();
            return Err(Reason::Dependency { name, owner }.at(thing.places.first()));
        }
        let parent = parent_pose(&self.layout, thing);
        let points = thing.motions[0].iter().flat_map(Motion::points);
        Ok(Selection {
            name: name.clone(),
            places: thing.places.clone(),
            position: thing.pose.position,
            rotation: thing.rotation,
            size: thing.size,
            parent,
            points: points.map(|it| parent.to_world(it.as_dvec3())).collect(),
            values: Vec::new(),
            version: self.version,
            scripts: self.scripts(&owner, &thing.places)?,
            owner,
            index,
            reading: Reading::of(&self.layout, index),
            has_path: matches!(thing.motions[0], Some(Motion::Points(_))),
            is_from_scene: false,
            knobs: Vec::new(),
        })
    }

    fn left_out_of_player(&self, player: &Selection) -> Result<Vec<Vec<Site>>, Refusal> {
        let has_yaw = |script: &Rc<Script>| {
            let mut mentions = script.mentions("spawn_yaw");
            mentions.any(|it| it.assigned().is_some() && it.functions().next().is_none())
        };
        let fields = [
            (!self.layout.has_spawn).then(|| ("player.spawn", player.position.to_array().to_vec())),
            (!player.scripts.iter().any(has_yaw) && player.rotation.y == 0.0)
                .then(|| ("player.spawn_yaw", vec![0.0])),
        ];
        let slot = match self.slot_for_statements() {
            Ok(slot) => slot,
            Err(refusal) if !self.layout.has_spawn => return Err(refusal),
            Err(_) => return Ok(Vec::new()),
        };
        let sites = |(key, values): (_, Vec<f64>)| LeftOut::sites(&slot, key, &values);
        Ok(fields.into_iter().flatten().map(sites).collect())
    }

    /// Loads the level with some numbers changed. That must change nothing but where things are.
    pub(super) fn read_with<'a>(
        &self,
        selection: &Selection,
        settings: impl IntoIterator<Item = (&'a Site, f64)>,
    ) -> Result<(Layout, Vec<f64>), Reason> {
        let layout = self.try_out(&turn(settings))?;
        let reading =
            has_same_things(&self.layout, &layout).then(|| Reading::of(&layout, selection.index));
        let change = reading.and_then(|reading| selection.reading.change_to(&reading));
        Ok((layout, change.ok_or(Reason::WouldRemake)?))
    }
}

/// Each with how many functions it is inside.
fn written_sites(trail: &Trail) -> Vec<(Site, usize)> {
    let depth = |node: Node| node.functions().count();
    let number = |&node: &Node| Some((Site::Written(Literal::read(node)?), depth(node)));
    let bounds = |&count: &Node| {
        let bound = |position| Literal::read(plain_number(count.child(position)?)?);
        // A loop with no step only counts, and its variable is meant to be whole.
        count.child(2).filter(|step| step.form() != Form::Block)?;
        Some((Site::Bounds([bound(0)?, bound(1)?]), depth(count)))
    };
    let numbers = trail.numbers.iter().filter_map(number);
    numbers
        .chain(trail.counts.iter().filter_map(bounds))
        .collect()
}

struct Study<'a> {
    editor: &'a Editor,
    selection: &'a Selection,
    deadline: Deadline,
    knobs: Vec<Knob>,
}

impl Study<'_> {
    /// Finds the knobs among many numbers. A half that moves nothing, nudged all at once, is dropped whole.
    fn sift(&mut self, sites: &[(Site, usize)]) -> Result<(), Reason> {
        if sites.len() <= FEW {
            let mut sites = sites.iter();
            return sites.try_for_each(|(site, depth)| self.try_site(site, *depth).map(drop));
        }
        let (first, second) = sites.split_at(sites.len().div_ceil(2 * FEW) * FEW);
        for half in [first, second] {
            if half.len() == 1 || self.matters(half)? {
                self.sift(half)?;
            }
        }
        Ok(())
    }

    fn matters(&self, sites: &[(Site, usize)]) -> Result<bool, Reason> {
        self.deadline.check()?;
        // The nudges differ, so that those of `a - b` do not cancel.
        let share = |index: usize| 1.0 + (index * index * 37 % 61) as f64 / 64.0;
        let settings = sites.iter().enumerate();
        let settings =
            settings.map(|(index, (site, _))| (site, site.value() + site.nudge() * share(index)));
        let tried = self.editor.read_with(self.selection, settings);
        Ok(!tried.is_ok_and(|(_, change)| largest(&change) == 0.0))
    }

    fn try_fields(&mut self, fields: Vec<Vec<Site>>) -> Result<(), Reason> {
        for sites in fields {
            for site in &sites {
                if !self.try_site(site, 0)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Says whether it is a knob.
    fn try_site(&mut self, site: &Site, depth: usize) -> Result<bool, Reason> {
        self.deadline.check()?;
        let nudged = |nudge: f64| {
            let tried = self
                .editor
                .read_with(self.selection, [(site, site.value() + nudge)]);
            tried.ok().map(|(layout, change)| (layout, change, nudge))
        };
        // A number may be at the top of its range.
        let Some((layout, change, nudge)) = nudged(site.nudge()).or_else(|| nudged(-site.nudge()))
        else {
            return Ok(false);
        };
        let slopes = slopes(&self.selection.reading, &change, nudge);
        let is_knob = largest(&slopes[..self.selection.reading.size.end]) > 0.0;
        if is_knob {
            self.knobs.push(Knob {
                site: site.clone(),
                depth,
                slopes,
                others: self.editor.others_here(&layout, self.selection.index),
                elsewhere: OnceCell::new(),
            });
        }
        Ok(is_knob)
    }
}

/// Nearly all slopes are whole or halves, and one that is within its rounding of such a one is taken for it.
pub(super) fn slopes(reading: &Reading, change: &[f64], nudge: f64) -> Vec<f64> {
    let doubt = noise(largest(&reading.rows).max(8.0)) / nudge.abs();
    let slope = |change: &f64| {
        let slope = change / nudge;
        let round = (slope * 4.0).round() / 4.0;
        if (slope - round).abs() <= doubt {
            round
        } else {
            slope
        }
    };
    change.iter().map(slope).collect()
}

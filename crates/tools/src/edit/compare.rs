//! What an edit has done to a level's things.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use glam::DVec3;
use teacup_mods::Resolved;
use teacup_sim::script::layout::{Layout, Motion, Place, Placed};

use super::editor::Editor;
use super::names::{Fate, Name, Other, is_unnamed};
use super::reading::noise;
use super::refusal::Reason;

/// Gives the line that an old line has become.
pub type Renumber<'a> = &'a dyn Fn(&Place) -> Place;

#[derive(Default)]
pub struct Difference {
    /// These two are indices into the things from before.
    pub changed: Vec<usize>,
    pub removed: Vec<usize>,
    /// Indices into the things from after.
    pub added: Vec<usize>,
}

/// Whether both make the same things in the same order, wherever they put them.
pub fn has_same_things(before: &Layout, after: &Layout) -> bool {
    let is_same = |(old, new): (&Placed, &Placed)| old.name == new.name && old.kind == new.kind;
    before.things.len() == after.things.len()
        && before.things.iter().zip(&after.things).all(is_same)
}

impl Difference {
    pub fn between(before: &Layout, after: &Layout, renumber: Renumber) -> Self {
        let partners = if has_same_things(before, after) {
            (0..before.things.len()).map(Some).collect()
        } else {
            pair(&before.things, &after.things, renumber)
        };
        let mut difference = Self::default();
        let mut is_paired = vec![false; after.things.len()];
        // A thing whose parent moves otherwise does too, even if both start as they did.
        let mut moves_otherwise = vec![false; before.things.len()];
        for (index, (old, partner)) in before.things.iter().zip(partners).enumerate() {
            let Some(partner) = partner else {
                difference.removed.push(index);
                continue;
            };
            is_paired[partner] = true;
            let new = &after.things[partner];
            moves_otherwise[index] =
                !moves_alike(old, new) || old.parent.is_some_and(|it| moves_otherwise[it]);
            let is_renamed = old.name != new.name && !is_unnamed(&old.name);
            if moves_otherwise[index] || is_renamed || !stands_alike(old, new) {
                difference.changed.push(index);
            }
        }
        difference.added = (0..after.things.len()).collect();
        difference.added.retain(|&index| !is_paired[index]);
        difference
    }

    pub fn count(&self) -> usize {
        self.changed.len() + self.removed.len() + self.added.len()
    }

    pub fn others(&self, before: &Layout, after: &Layout) -> Vec<Other> {
        let lists = [
            (&self.changed, before, Fate::Changed),
            (&self.removed, before, Fate::Removed),
            (&self.added, after, Fate::Added),
        ];
        let each = lists.into_iter().flat_map(|(indices, layout, fate)| {
            indices.iter().map(move |&index| Other {
                name: Name::of_placed(&layout.things[index]),
                level: None,
                fate,
            })
        });
        each.collect()
    }
}

impl Editor {
    /// What a change of numbers has done to the things of this level, but for one.
    pub(super) fn others_here(&self, after: &Layout, but: usize) -> Vec<Other> {
        let mut difference = Difference::between(&self.layout, after, &Place::clone);
        difference.changed.retain(|&index| index != but);
        difference.others(&self.layout, after)
    }

    /// What these mods do to the things of the other levels that load any of the changed files.
    pub(super) fn others_elsewhere(
        &self,
        mods: &[Resolved],
        files: &[Arc<str>],
        renumber: Renumber,
    ) -> Result<Vec<Other>, Reason> {
        let mut others = Vec::new();
        for before in self.other_levels() {
            if files.iter().any(|file| before.scripts.contains(file)) {
                let level = before.level.as_deref();
                let after = self.load(mods.to_vec(), level, before)?;
                let theirs = Difference::between(before, &after, renumber).others(before, &after);
                others.extend(theirs.into_iter().map(|other| Other {
                    level: level.map(String::from),
                    ..other
                }));
            }
        }
        Ok(others)
    }
}

fn is_near(old: DVec3, new: DVec3) -> bool {
    old.abs_diff_eq(new, 1e-4 + noise(old.abs().max_element()))
}

fn stands_alike(old: &Placed, new: &Placed) -> bool {
    is_near(old.pose.position, new.pose.position)
        && old.pose.rotation.abs_diff_eq(new.pose.rotation, 1e-6)
        && is_near(old.pose.scale, new.pose.scale)
        && is_near(old.rotation, new.rotation)
        && is_near(old.size, new.size)
        && old.color == new.color
}

fn moves_alike(old: &Placed, new: &Placed) -> bool {
    old.motions.iter().zip(&new.motions).all(|(old, new)| {
        let [old, new] = [old, new].map(|it| it.as_ref().map_or(&[][..], Motion::values));
        let mut pairs = old.iter().zip(new);
        old.len() == new.len() && pairs.all(|(old, new)| is_near(old.as_dvec3(), new.as_dvec3()))
    })
}

/// For each old thing, the new one that it is. Names that are counted up shift when a thing comes or
/// goes, so looks are trusted before the numbers in names.
fn pair(old: &[Placed], new: &[Placed], renumber: Renumber) -> Vec<Option<usize>> {
    let looks = |thing: &Placed| {
        let vectors = [thing.pose.position, thing.rotation, thing.size];
        let color = [thing.color.red, thing.color.green, thing.color.blue];
        let vectors = vectors.map(|vector| vector.to_array().map(f64::to_bits));
        (thing.kind, vectors, color.map(f32::to_bits))
    };
    let name =
        |thing: &Placed| (!is_unnamed(&thing.name)).then(|| (thing.kind, thing.name.clone()));
    let old_places =
        |thing: &Placed| Some((thing.kind, thing.places.iter().map(renumber).collect()));
    let new_places = |thing: &Placed| Some((thing.kind, thing.places.clone()));
    let recounted = |thing: &Placed| (thing.name.replace(char::is_numeric, ""), looks(thing));
    let both = |thing: &Placed| Some((name(thing)?, looks(thing)));

    let mut pairing = Pairing {
        old,
        new,
        partners: vec![None; old.len()],
        is_taken: vec![false; new.len()],
    };
    pairing.by(both, both);
    pairing.by(
        |it| Some((old_places(it), recounted(it))),
        |it| Some((new_places(it), recounted(it))),
    );
    pairing.by(|it| Some(recounted(it)), |it| Some(recounted(it)));
    pairing.by(name, name);
    pairing.by(old_places, new_places);
    pairing.partners
}

struct Pairing<'a> {
    old: &'a [Placed],
    new: &'a [Placed],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    /// Pairs, in order, those that are still alone and have the same key.
    fn by<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(&Placed) -> Option<K>,
        new_key: impl Fn(&Placed) -> Option<K>,
    ) {
        let mut free = HashMap::<K, VecDeque<usize>>::new();
        for index in (0..self.new.len()).filter(|&index| !self.is_taken[index]) {
            if let Some(key) = new_key(&self.new[index]) {
                free.entry(key).or_default().push_back(index);
            }
        }
        for (thing, partner) in self.old.iter().zip(&mut self.partners) {
            if partner.is_none()
                && let Some(found) = old_key(thing).and_then(|key| free.get_mut(&key)?.pop_front())
            {
                *partner = Some(found);
                self.is_taken[found] = true;
            }
        }
    }
}

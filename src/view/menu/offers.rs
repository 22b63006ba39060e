//! The levels and mods that the menu offers.

use teacup_mods::{BASE, DEFAULT_LEVEL, Extent, Origin};
use teacup_sim::simulation::Playthrough;

pub(super) struct Offer {
    pub origin: Origin,
    pub name: String,
    pub description: String,
    /// It is switched on beside a level, and not played in its place.
    pub is_addon: bool,
}

pub(super) fn is_addon(origin: &Origin) -> bool {
    origin
        .read(Extent::Manifest)
        .is_ok_and(|package| package.manifest.addon)
}

/// Those that are on, those that have been, and all others that can be found. It reads the disk.
pub(super) fn find(playthrough: &Playthrough) -> Vec<Offer> {
    let request = playthrough.request();
    let known = request.mods.iter().chain(playthrough.played()).cloned();
    let mut offers = Vec::<Offer>::new();
    for origin in known.chain(request.search.all()) {
        let place = request.mods.iter().position(|on| *on == origin);
        let package = origin.read(Extent::Manifest).ok();
        let name = package
            .as_ref()
            .map_or_else(|| origin.name(), |package| package.name.clone());
        let can_be_played = package
            .as_ref()
            .is_some_and(|package| package.main.is_some());
        let is_listed = offers.iter().any(|offer| offer.name == name);
        if name == BASE || is_listed || (place.is_none() && !can_be_played) {
            continue;
        }
        let manifest = package.map(|package| package.manifest).unwrap_or_default();
        offers.push(Offer {
            origin,
            name,
            description: manifest.description,
            is_addon: manifest.addon || place.is_some_and(|place| place > 0),
        });
    }
    offers.sort_by_key(|offer| {
        (
            offer.is_addon,
            offer.name != DEFAULT_LEVEL,
            offer.name.to_lowercase(),
        )
    });
    offers
}

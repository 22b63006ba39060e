//! The panels that show, and each mod's `world.hud` as more of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec3Swizzles};
use teacup_mods::image::Texture;
use teacup_world::level::{Id, Kind};

use super::api::panel::ALIGNMENTS;
use super::api::{ON_CLICK, hud};
use super::bridge::types::parse_share;
use super::model::Model;
use super::model::value::Value;
use crate::panel::{Anchor, Extent, Panel, Side};

/// Lengths are held within this many units or percent, which is far past the edge of any view.
const LONGEST: f64 = 10_000.0;
/// The height of an image of a `world.hud` that gives none, and the gap between two.
const HUD_IMAGE_SIZE: f32 = 48.0;
const HUD_IMAGE_GAP: f32 = 4.0;

/// From the back to the front, with each panel followed by its children in their order.
pub fn panels(model: &Model) -> Vec<Panel> {
    let level = &model.game.level;
    let mut shown = model.things.live(Kind::Panel);
    shown.retain(|&(id, _)| level.is_enabled(id));
    shown.sort_by_cached_key(|&(id, owner)| {
        let is_made_in_play = model.things.record(id).declared_in.is_none();
        let load_order = model.mods.order.iter().position(|&other| other == owner);
        let load_order = load_order.filter(|_| !is_made_in_play);
        (is_made_in_play, load_order, model.things.motor(id).sequence)
    });
    let mut children = BTreeMap::<_, Vec<_>>::new();
    for (id, _) in shown {
        children.entry(level.parent(id)).or_default().push(id);
    }
    let layer = |&id: &Id| model.things.record(id).stored.get("layer").number();
    let mut roots = children.remove(&None).unwrap_or_default();
    roots.sort_by(|a, b| layer(a).total_cmp(&layer(b)));

    let mut panels = hud_panels(model);
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|id| (id, None)).collect();
    while let Some((id, parent)) = waiting.pop() {
        let own = children.remove(&Some(id)).unwrap_or_default();
        waiting.extend(
            own.into_iter()
                .rev()
                .map(|child| (child, Some(panels.len()))),
        );
        let record = model.things.record(id);
        panels.push(Panel {
            thing: Some(id),
            parent,
            is_button: record.stored.get(ON_CLICK).is_function(),
            ..panel(model, level.thing(id).name.clone(), |name| {
                record.shown(name)
            })
        });
    }
    panels
}

fn panel(model: &Model, id: Arc<str>, field: impl Fn(&str) -> Value) -> Panel {
    let number = |name| Some(field(name).given()?.number() as f32);
    let image = field("image").file().and_then(|file| {
        let image = &model.mods.media::<Texture>(&file)?.image;
        Some((file, UVec2::new(image.width, image.height).as_vec2()))
    });
    let side_named = |word: Arc<str>| {
        ALIGNMENTS
            .iter()
            .zip(Side::ALL)
            .find(|(name, _)| ***name == *word)
    };
    let offset = field("offset").given().map(|offset| offset.wide().xy());
    Panel {
        id,
        text: field("text").text().filter(|text| !text.is_empty()),
        image,
        anchor: field("anchor")
            .text()
            .and_then(|name| Anchor::named(&name))
            .unwrap_or_default(),
        offset: offset.map(|offset| offset.map(|part| part.clamp(-LONGEST, LONGEST)).as_vec2()),
        width: extent(field("width")),
        height: extent(field("height")),
        is_row: field("row").flag(),
        gap: number("gap"),
        padding: number("padding"),
        color: field("color").color(),
        background: field("background").color(),
        opacity: number("opacity").map(|opacity| opacity.clamp(0.0, 1.0)),
        size: number("size"),
        font: field("font").file(),
        align: field("align")
            .text()
            .and_then(side_named)
            .map(|(_, side)| side),
        ..Panel::default()
    }
}

fn extent(value: Value) -> Extent {
    let held = |length: f64| length.clamp(0.0, LONGEST) as f32;
    match value {
        Value::Number(units) => Extent::Units(held(units)),
        Value::Text(share) => Extent::Percent(held(parse_share(&share).unwrap_or_default())),
        _ => Extent::Fitted,
    }
}

/// A text is a panel of its own. Images that follow one another at an anchor share a row.
fn hud_panels(model: &Model) -> Vec<Panel> {
    let mut items = Vec::new();
    for owner in model.mods.in_order() {
        for (position, item) in (1..).zip(hud::items(owner)) {
            let id = format!("{}:#hud{position}", owner.name).into();
            items.push(panel(model, id, |name| item.entry(name)));
        }
    }
    items.retain(|item| item.size != Some(0.0) && (item.text.is_some() || item.image.is_some()));
    items.sort_by_key(|item| item.anchor.index());

    let mut panels = Vec::new();
    let share_a_row =
        |a: &Panel, b: &Panel| a.anchor == b.anchor && a.image.is_some() && b.image.is_some();
    for line in items.chunk_by(share_a_row) {
        let first = &line[0];
        if first.image.is_none() {
            panels.push(Panel {
                is_stacked: true,
                ..first.clone()
            });
            continue;
        }
        let row = Some(panels.len());
        panels.push(Panel {
            id: format!("{} row", first.id).into(),
            anchor: first.anchor,
            is_row: true,
            gap: Some(HUD_IMAGE_GAP),
            is_stacked: true,
            ..Panel::default()
        });
        panels.extend(line.iter().map(|image| Panel {
            parent: row,
            height: Extent::Units(image.size.unwrap_or(HUD_IMAGE_SIZE)),
            ..image.clone()
        }));
    }
    panels
}

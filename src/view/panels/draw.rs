//! The entities of the panels. They are made anew when a panel comes or goes, and otherwise changed in place.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::ui::UiGlobalTransform;
use teacup_sim::panel::Panel;
use teacup_sim::simulation::Playthrough;

use super::focus::Focus;
use super::look::{Look, justified, looks};
use crate::view::fonts::{self, ModFonts};
use crate::view::hud::HudLayout;
use crate::view::mode::Mode;
use crate::view::scene::Textures;
use crate::view::style::{self, Layer};

const RING_WIDTH: f32 = 3.0;

/// Where the panels were laid out in the last frame, in the window's own pixels.
#[derive(SystemParam)]
pub(in crate::view) struct PanelPlaces<'w, 's> {
    on_screen: Res<'w, OnScreen>,
    nodes: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform)>,
}

impl PanelPlaces<'_, '_> {
    /// From the back to the front.
    pub fn all(&self) -> impl Iterator<Item = (&Panel, Rect)> {
        let place = |entities: &PanelEntities| {
            let (node, transform) = self.nodes.get(entities.panel).ok()?;
            Some(Rect::from_center_size(transform.translation, node.size))
        };
        let places = self
            .on_screen
            .entities
            .iter()
            .map(move |entities| place(entities).unwrap_or(Rect::EMPTY));
        self.on_screen.panels.iter().zip(places)
    }
}

#[derive(Resource, Default)]
pub(super) struct OnScreen {
    panels: Vec<Panel>,
    /// These two are in the order of the panels.
    entities: Vec<PanelEntities>,
    looks: Vec<Look>,
    /// The tops of the trees of entities.
    roots: Vec<Entity>,
}

struct PanelEntities {
    panel: Entity,
    image: Option<Entity>,
    text: Option<Entity>,
}

pub(super) fn draw(
    mut commands: Commands,
    mut on_screen: ResMut<OnScreen>,
    playthrough: NonSend<Playthrough>,
    focus: Res<Focus>,
    layout: Res<HudLayout>,
    (textures, mod_fonts): (Res<Textures>, Res<ModFonts>),
    mode: Res<State<Mode>>,
) {
    // A title screen or a fade would hide what is being edited.
    let panels = match **mode {
        Mode::Editor => Vec::new(),
        _ => playthrough.scripts().panels(),
    };
    let has_new_files = textures.is_changed() || mod_fonts.is_changed();
    if has_new_files
        || !panels
            .iter()
            .map(frame_of)
            .eq(on_screen.panels.iter().map(frame_of))
    {
        on_screen.spawn(&panels, &layout, &mut commands);
    }
    let looks = looks(&panels, focus.shown());
    for (index, look) in looks.iter().enumerate() {
        if on_screen.looks.get(index) != Some(look) {
            let before = on_screen.looks.get(index);
            on_screen.entities[index].dress(before, look, &textures, &mod_fonts, &mut commands);
        }
    }
    on_screen.panels = panels;
    on_screen.looks = looks;
}

/// All that decides a panel's entities and their places in the tree.
fn frame_of(panel: &Panel) -> impl PartialEq {
    let parts = [panel.text.is_some(), panel.image.is_some()];
    (&panel.id, panel.parent, panel.anchor, parts)
}

impl OnScreen {
    fn spawn(&mut self, panels: &[Panel], layout: &HudLayout, commands: &mut Commands) {
        for root in self.roots.drain(..) {
            commands.entity(root).despawn();
        }
        self.entities.clear();
        self.looks.clear();
        let screen = commands.spawn((whole_view(), Layer::Panels.index())).id();
        self.roots.push(screen);
        let mut stacked = Vec::new();
        for panel in panels {
            let entity = commands.spawn(Node::default()).id();
            if let Some(parent) = panel.parent {
                commands
                    .entity(self.entities[parent].panel)
                    .add_child(entity);
            } else if panel.is_stacked {
                stacked.push((entity, panel.anchor));
            } else {
                // Each has the whole view to itself, so none pushes another.
                let justify_content = justified(panel.anchor.down());
                let own_view = Node {
                    justify_content,
                    ..whole_view()
                };
                commands
                    .spawn((own_view, ChildOf(screen)))
                    .add_child(entity);
            }
            let mut part = || commands.spawn((Node::default(), ChildOf(entity))).id();
            self.entities.push(PanelEntities {
                panel: entity,
                image: panel.image.is_some().then(&mut part),
                text: panel.text.is_some().then(&mut part),
            });
        }
        // Each goes in first in its column, ahead of the messages there, so the last is put in first.
        for (entity, anchor) in stacked.into_iter().rev() {
            commands.entity(layout.at(anchor)).insert_child(0, entity);
            self.roots.push(entity);
        }
    }
}

fn whole_view() -> Node {
    Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        ..style::pinned()
    }
}

impl PanelEntities {
    fn dress(
        &self,
        before: Option<&Look>,
        look: &Look,
        textures: &Textures,
        mod_fonts: &ModFonts,
        commands: &mut Commands,
    ) {
        let ring = Outline::new(px(RING_WIDTH), px(0), look.ring);
        let own = (look.node.clone(), BackgroundColor(look.background), ring);
        commands.entity(self.panel).insert(own);
        if let Some((entity, image)) = self.image.zip(look.image.as_ref()) {
            let drawn = textures
                .get(&image.file)
                .map(ImageNode::new)
                .unwrap_or_default();
            let drawn = drawn
                .with_mode(NodeImageMode::Stretch)
                .with_color(image.color);
            commands.entity(entity).insert((image.node.clone(), drawn));
        }
        // Shaping text is slow, so it is left alone unless it has changed.
        let has_new_text = before.is_none_or(|before| before.text != look.text);
        if let Some((entity, text)) = self.text.zip(look.text.as_ref()).filter(|_| has_new_text) {
            let (mut font, color) = fonts::words(text.size, text.color);
            if let Some(source) = text.font.as_ref().and_then(|file| mod_fonts.get(file)) {
                font.font = source;
            }
            let darkness = if text.has_shadow { 0.55 } else { 0.0 };
            let shadow = TextShadow {
                offset: Vec2::splat((text.size / 20.0).ceil()),
                color: Color::BLACK.with_alpha(darkness * text.color.alpha()),
            };
            let layout = TextLayout::new(text.justify, LineBreak::WordOrCharacter);
            let words = Text(style::drawable(&text.words));
            commands
                .entity(entity)
                .insert((words, font, color, layout, shadow));
        }
    }
}

//! The `label` of things: cards on the screen, over the nearest that are in sight.

use bevy::math::DVec3;
use bevy::prelude::*;

use super::fonts;
use super::frame::FrameSet;
use super::mode::Mode;
use super::scene::{FrameTime, InSight};
use super::style::{self, FADED, INK, Layer, PAPER, card, first_lines};
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::solid::RAY;
use teacup_world::level::{Id, Level, Shape, Thing};

const MOST_SHOWN: usize = 12;
/// Each label on the screen costs a cast, so only this many are tried.
const MOST_TRIED: usize = 8 * MOST_SHOWN;
const MOST_LINES: usize = 6;
/// Metres from the eye, beyond which there is no label.
const FARTHEST: f64 = 45.0;
/// From here on only the first line is shown.
const DETAILED: f64 = 32.0;
/// Metres between a thing's top and its label.
const CLEARANCE: f64 = 0.3;
/// Pixels: the widest card, a usual card's height, its padding at both sides, and a usual letter's width.
const WIDTH: f32 = 420.0;
const USUAL_HEIGHT: f32 = 48.0;
const PADDING: f32 = 28.0;
const LETTER_WIDTH: f32 = 8.4;
/// A label has its full size up to this many metres away, and would shrink to nothing over this many more.
const FULL_SIZE_UNTIL: f64 = 16.5;
const SHRINKING_DISTANCE: f64 = 110.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

/// A fixed box whose bottom middle is put on the spot, with its two texts.
#[derive(Component)]
struct Sign {
    title: Entity,
    details: Entity,
}

/// A label that is on the screen.
struct Label<'a> {
    id: Id,
    text: &'a str,
    spot: DVec3,
    pixel: Vec2,
    /// How far away it seems, which sets its size.
    distance: f64,
}

fn spawn(mut commands: Commands) {
    for _ in 0..MOST_SHOWN {
        let centred = TextLayout::new(Justify::Center, LineBreak::WordOrCharacter);
        let title = commands
            .spawn((Text::default(), fonts::words(16.0, INK), centred))
            .id();
        let details = commands
            .spawn((Text::default(), fonts::words(12.0, FADED), centred))
            .id();
        let paper = card(
            PAPER,
            Node {
                align_items: AlignItems::Center,
                ..style::column(0.0)
            },
        );
        let paper = commands.spawn(paper).add_children(&[title, details]).id();
        let frame = Node {
            width: px(WIDTH),
            justify_content: JustifyContent::Center,
            display: Display::None,
            ..style::pinned()
        };
        commands
            .spawn((Sign { title, details }, frame, Layer::Labels.index()))
            .add_child(paper);
    }
}

/// Above the thing as the camera sees it, whichever way is up.
fn spot(Game { level, crowd, .. }: &Game, id: Id, moment: &FrameTime) -> DVec3 {
    let thing = level.thing(id);
    let pose = level.pose_at(id, moment.share);
    if let Some(character) = crowd.get(id) {
        return pose.position + character.up() * (character.height() + CLEARANCE);
    }
    if !thing.has_surface() {
        return pose.position + moment.up * CLEARANCE;
    }
    let half = thing.size.as_dvec3() * pose.scale / 2.0;
    let reach = half * (pose.rotation.inverse() * moment.up).abs();
    let height = if thing.shape == Shape::Sphere {
        reach.length()
    } else {
        reach.element_sum()
    };
    let bounds = level.bounds_at(id, &pose);
    bounds.min.midpoint(bounds.max) + moment.up * (height + CLEARANCE)
}

/// The labels that are on the screen, the nearest first.
fn on_screen<'a>(
    game: &'a Game,
    ids: impl Iterator<Item = Id>,
    moment: &FrameTime,
    camera: &Camera,
    view: &GlobalTransform,
) -> Vec<Label<'a>> {
    // With no perspective all things seem equally far, and those near the middle of the view come first.
    let height = game.camera.settings.orthographic;
    let centre = match height {
        Some(_) => game.view().target,
        None => view.translation().as_dvec3(),
    };
    let label = |id: Id| {
        let text = game.level.thing(id).label.as_deref()?;
        let spot = spot(game, id, moment);
        let distance = height.map_or(spot.distance(centre), |height| height.min(DETAILED));
        let pixel = camera.world_to_viewport(view, spot.as_vec3()).ok()?;
        let is_shown = distance < FARTHEST && camera.logical_viewport_rect()?.contains(pixel);
        is_shown.then_some(Label {
            id,
            text,
            spot,
            pixel,
            distance,
        })
    };
    let is_present =
        |&id: &Id| game.level.is_enabled(id) && game.level.pose_at(id, 1.0).has_volume();
    let mut labels: Vec<_> = ids.filter(is_present).filter_map(label).collect();
    labels.sort_by_key(|label| (label.spot.distance(centre).to_bits(), label.id));
    labels.truncate(MOST_TRIED);
    labels
}

impl Label<'_> {
    /// About the room that the card takes, which is known exactly only after layout.
    fn room(&self, scale: f32) -> Rect {
        let widest = self
            .text
            .lines()
            .take(MOST_LINES)
            .map(|line| line.chars().count())
            .max();
        let half_width = (PADDING + LETTER_WIDTH * widest.unwrap_or(0) as f32).min(WIDTH) / 2.0;
        let foot = self.pixel / scale;
        Rect::new(
            foot.x - half_width,
            foot.y - USUAL_HEIGHT,
            foot.x + half_width,
            foot.y,
        )
    }

    fn is_hidden(&self, level: &Level, camera: &Camera, view: &GlobalTransform) -> bool {
        let Ok(ray) = camera.viewport_to_world(view, self.pixel) else {
            return true;
        };
        let is_opaque = |thing: &Thing| thing.solid && thing.visible && thing.color.alpha >= 1.0;
        let hit = level.cast(ray.origin.as_dvec3(), self.spot, RAY, false, is_opaque);
        hit.is_some_and(|hit| hit.id != self.id)
    }
}

fn draw(
    playthrough: NonSend<Playthrough>,
    (drawn, moment): (Res<InSight>, Res<FrameTime>),
    scale: Res<UiScale>,
    mode: Res<State<Mode>>,
    camera: Single<(&Camera, &Transform)>,
    mut signs: Query<(&Sign, &mut Node, &mut UiTransform)>,
    mut texts: Query<(&mut Text, &mut Node), Without<Sign>>,
) {
    let game = playthrough.game();
    let (camera, &view) = *camera;
    let view = GlobalTransform::from(view);
    let ids = drawn
        .labelled
        .iter()
        .copied()
        .filter(|_| *mode != Mode::Menu);
    let mut shown: Vec<Label> = Vec::new();
    for label in on_screen(game, ids, &moment, camera, &view) {
        let room = label.room(scale.0);
        let is_covered = shown
            .iter()
            .any(|nearer| !nearer.room(scale.0).intersect(room).is_empty());
        if shown.len() < MOST_SHOWN && !is_covered && !label.is_hidden(&game.level, camera, &view) {
            shown.push(label);
        }
    }

    let mut shown = shown.into_iter();
    for (sign, mut node, mut transform) in &mut signs {
        let label = shown.next();
        style::show(&mut node, label.is_some());
        let Some(label) = label else { continue };
        node.left = px(label.pixel.x / scale.0 - WIDTH / 2.0);
        node.top = px(label.pixel.y / scale.0);
        let size = (1.0 - (label.distance - FULL_SIZE_UNTIL) / SHRINKING_DISTANCE).min(1.0) as f32;
        transform.translation = Val2::percent(0.0, -50.0 - 50.0 * size);
        transform.scale = Vec2::splat(size);
        let (title, details) = label.text.split_once('\n').unwrap_or((label.text, ""));
        let details = if label.distance < DETAILED {
            details
        } else {
            ""
        };
        for (entity, words) in [(sign.title, title), (sign.details, details)] {
            if let Ok((mut text, mut node)) = texts.get_mut(entity) {
                style::write(&mut text, &first_lines(words, MOST_LINES));
                style::show(&mut node, !words.is_empty());
            }
        }
    }
}

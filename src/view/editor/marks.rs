//! What the editor draws in the level: handles, outlines, markers and the grid.

use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::chosen::{self, subject_of};
use super::handles::{Grip, Subject};
use super::orders::GRIDS;
use super::picking;
use super::report::OTHERS;
use super::session::Session;
use crate::view::frame::FrameSet;
use crate::view::inspector::edges::edges;
use crate::view::mode::Mode;
use crate::view::style::INK;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::{Id, Shape};

const AXES: [Color; 3] = [
    Color::srgb(0.96, 0.2, 0.3),
    Color::srgb(0.3, 0.75, 0.1),
    Color::srgb(0.15, 0.48, 0.98),
];
const HELD: Color = Color::srgb(1.0, 0.8, 0.1);
const SELECTED: Color = Color::srgb(1.0, 0.52, 0.1);
const PATH: Color = Color::srgb(0.6, 0.25, 0.9);
const MOST_OTHERS: usize = 50;
/// The grid reaches this many of its lines to each side.
const GRID_LINES: i32 = 12;
/// In pixels.
const MARKER_SIZE: f64 = 6.0;

pub(super) fn plugin(app: &mut App) {
    let config = |depth_bias| GizmoConfig {
        line: GizmoLineConfig {
            joints: GizmoLineJoint::Round(4),
            ..default()
        },
        depth_bias,
        ..default()
    };
    let draw = (size_lines, draw_handles, draw_outlines, draw_guides);
    app.insert_gizmo_config(Handles, config(-1.0))
        .insert_gizmo_config(Outlines, config(-0.004))
        .insert_gizmo_config(Guides, config(-0.002))
        .add_systems(
            Update,
            draw.in_set(FrameSet::Draw).run_if(in_state(Mode::Editor)),
        );
}

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Handles;

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Outlines;

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Guides;

/// A line's width is in the screen's own pixels, of which a phone has three to each logical one.
fn size_lines(mut store: ResMut<GizmoConfigStore>, window: Single<&Window, With<PrimaryWindow>>) {
    let pixel = window.scale_factor() * (window.size().min_element() / 720.0).max(0.7);
    store.config_mut::<Handles>().0.line.width = 4.0 * pixel;
    store.config_mut::<Outlines>().0.line.width = 3.0 * pixel;
    store.config_mut::<Guides>().0.line.width = 1.5 * pixel;
}

fn narrow(line: impl IntoIterator<Item = DVec3>) -> impl Iterator<Item = Vec3> {
    line.into_iter().map(|point| point.as_vec3())
}

fn draw_handles(
    mut gizmos: Gizmos<Handles>,
    session: NonSend<Session>,
    playthrough: NonSend<Playthrough>,
) {
    let game = playthrough.game();
    let dragged = session.drag().map(|(drag, _)| drag.grip);
    let may_hover = session.press.is_none() && !session.is_touch;
    let held = dragged.or_else(|| session.grip_at(session.pointer, game).filter(|_| may_hover));
    for handle in session.handles(game) {
        let color = match handle.grip {
            grip if Some(grip) == held => HELD,
            Grip::Point(_) | Grip::Body => PATH,
            _ if dragged.is_some() => continue,
            Grip::Arrow(axis) | Grip::Square(axis) | Grip::Ring(axis) | Grip::Face(axis, _) => {
                AXES[axis]
            }
        };
        gizmos.linestrip(narrow(handle.line), color);
    }
}

fn box_lines(subject: &Subject) -> Vec<Vec<DVec3>> {
    let Subject {
        position, extent, ..
    } = *subject;
    let place = |corner: Vec3| {
        position + subject.rotation() * (extent.middle() + corner.as_dvec3() * extent.size())
    };
    let strips = edges(&Shape::Box).into_iter();
    strips
        .map(|strip| strip.into_iter().map(place).collect())
        .collect()
}

/// A mesh's own edges would hide it, so it has a box.
fn outline(game: &Game, id: Id) -> Vec<Vec<DVec3>> {
    let thing = game.level.get(id);
    let Some(thing) =
        thing.filter(|thing| thing.has_surface() && !matches!(thing.shape, Shape::Mesh(_)))
    else {
        return box_lines(&subject_of(game, id));
    };
    let pose = game.level.pose_at(id, 1.0);
    let place = |point: Vec3| pose.to_world((point * thing.size).as_dvec3());
    let strips = edges(&thing.shape).into_iter();
    strips
        .map(|strip| strip.into_iter().map(place).collect())
        .collect()
}

fn draw_outlines(
    mut gizmos: Gizmos<Outlines>,
    session: NonSend<Session>,
    playthrough: NonSend<Playthrough>,
) {
    let (game, work) = (playthrough.game(), &session.work);
    let others = work
        .report
        .others
        .iter()
        .filter(|other| other.level.is_none() && playthrough.has_draft());
    let others = others
        .take(MOST_OTHERS)
        .filter_map(|other| Some((chosen::find(game, &other.name)?, OTHERS)));
    let selected = work
        .chosen
        .as_ref()
        .and_then(|chosen| Some((chosen.id(game)?, SELECTED)));
    for (id, color) in others.chain(selected) {
        for line in outline(game, id) {
            gizmos.linestrip(narrow(line), color);
        }
    }
    gizmos.linestrip(narrow(session.points(game)), PATH);
    if session.placing.is_some() && !session.is_touch {
        let [point, normal] = session.plane_at_pointer(game);
        let flat = DQuat::from_rotation_arc(DVec3::Z, normal).as_quat();
        gizmos.circle(Isometry3d::new(point.as_vec3(), flat), 0.5, SELECTED);
    }
}

fn draw_guides(
    mut gizmos: Gizmos<Guides>,
    session: NonSend<Session>,
    playthrough: NonSend<Playthrough>,
) {
    let (game, camera) = (playthrough.game(), &session.camera);
    for (_, position) in picking::markers(&game.level, camera) {
        let size = MARKER_SIZE * camera.pixel_at(position);
        gizmos.cross(position.as_vec3(), size as f32, INK);
    }
    let Some(subject) = session.subject(game) else {
        return;
    };
    // This shows where a prop or a body starts, and where a drag that is refused would go.
    for line in box_lines(&subject) {
        gizmos.linestrip(narrow(line), SELECTED.with_alpha(0.4));
    }
    let Some((drag, motion)) = session.drag() else {
        return;
    };
    gizmos.linestrip(narrow([drag.subject.position, subject.position]), INK);
    let slides = motion.shift.y == 0.0 && !matches!(drag.grip, Grip::Ring(_) | Grip::Face(..));
    if let Some(step) = GRIDS[session.grid].filter(|_| slides) {
        draw_grid(&mut gizmos, &subject, step);
    }
}

/// It is level with the subject's top, and fades toward its edges.
fn draw_grid(gizmos: &mut Gizmos<Guides>, subject: &Subject, step: f64) {
    let [x, up, z] = DVec3::AXES.map(|axis| subject.axes * axis);
    let centre = subject.position + up * subject.reach(up);
    for line in -GRID_LINES..=GRID_LINES {
        let nearness = 1.0 - line.abs() as f32 / GRID_LINES as f32;
        for (across, along) in [(x, z), (z, x)] {
            let middle = centre + across * step * f64::from(line);
            let half = along * step * f64::from(GRID_LINES);
            let stops = [
                (middle - half, 0.0),
                (middle, 0.35 * nearness),
                (middle + half, 0.0),
            ];
            gizmos.linestrip_gradient(
                stops.map(|(point, alpha)| (point.as_vec3(), INK.with_alpha(alpha))),
            );
        }
    }
}

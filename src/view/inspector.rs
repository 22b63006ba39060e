//! The inspector: what the character feels, where platforms are going, and what a thing is.

use bevy::color::palettes::css::{
    CRIMSON, DARK_ORANGE, DARK_VIOLET, FOREST_GREEN, MIDNIGHT_BLUE, ROYAL_BLUE,
};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::Frame;
use super::devices::Pointer;
use super::scene::Moment;
use super::style::{self, CHALK, Fonts, SLATE, card, first_lines, pinned};
use crate::game::Game;
use crate::level::bounds::Bounds;
use crate::level::solid::RAY;
use crate::level::{Id, Kind, Shape};
use crate::simulation::Playthrough;

const RANGE: f64 = 25.0;
const MOST_OUTLINES: usize = 200;
const MOST_PATHS: usize = 32;
/// Four seconds, a point every third tick.
const PATH_STRIDE: u64 = 3;
const PATH_POINTS: usize = 80;
const MOST_TRIANGLES: usize = 3000;

pub(super) fn plugin(app: &mut App) {
    let is_open = |inspector: Res<Inspector>| inspector.is_open;
    app.init_resource::<Inspector>()
        .insert_gizmo_config(
            Through,
            GizmoConfig {
                depth_bias: -1.0,
                ..default()
            },
        )
        .insert_gizmo_config(
            Outline,
            GizmoConfig {
                depth_bias: -0.002,
                ..default()
            },
        )
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                ((pick, ask).chain(), draw_things, draw_player).run_if(is_open),
                write,
            )
                .in_set(Frame::Draw),
        );
}

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Through;
#[derive(Default, Reflect, GizmoConfigGroup)]
struct Outline;

#[derive(Resource, Default)]
pub(super) struct Inspector {
    pub is_open: bool,
    picked: Option<Id>,
    paths: Vec<Vec<DVec3>>,
    text: String,
    frame_time: f64,
    /// When the paths are next worked out. That copies the world, so it is paced by its own cost.
    next_preview: f64,
}

#[derive(Component)]
struct Readout;

fn spawn(mut commands: Commands, fonts: Res<Fonts>) {
    let node = Node {
        display: Display::None,
        max_width: px(420),
        ..pinned([None, Some(12.0), Some(12.0), None])
    };
    commands.spawn((
        card(SLATE, node),
        GlobalZIndex(1),
        children![(Readout, Text::default(), fonts.code(14.0, CHALK))],
    ));
}

/// A locked pointer is in the middle of the screen.
fn pick(
    mut inspector: ResMut<Inspector>,
    playthrough: NonSend<Playthrough>,
    pointer: Res<Pointer>,
    camera: Single<(&Camera, &Transform)>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let Game { level, .. } = &*playthrough.game();
    let pixel = window
        .cursor_position()
        .filter(|_| !pointer.is_locked)
        .unwrap_or(window.size() / 2.0);
    let hit = camera
        .0
        .viewport_to_world(&(*camera.1).into(), pixel)
        .ok()
        .and_then(|ray| {
            level.cast(
                ray.origin.as_dvec3(),
                ray.get_point(500.0).as_dvec3(),
                RAY,
                false,
                |thing| thing.solid || thing.visible,
            )
        });
    inspector.picked = hit.map(|hit| hit.id);
}

fn ask(
    mut playthrough: NonSendMut<Playthrough>,
    time: Res<Time<Real>>,
    mut inspector: ResMut<Inspector>,
) {
    let game = playthrough.game();
    let Game { level, player, .. } = &*game;
    let now = time.elapsed_secs_f64();
    let delta = time.delta_secs_f64();
    let (picked, frame_time) = (
        inspector.picked,
        if inspector.frame_time == 0.0 {
            delta
        } else {
            inspector.frame_time.lerp(delta, 0.1)
        },
    );
    let mut lines = vec![
        format!(
            "frame {:.1} ms   time {:.2} s",
            frame_time * 1e3,
            level.time()
        ),
        format!("feet {:.2}", player.position()),
        format!("velocity {:.2}", player.velocity()),
        format!(
            "on {}\n",
            player
                .ground()
                .and_then(|id| level.get(id))
                .map_or("nothing", |ground| &ground.name)
        ),
    ];
    if now >= inspector.next_preview {
        let near = level.near(
            Bounds::around(player.position(), DVec3::splat(RANGE)),
            MOST_OUTLINES,
        );
        let mut platforms: Vec<_> = near
            .iter()
            .filter(|solid| solid.thing.kind == Kind::Platform)
            .collect();
        platforms.sort_by_key(|solid| solid.pose.position.distance(player.position()).to_bits());
        let ids: Vec<_> = platforms.iter().map(|solid| solid.id).collect();
        drop(game);
        let started = std::time::Instant::now();
        let mut paths = playthrough.preview(&ids, PATH_STRIDE, PATH_POINTS);
        paths.retain(|path| path.iter().any(|point| point.distance(path[0]) > 0.05));
        paths.truncate(MOST_PATHS);

        (inspector.paths, inspector.next_preview) =
            (paths, now + started.elapsed().as_secs_f64() * 10.0);
    } else {
        drop(game);
    }
    let scripts = playthrough.scripts();
    let usage = scripts.usage().into_iter();
    lines.extend(usage.map(|used| {
        format!(
            "{:<14} {:>6.2} ms {:>6.1} MB",
            used.name,
            used.time.as_secs_f64() * 1e3,
            used.memory as f64 / 1048576.0
        )
    }));
    lines.extend(
        picked
            .and_then(|id| scripts.describe(id))
            .map(|words| format!("\n{words}")),
    );

    (inspector.text, inspector.frame_time) = (lines.join("\n"), frame_time);
}

fn write(
    inspector: Res<Inspector>,
    readout: Single<(&mut Text, &ChildOf), With<Readout>>,
    mut cards: Query<&mut Node>,
) {
    let (mut text, parent) = readout.into_inner();
    style::write(&mut text, &first_lines(&inspector.text, 36));
    cards
        .get_mut(parent.parent())
        .into_iter()
        .for_each(|mut card| style::show(&mut card, inspector.is_open));
}

/// A shape's edges, in its own space.
fn edges(shape: &Shape) -> Vec<Vec<Vec3>> {
    let ring = |point: &dyn Fn(f32, f32) -> Vec3| {
        (0..=32)
            .map(|step| (step as f32 / 32.0 * std::f32::consts::TAU).sin_cos())
            .map(|(a, b)| point(a / 2.0, b / 2.0))
            .collect()
    };
    let prism = |profile: &[(f32, f32)]| -> Vec<Vec<Vec3>> {
        let side = |x: f32| {
            profile
                .iter()
                .chain(&profile[..1])
                .map(|&(y, z)| Vec3::new(x, y, z))
                .collect()
        };
        profile
            .iter()
            .map(|&(y, z)| vec![Vec3::new(-0.5, y, z), Vec3::new(0.5, y, z)])
            .chain([side(-0.5), side(0.5)])
            .collect()
    };
    match shape {
        Shape::Box => prism(&[(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]),
        Shape::Wedge => prism(&[(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5)]),
        Shape::Cylinder => vec![
            ring(&|a, b| Vec3::new(a, 0.5, b)),
            ring(&|a, b| Vec3::new(a, -0.5, b)),
        ],
        Shape::Sphere => {
            vec![
                ring(&|a, b| Vec3::new(a, 0.0, b)),
                ring(&|a, b| Vec3::new(a, b, 0.0)),
                ring(&|a, b| Vec3::new(0.0, a, b)),
            ]
        }
        Shape::Mesh(mesh) => mesh
            .triangles
            .iter()
            .take(MOST_TRIANGLES)
            .map(|&[a, b, c]| {
                [a, b, c, a]
                    .map(|index| mesh.vertices[index as usize])
                    .into()
            })
            .collect(),
        Shape::None => Vec::new(),
    }
}

fn draw_things(
    mut gizmos: Gizmos<Outline>,
    playthrough: NonSend<Playthrough>,
    inspector: Res<Inspector>,
    moment: Res<Moment>,
) {
    let Game { level, .. } = &*playthrough.game();
    for solid in level.near(
        Bounds::around(moment.centre, DVec3::splat(RANGE)),
        MOST_OUTLINES,
    ) {
        let (pose, stretch) = (
            level.pose_at(solid.id, moment.share),
            solid.thing.shape.stretch(solid.thing.size),
        );
        let color = match (inspector.picked == Some(solid.id), solid.thing.solid) {
            (true, _) => CRIMSON,
            (_, true) => MIDNIGHT_BLUE.with_alpha(0.45),
            (_, false) => FOREST_GREEN.with_alpha(0.45),
        };
        for line in edges(&solid.thing.shape) {
            gizmos.linestrip(
                line.into_iter()
                    .map(|point| pose.to_world(point.as_dvec3() * stretch).as_vec3()),
                color,
            );
        }
    }
}

fn draw_player(
    mut gizmos: Gizmos<Through>,
    playthrough: NonSend<Playthrough>,
    inspector: Res<Inspector>,
    moment: Res<Moment>,
) {
    let Game {
        level,
        player,
        camera,
        ..
    } = &*playthrough.game();
    for path in &inspector.paths {
        gizmos.linestrip_gradient(path.iter().zip(0u8..).map(|(point, step)| {
            (
                point.as_vec3(),
                DARK_VIOLET.with_alpha(1.0 - f32::from(step) / 100.0),
            )
        }));
    }
    let (settings, centre, up) = (
        &player.settings,
        moment.centre.as_vec3(),
        moment.up.as_vec3(),
    );
    let (radius, spine) = (settings.radius as f32, settings.spine() as f32);
    let middle = centre + up * spine / 2.0;
    gizmos.primitive_3d(
        &Capsule3d::new(radius, spine),
        Isometry3d::new(middle, Quat::from_rotation_arc(Vec3::Y, up)),
        MIDNIGHT_BLUE.with_alpha(0.4),
    );
    gizmos.sphere(
        centre - up * player.probe_reach() as f32,
        radius * 0.975,
        FOREST_GREEN,
    );
    if let Some(anchor) = player.body.ground.filter(|anchor| level.is_live(anchor.id)) {
        let pose = level.pose_at(anchor.id, moment.share);
        let point = anchor.point(&pose).as_vec3();
        gizmos.cross(point, 0.25, CRIMSON);
        gizmos
            .arrow(
                point,
                point + anchor.normal(&pose).as_vec3() * 2.4,
                FOREST_GREEN,
            )
            .with_tip_length(0.2);
    }
    if player.velocity().length() > 0.01 {
        gizmos
            .arrow(
                middle,
                middle + player.velocity().as_vec3() * 0.4,
                DARK_ORANGE,
            )
            .with_tip_length(0.25);
    }
    // Seen from its own end the boom is a point, so it is drawn from a little below.
    let (target, eye) = (camera.rig.target.as_vec3(), camera.rig.eye.as_vec3());
    gizmos.sphere(target, 0.08, ROYAL_BLUE);
    gizmos.line(
        target,
        target.lerp(eye, 0.8) + camera.transform().down() * 0.25,
        ROYAL_BLUE,
    );
}

//! The body of the player and of characters: a round little figure with a teacup for a hat.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use super::gait::Gait;
use super::meshes::upright_sphere;
use super::surface::{Surface, tag};

/// Metres of ground for two steps.
const STRIDE: f64 = 2.3;
/// The radius of the capsule that the figure is modelled for.
pub(super) const USUAL_RADIUS: f32 = 0.4;
pub(super) const CORAL: Srgba = Srgba::rgb(0.95, 0.47, 0.40);
const CREAM: Srgba = Srgba::rgb(1.0, 0.95, 0.87);
const TEAL: Srgba = Srgba::rgb(0.33, 0.70, 0.72);
const INK: Srgba = Srgba::rgb(0.22, 0.18, 0.28);
const BLUSH: Srgba = Srgba::rgb(1.0, 0.68, 0.68);
const TEA: Srgba = Srgba::rgb(0.66, 0.42, 0.26);
/// Where a mesh has this colour, the body's own shows.
const OWN: Srgba = Srgba::NONE;
const SIDES: [f32; 2] = [-1.0, 1.0];

/// Each part that moves is one mesh, so that a crowd is cheap.
#[derive(Resource)]
pub(super) struct FigureMeshes {
    player_torso: Handle<Mesh>,
    /// Its hat is in its own colour too, to tell it from the player at a distance.
    character_torso: Handle<Mesh>,
    hand: Handle<Mesh>,
    foot: Handle<Mesh>,
}

impl FromWorld for FigureMeshes {
    fn from_world(world: &mut World) -> Self {
        Self {
            player_torso: world.add_asset(torso(TEAL, 32)),
            character_torso: world.add_asset(torso(OWN, 20)),
            hand: world.add_asset(part(upright_sphere(12), CREAM, [0.0; 3], [0.19; 3])),
            foot: world.add_asset(part(upright_sphere(12), INK, [0.0; 3], [0.22, 0.17, 0.32])),
        }
    }
}

fn part(mesh: impl Into<Mesh>, color: Srgba, at: [f32; 3], size: [f32; 3]) -> Mesh {
    let transform = Transform::from_translation(at.into()).with_scale(size.into());
    let mesh = mesh.into().transformed_by(transform);
    let colors = vec![LinearRgba::from(color).to_f32_array(); mesh.count_vertices()];
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
}

fn torso(trim: Srgba, sides: u32) -> Mesh {
    let ball = || upright_sphere(sides);
    let dot = || upright_sphere(sides / 2);
    let disc = || Cylinder::new(0.5, 1.0).mesh().resolution(sides);
    let cup = ConicalFrustum {
        radius_top: 0.5,
        radius_bottom: 0.33,
        height: 1.0,
    };
    let ring = Torus::new(0.3, 0.5).mesh();
    let ring = ring.major_resolution(12).minor_resolution(6).build();
    let handle = ring.rotated_by(Quat::from_rotation_x(FRAC_PI_2));
    let cup = cup.mesh().resolution(sides);
    let mut parts = vec![
        part(ball(), trim, [0.0, 0.88, 0.0], [0.58, 0.2, 0.56]),
        part(dot(), trim, [0.08, 0.74, 0.28], [0.15, 0.3, 0.08]),
        part(ball(), CREAM, [0.0, 1.21, 0.0], [0.8, 0.7, 0.74]),
        part(dot(), INK, [0.0, 1.11, -0.345], [0.1, 0.05, 0.04]),
        part(disc(), Srgba::WHITE, [0.0, 1.55, 0.0], [0.52, 0.035, 0.52]),
        part(cup, trim, [0.0, 1.675, 0.0], [0.38, 0.22, 0.38]),
        part(disc(), TEA, [0.0, 1.785, 0.0], [0.32, 0.01, 0.32]),
        part(handle, trim, [0.21, 1.68, 0.0], [0.16, 0.16, 0.2]),
    ];
    for side in SIDES {
        let eye = [0.14 * side, 1.24, -0.335];
        let glint = [0.14 * side - 0.012, 1.27, -0.355];
        let cheek = [0.245 * side, 1.13, -0.262];
        parts.push(part(dot(), INK, eye, [0.085, 0.13, 0.05]));
        parts.push(part(dot(), Srgba::WHITE, glint, [0.03, 0.035, 0.02]));
        parts.push(part(dot(), BLUSH, cheek, [0.12, 0.08, 0.07]));
    }
    let mut whole = part(ball(), OWN, [0.0, 0.56, 0.0], [0.66, 0.8, 0.6]);
    for part in parts {
        whole
            .merge(&part)
            .expect("all of Bevy's primitives have the same attributes");
    }
    whole
}

/// One figure in the world.
pub(super) struct Figure {
    pub root: Entity,
    /// The torso, the two hands and the two feet.
    parts: [Entity; 5],
    paint: Option<(Srgba, AssetId<Surface>)>,
}

impl Figure {
    pub fn spawn(commands: &mut Commands, meshes: &FigureMeshes, is_player: bool) -> Self {
        let root = commands.spawn((Transform::default(), Visibility::default()));
        let root = root.id();
        let mut add = |mesh: &Handle<Mesh>, parent: Entity| {
            commands.spawn((Mesh3d(mesh.clone()), ChildOf(parent))).id()
        };
        let torso = if is_player {
            add(&meshes.player_torso, root)
        } else {
            add(&meshes.character_torso, root)
        };
        let parts = [
            torso,
            add(&meshes.hand, torso),
            add(&meshes.hand, torso),
            add(&meshes.foot, root),
            add(&meshes.foot, root),
        ];
        Self {
            root,
            parts,
            paint: None,
        }
    }

    pub fn paint(
        &mut self,
        commands: &mut Commands,
        color: Srgba,
        material: MeshMaterial3d<Surface>,
    ) {
        let paint = Some((color, material.id()));
        if self.paint != paint {
            self.paint = paint;
            for part in self.parts {
                let bundle = (material.clone(), tag(color, Vec3::ONE));
                commands.entity(part).insert(bundle);
            }
        }
    }

    /// Each part with its transform in this stride.
    pub fn pose(&self, gait: &Gait) -> impl Iterator<Item = (Entity, Transform)> + use<> {
        let phase = (gait.distance / STRIDE).fract() as f32 * TAU;
        let swing = phase.sin() * gait.pace;
        let lift = phase.cos() * gait.pace;
        let airborne = gait.airborne;

        let breath = (gait.time * 2.2).sin() as f32 * 0.008;
        let lean = Quat::from_euler(EulerRot::YXZ, swing * 0.1, gait.pace * -0.12, swing * 0.04);
        let torso = Transform::from_xyz(0.0, lift.abs() * 0.05 + breath, 0.0).with_rotation(lean);
        let hands = SIDES.map(|side| {
            let raised = airborne * (0.4 + (gait.falling / 30.0).clamp(-0.1, 0.25));
            let out = side * (0.39 + airborne * 0.1);
            Transform::from_xyz(out, 0.56 + raised, side * swing * 0.24)
        });
        let feet = SIDES.map(|side| {
            let forward = side * (swing * 0.32 + airborne * 0.13);
            let up = (side * lift).max(0.0) * 0.17 + airborne * (0.08 + side * 0.05);
            Transform::from_xyz(side * 0.15, 0.085 + up, -0.03 - forward)
                .with_rotation(Quat::from_rotation_x(forward * 1.6))
        });
        let transforms = [torso, hands[0], hands[1], feet[0], feet[1]];
        self.parts.into_iter().zip(transforms)
    }
}

/// The figure squashes as it lands and stretches as it falls, and keeps its volume.
pub(super) fn squash_and_stretch(gait: &Gait) -> Vec3 {
    let stretch = 1.0 - gait.squash + gait.airborne * (gait.falling.abs() / 60.0).min(0.1);
    Vec3::splat(stretch.sqrt().recip()).with_y(stretch)
}

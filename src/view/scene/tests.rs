use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::ecs::system::RunSystemOnce;
use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;

use super::animation::Animator;
use super::blend::FrameTime;
use super::gait::Gait;
use super::lens::{ShadowRange, Viewpoint};
use super::library::{Models, Textures};
use super::meshes::{Detail, MeshCache};
use super::sight::{InSight, Sight};
use super::surface::{Palette, Surface};
use super::things::{Shown, ThingTools};
use super::{ropes, texture_loader};
use teacup_mods::media::Media;
use teacup_mods::model::Drawing;
use teacup_mods::model::testing::{Sample, package};
use teacup_world::level::looks::Lamp;
use teacup_world::level::{FileRef, Id, Level, LocalPose, Shape, Thing, TriangleMesh};

/// From the origin along -Z, a quarter turn wide, with no shadows.
fn viewpoint() -> Viewpoint {
    Viewpoint {
        fov: 90_f64.to_radians(),
        ..default()
    }
}

fn add(level: &mut Level, thing: Thing, position: Vec3) -> Id {
    let pose = LocalPose {
        position,
        ..default()
    };
    level.add(thing, pose, None)
}

fn cube() -> Thing {
    Thing::new(Shape::Box, Vec3::ONE)
}

fn in_view(level: &mut Level, viewpoint: &Viewpoint) -> InSight {
    level.settle();
    let sight = Sight::new(viewpoint, 1.0, &level.presentation);
    InSight::find(level, &sight, &FrameTime::default(), |_| 0.0)
}

/// Draws a level with no GPU.
struct Screen(App);

impl Screen {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
            .init_asset::<Mesh>()
            .init_asset::<Surface>()
            .init_resource::<Palette>()
            .init_resource::<MeshCache>()
            .init_resource::<Textures>()
            .init_resource::<Models>()
            .init_resource::<Shown>()
            .init_resource::<FrameTime>()
            .insert_resource(viewpoint());
        Self(app)
    }

    /// Gives the mesh and the material of all that is then shown.
    fn draw(&mut self, level: &mut Level) -> Vec<(AssetId<Mesh>, AssetId<Surface>)> {
        let things = in_view(level, &viewpoint()).things;
        let level = level.clone();
        let update = move |mut shown: ResMut<Shown>, mut stage: ThingTools| {
            shown.update(&level, &things, &mut stage);
        };
        let world = self.0.world_mut();
        world.run_system_once(update).unwrap();
        let mut all = world.query::<(&Mesh3d, &MeshMaterial3d<Surface>, Option<&Visibility>)>();
        all.iter(world)
            .filter(|(.., visibility)| *visibility != Some(&Visibility::Hidden))
            .map(|(mesh, material, _)| (mesh.id(), material.id()))
            .collect()
    }
}

#[test]
fn all_that_is_in_view_is_found_and_little_else() {
    let mut rng = fastrand::Rng::with_seed(20);
    let mut place = move || Vec3::from_array([(); 3].map(|()| rng.f32() * 600.0 - 300.0));
    let mut level = Level::default();
    level.presentation.fog = Some(200.0);
    let ids: Vec<_> = (0..5000)
        .map(|_| add(&mut level, cube(), place()))
        .collect();
    for round in 0..20 {
        for &id in ids.iter().skip(round).step_by(50) {
            level.teleport(id);
            level.pose_mut(id).unwrap().position = place();
        }
        let mut viewpoint = viewpoint();
        viewpoint.orientation = DQuat::from_scaled_axis(place().as_dvec3());
        viewpoint.height = (round % 2 == 0).then_some(160.0);
        let found = BTreeSet::from_iter(in_view(&mut level, &viewpoint).things);
        for &id in &ids {
            let local = viewpoint.orientation.inverse() * level.pose(id).unwrap().position;
            let half_width = viewpoint.height.map_or(-local.z, |height| height / 2.0);
            let beside = local.xy().abs().max_element() - half_width;
            let outside_by = beside.max(local.z).max(local.length() - 200.0);
            assert!(outside_by > 0.0 || found.contains(&id), "{local} is missed");
            assert!(
                outside_by < 20.0 || !found.contains(&id),
                "{local} is drawn"
            );
        }
        assert!(found.len() > 20);
    }
}

#[test]
fn what_is_out_of_view_is_found_if_its_shadow_model_or_lamplight_is_not() {
    let mut level = Level::default();
    let behind = Vec3::new(0.0, 0.0, 30.0);
    let mut lamp = Thing::new(Shape::None, Vec3::ONE);
    let far_reaching = Lamp {
        range: 40.0,
        ..default()
    };
    lamp.change_looks(|looks| looks.lamp = Some(far_reaching));
    let mut castle = cube();
    castle.change_looks(|looks| {
        let name: Arc<str> = "m/castle.glb".into();
        let written = name.clone();
        looks.model = Some(FileRef { name, written });
        looks.model_radius = 40.0;
    });
    let lamp = add(&mut level, lamp, behind);
    let castle = add(&mut level, castle, behind);
    let caster = add(&mut level, cube(), behind);
    let things = |drawn: InSight| BTreeSet::from_iter(drawn.things);
    let mut viewpoint = viewpoint();
    assert_eq!(in_view(&mut level, &viewpoint).lamps, [lamp]);
    assert_eq!(
        things(in_view(&mut level, &viewpoint)),
        [lamp, castle].into()
    );

    level.remove(lamp);
    level.pose_mut(castle).unwrap().position.z = 300.0;
    level.teleport(castle);
    level.presentation.sun.direction = Vec3::NEG_Z;
    viewpoint.shadows = ShadowRange {
        start: 0.0,
        sharp_until: 10.0,
        end: 50.0,
    };
    assert_eq!(things(in_view(&mut level, &viewpoint)), [caster].into());
}

#[test]
fn a_thing_is_shown_only_while_it_is_in_view_and_in_the_world() {
    let mut screen = Screen::new();
    let mut level = Level::default();
    let id = add(&mut level, cube(), Vec3::NEG_Z * 10.0);
    for (z, is_enabled, count) in [
        (-10.0, true, 1),
        (90.0, true, 0),
        (-10.0, true, 1),
        (-10.0, false, 0),
    ] {
        level.teleport(id);
        level.pose_mut(id).unwrap().position.z = z;
        level.get_mut(id).unwrap().enabled = is_enabled;
        assert_eq!(screen.draw(&mut level).len(), count, "at {z}");
    }
}

#[test]
fn meshes_past_the_limit_are_drawn_once_there_is_room() {
    let mesh = TriangleMesh::new(vec![Vec3::X, Vec3::Y, Vec3::Z], vec![[0, 1, 2]; 30_000]);
    let thing = Thing::new(Shape::Mesh(mesh.unwrap().into()), Vec3::ONE);
    let mut screen = Screen::new();
    let mut level = Level::default();
    let ids: Vec<_> = (0..1002)
        .map(|_| add(&mut level, thing.clone(), Vec3::NEG_Z * 10.0))
        .collect();
    for (removed, count) in ids.into_iter().zip([1000, 1000, 1000, 999]) {
        // What has gone makes its room at the end of a frame.
        screen.draw(&mut level);
        assert_eq!(screen.draw(&mut level).len(), count);
        level.remove(removed);
    }
}

/// Bevy draws all that share a mesh and a material in one call.
#[test]
fn ten_thousand_colours_and_sizes_make_a_few_batches() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut screen = Screen::new();
    let mut level = Level::default();
    let shapes = [Shape::Box, Shape::Cylinder, Shape::Sphere, Shape::Wedge];
    for shape in shapes.iter().cycle().take(10_000) {
        let mut thing = Thing::new(shape.clone(), Vec3::splat(0.5 + rng.f32() * 9.0));
        thing.color = Srgba::rgb(rng.f32(), rng.f32(), rng.f32());
        add(&mut level, thing, Vec3::NEG_Z * (50.0 + rng.f32() * 50.0));
    }
    let shown = screen.draw(&mut level);
    assert_eq!(shown.len(), 10_000);
    // The round shapes come in three levels of detail here.
    assert_eq!(BTreeSet::from_iter(shown).len(), 2 + 2 * 3);

    level.clear();
    assert!(screen.draw(&mut level).is_empty());
}

#[test]
fn a_planet_is_round_from_its_surface_and_a_distant_ball_is_cheap() {
    let sides =
        |radius: f64, gap: f64| Detail::needed(DVec3::X * (radius + gap), radius, &viewpoint()).0;
    for radius in [2.0, 20.0, 200.0] {
        let flat_by = radius * (1.0 - (std::f64::consts::PI / f64::from(sides(radius, 5.0))).cos());
        assert!(flat_by < 0.01, "{flat_by} at {radius}");
    }
    assert_eq!(sides(0.5, 200.0), 8);
}

#[test]
fn a_slack_rope_keeps_its_length_and_a_taut_one_is_straight() {
    for span in [0.0, 1.0, 2.0, 3.0, 3.9] {
        let points = ropes::curve(DVec3::ZERO, DVec3::X * span, 4.0, DVec3::NEG_Y);
        let length: f64 = points
            .windows(2)
            .map(|ends| ends[0].distance(ends[1]))
            .sum();
        assert!((length - 4.0).abs() < 0.2, "{length} over {span}");
        assert!(points.iter().all(|point| point.y <= 0.0));
    }
    let taut = ropes::curve(DVec3::ZERO, DVec3::X * 4.0, 4.0, DVec3::NEG_Y);
    assert_eq!(taut.len(), 2);
}

#[test]
fn the_smallest_mipmap_of_black_and_white_is_half_as_bright() {
    let shade = |x: u32, _| image::Rgba([(x % 2 * 255) as u8; 4]);
    let image = texture_loader::with_mipmaps(image::RgbaImage::from_fn(6, 3, shade), true);
    assert_eq!(image.texture_descriptor.mip_level_count, 3);
    let data = image.data.unwrap();
    assert_eq!(data.len(), (18 + 3 + 1) * 4);
    // Half of white's light is 188 in sRGB. Alpha is no colour, and is averaged as it is.
    assert_eq!(data[data.len() - 4..], [188, 188, 188, 128]);
}

/// A body with a model, whose clips are each a second long.
struct Actor {
    model: Arc<Drawing>,
    animator: Animator,
    gait: Gait,
}

impl Actor {
    fn new(clips: &[&str]) -> Self {
        let add = |sample: Sample, name: &&str| sample.with_clip(name, 1.0);
        let glb = clips.iter().fold(Sample::square(), add).glb();
        let loaded = Media::default().load::<Drawing>(&package(&[("a.glb", &glb)]), "a.glb");
        let (_, model) = loaded.unwrap();
        Self {
            animator: Animator::default(),
            model,
            gait: Gait::default(),
        }
    }

    /// Plays a frame of this length at this speed. Gives each clip's name, weight and time.
    fn play(&mut self, seconds: f64, speed: f32, chosen: Option<&str>) -> Vec<(&str, f32, f32)> {
        let gait = &mut self.gait;
        gait.time += seconds;
        gait.speed = speed;
        gait.distance += f64::from(speed) * seconds;
        (self.animator).advance(&self.model, chosen, Some(gait), gait.time);
        let name = |clip: usize| self.model.clips.get(clip).map_or("rest", |clip| &clip.name);
        let round = |number: f32| (number * 1000.0).round() / 1000.0;
        let mix = self.animator.mix.iter();
        mix.map(|part| (name(part.clip), round(part.weight), round(part.seconds)))
            .collect()
    }
}

#[test]
fn clips_blend_keep_pace_with_the_ground_and_follow_pause_and_rewind() {
    let mut actor = Actor::new(&["Idle", "WALK", "run", "jump", "fall", "wave"]);
    assert_eq!(actor.play(0.25, 0.0, None), [("Idle", 1.0, 0.25)]);
    let halfway = [("Idle", 0.5, 0.25), ("WALK", 0.5, 0.075)];
    assert_eq!(actor.play(0.075, 1.8, None), halfway);
    assert_eq!(actor.play(0.0, 1.8, None), halfway, "a pause holds it");
    assert_eq!(actor.play(0.2, 1.8, None), [("WALK", 1.0, 0.275)]);
    assert_eq!(actor.play(0.2, 0.9, None), [("WALK", 1.0, 0.375)]);
    assert_eq!(actor.play(-0.2, 0.9, None), [("WALK", 1.0, 0.275)]);
    assert_eq!(actor.play(0.2, 11.0, None), [("run", 1.0, 0.675)]);

    actor.gait.flight = Some(0.2);
    actor.gait.falling = -3.0;
    assert_eq!(actor.play(0.2, 0.0, None), [("jump", 1.0, 0.2)]);
    actor.gait.falling = 3.0;
    assert_eq!(actor.play(0.2, 0.0, None), [("fall", 1.0, 0.2)]);
    assert_eq!(actor.play(0.0, 0.0, Some("wave")), [("wave", 1.0, 0.0)]);
    assert_eq!(actor.play(1.5, 0.0, Some("wave")), [("wave", 1.0, 0.5)]);
}

#[test]
fn a_model_makes_do_with_the_clips_that_it_has() {
    let mut actor = Actor::new(&["walk", "jump"]);
    assert_eq!(actor.play(1.0, 0.0, None), [("rest", 1.0, 0.0)]);
    assert_eq!(actor.play(0.5, 6.0, None), [("walk", 1.0, 0.75)]);
    actor.gait.flight = Some(3.0);
    actor.gait.falling = 20.0;
    assert_eq!(actor.play(0.5, 0.0, None), [("jump", 1.0, 1.0)]);
}

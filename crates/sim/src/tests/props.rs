//! Props are carried, pushed and left at rest as surely as the player is.

mod jumps;
mod pairs;

use glam::{DQuat, Vec3};

use super::seeds::{for_seeds, require};
use super::*;

/// The player stands far from everything, on nothing.
pub(super) const AWAY: &str = "player.spawn = vec3(900, 0, 900) world.kill_height = false ";
pub(super) const GRID: &str = "local function grid(size, step, height)
    local vertices, triangles, n = {}, {}, size / step
    for z = 0, n do for x = 0, n do
      local at = vec3(x * step - size / 2, 0, z * step - size / 2)
      table.insert(vertices, at + vec3(0, height and height(at) or 0, 0))
    end end
    for z = 0, n - 1 do for x = 1, n do
      local i = z * (n + 1) + x
      for _, corner in { i, i + 1, i + n + 1, i + 1, i + n + 2, i + n + 1 } do table.insert(triangles, corner) end
    end end
    return { vertices = vertices, triangles = triangles }
  end ";
pub(super) const CUBE: &str = "local cube = { vertices = {}, triangles = { 1,2,4, 1,4,3, 5,8,6, 5,7,8, 1,6,2, 1,5,6, 3,4,8, 3,8,7, 1,3,7, 1,7,5, 2,8,4, 2,6,8 } }
  for i = 0, 7 do table.insert(cube.vertices, vec3(i % 2, i // 2 % 2, i // 4) - vector.one / 2) end ";

impl Game {
    /// Where one thing is in another's space.
    pub(super) fn spot(&self, name: &str, on: &str) -> DVec3 {
        self.pose(on).to_local(self.at(name))
    }

    pub(super) fn velocity(&self, name: &str) -> DVec3 {
        let id = self.find(name).unwrap();
        self.level().thing(id).motion.velocity.as_dvec3()
    }

    pub(super) fn prop_poses(&self) -> Vec<teacup_world::level::LocalPose> {
        self.level()
            .props()
            .map(|id| *self.level().local(id))
            .collect()
    }

    pub(super) fn tilt(&self, name: &str) -> f64 {
        (self.pose(name).rotation * DVec3::Y)
            .angle_between(DVec3::Y)
            .to_degrees()
    }

    pub(super) fn warnings(&self) -> Vec<&str> {
        let text = |entry: &Entry| match entry {
            Entry::Warning { text } => Some(*text),
            _ => None,
        };
        self.log.iter().filter_map(text).collect()
    }
}

#[test]
fn a_crate_keeps_its_spot_on_any_turning_deck_anywhere() {
    for_seeds(12, |dice| {
        let far = dice.pick(&[
            "vector.zero",
            "vec3(10000, 0, 10000)",
            "vec3(-3000, 500, 40)",
        ]);
        let deck = dice.pick(&[
            "size = vec3(24, 1, 24), position = far - vec3(0, 0.5, 0)",
            "shape = 'cylinder', size = vec3(24, 1, 24), position = far - vec3(0, 0.5, 0)",
            "shape = 'wedge', size = vec3(24, 0.1, 24), position = far - vec3(0, 0.03, 0)",
            "position = far, shape = { vertices = { vec3(1, 0, -4), vec3(12, 0, -4), vec3(12, 0, 4), vec3(1, 0, 4), vec3(6, -1, 0) },
               triangles = { 1, 3, 2, 1, 4, 3, 1, 2, 5, 2, 3, 5, 3, 4, 5, 4, 1, 5 } }",
        ]);
        let rate = dice.between(-35.0, 35.0);
        let radius = dice.between(3.0, 8.0);
        let mut game = Game::new(format!(
            "{AWAY} local far = {far}
             platform('deck', {{ {deck}, rotation = function(t) return vec3(0, {rate} * t, 0) end }})
             prop('crate', {{ position = far + vec3({radius}, 0.53, 0) }})
             prop({{ position = vec3(0, 50, 40), velocity = vec3(0, 90, 0) }})"
        ));
        let spot = game.run(150).spot("crate", "deck");
        let drift = game.run(600).spot("crate", "deck").distance(spot);
        require(drift < 0.02, || {
            format!("{drift} m at {rate} degrees a second on {deck}, {far}")
        })
    });
}

#[test]
fn a_slow_belt_moves_a_crate_far_from_the_origin() {
    let mut game = Game::new(format!(
        "{AWAY} platform({{ size = vec3(9, 1, 9), position = vec3(10000, -0.5, 0), conveyor = vec3(0.02, 0, 0) }})
         prop('crate', {{ position = vec3(10000, 0.5, 0) }})"
    ));
    assert_near(game.run(600).at("crate"), [10000.2, 0.5, 0.0], 0.005);
}

#[test]
fn a_stack_stays_on_top_of_a_platform_that_grows_or_shrinks() {
    for_seeds(16, |dice| {
        let shape = dice.pick(&["'box'", "'cylinder'", "cube"]);
        let rate = dice.pick(&[0.01, 0.5, 4.0, 30.0, -0.3]);
        let growth = dice.pick(&[
            "scale = function(t) return vec3(1, 1 + grown(t) / 2, 1) end",
            "update = function(self) self.size = vec3(6, 4 + 2 * grown(world.time), 6) end",
        ]);
        let mut game = Game::new(format!(
            "{AWAY}{CUBE} local function grown(t) return {rate} * math.clamp(t - 2, 0, 3) end
             platform('deck', {{ shape = {shape}, size = vec3(6, 4, 6), {growth} }})
             prop('low', {{ position = vec3({}, 2.5, 0.3) }}) prop('high', {{ position = vec3({0}, 3.5, 0.3) }})",
            dice.between(-1.5, 1.5)
        ));
        let mut worst: f64 = 0.0;
        game.run(100).each(260, |game| {
            let top = 2.0 + rate * (game.level().time() - 2.0).clamp(0.0, 3.0);
            worst = worst.max((game.at("low").y - top - 0.5).abs());
            worst = worst.max((game.at("high").y - top - 1.5).abs());
        });
        require(worst < 0.02, || {
            format!("{worst} m off at {rate} m/s on {shape} by {growth}")
        })
    });
}

#[test]
fn a_swelling_wall_pushes_a_crate_and_a_swelling_floor_spreads_it() {
    let mut game = Game::on_floor(format!(
        "{AWAY} platform({{ position = vec3(0, 1, 0), update = function(self) self.size = vec3(1 + 20 * world.time, 2, 4) end }})
         prop('pushed', {{ position = vec3(3, 0.5, 0) }})
         platform({{ size = vec3(4, 1, 4), position = vec3(0, 0.5, 30), scale = function(t) return vec3(1 + t, 1, 1) end }})
         prop('spread', {{ position = vec3(1, 1.5, 30) }})"
    ));
    game.run(60);
    assert_near(game.at("pushed"), [11.0, 0.5, 0.0], 0.03);
    assert_near(game.at("spread"), [2.0, 1.5, 30.0], 0.03);
}

#[test]
fn no_fast_platform_passes_through_a_small_prop() {
    for_seeds(24, |dice| {
        let shape = dice.pick(&["'box'", "cube"]);
        let small = dice.pick(&["'box'", "'sphere'", "'cylinder'"]);
        let speed = dice.between(5.0, 200.0);
        let size = dice.between(0.1, 0.6);
        let mut game = Game::new(format!(
            "{AWAY}{CUBE} world.gravity = vector.zero
             platform('bat', {{ shape = {shape}, size = vec3(0.05, 30, 30), position = function(t) return vec3({speed} * (t - 1), 0, 0) end }})
             prop('ball', {{ shape = {small}, size = vector.one * {size}, position = {}, rotation = {} }})",
            dice.vector(-1.0, 1.0),
            dice.vector(0.0, 90.0),
        ));
        let ahead = game.run(80).spot("ball", "bat").x;
        let fastest = game.velocity("ball").length();
        require(ahead > 0.0 && fastest < speed * 1.3 + 3.0, || {
            format!(
                "a {small} of {size} m is {ahead} m ahead at {fastest} m/s, of a {shape} at {speed} m/s"
            )
        })
    });
}

#[test]
fn a_batted_ball_does_not_pass_through_the_wall_behind_it() {
    let mut game = Game::new(format!(
        "{AWAY} world.gravity = vector.zero
         platform({{ size = vec3(0.2, 4, 4), position = function(t) return vec3(math.min(90 * (t - 1), 0.4), 0, 0) end }})
         platform({{ size = vec3(0.05, 9, 9), position = vec3(1.1, 0, 0) }})
         prop('ball', {{ shape = 'sphere', size = vector.one * 0.2, position = vec3(-0.5, 0, 0) }})"
    ));
    let x = game.run(120).at("ball").x;
    assert!((0.5..1.1).contains(&x), "{x}");
}

#[test]
fn a_sleeping_prop_notices_gravity_and_the_loss_of_its_floor() {
    let scene = format!(
        "{AWAY} shelf = platform({{ size = vec3(4, 1, 4), position = vec3(0, -0.5, 0) }}) prop('crate', {{ position = vec3(0, 0.5, 0) }})"
    );
    for (change, height) in [
        ("world.gravity = vec3(0, 9.81, 0)", 5.4),
        ("world.gravity = function() return vec3(0, 2, 0) end", 1.5),
        ("shelf:remove()", -4.4),
        ("shelf.solid = false", -4.4),
        ("shelf:teleport(vec3(50, 0, 0))", -4.4),
    ] {
        let mut game = Game::new(&scene);
        assert_eq!(game.run(200).velocity("crate"), DVec3::ZERO);
        game.ask(change);
        assert_near(game.run(60).at("crate"), [0.0, height, 0.0], 0.1);
    }
}

#[test]
fn slow_motion_goes_on_where_nothing_stops_it() {
    let mut game = Game::new(format!(
        "{AWAY} world.gravity = function(at) return vec3(0, at.z > 5 and -0.02 or 0, 0) end
         prop('drifting', {{ velocity = vec3(0.004, 0, 0) }}) prop('sinking', {{ position = vec3(0, 0, 10) }})
         prop('turning', {{ position = vec3(0, 0, -10), spin = vec3(0, 1, 0) }})"
    ));
    game.run(600);
    assert_near(game.at("drifting"), [0.04, 0.0, 0.0], 0.002);
    assert_near(game.at("sinking"), [0.0, -1.0, 10.0], 0.01);
    let turned = game
        .pose("turning")
        .rotation
        .angle_between(DQuat::from_rotation_y(10_f64.to_radians()));
    assert!(turned < 0.002, "{turned}");
}

#[test]
fn a_shot_keeps_its_speed_across_regions_and_stops_at_a_thin_wall() {
    let mut game = Game::new(format!(
        "{AWAY} world.gravity = vector.zero platform({{ size = vec3(0.05, 9, 9), position = vec3(3000, 0, 0) }})
         prop('shot', {{ shape = 'sphere', size = vector.one * 0.2, velocity = vec3(2000, 0, 0) }})"
    ));
    assert_near(game.run(60).at("shot"), [2000.0, 0.0, 0.0], 0.1);
    assert_near(game.run(60).at("shot"), [2999.875, 0.0, 0.0], 0.05);
    assert_eq!(game.warnings(), [""; 0]);
}

#[test]
fn a_rough_model_rests_on_the_floor_and_not_in_it() {
    for_seeds(6, |dice| {
        let vertices: Vec<_> = (0..300)
            .map(|_| format!("vector.normalize({}) * 1.5", dice.vector(-1.0, 1.0)))
            .collect();
        let triangles: Vec<_> = (1..=300).map(|corner| corner.to_string()).collect();
        let mut game = Game::on_floor(format!(
            "{AWAY} prop('rock', {{ position = vec3(0, 2, 0), shape = {{ vertices = {{ {} }}, triangles = {{ {} }} }} }})",
            vertices.join(","),
            triangles.join(",")
        ));
        let pose = game.run(400).pose("rock");
        let teacup_world::level::Shape::Mesh(mesh) =
            &game.level().thing(game.find("rock").unwrap()).shape
        else {
            return Err("it has no mesh".into());
        };
        let heights = mesh
            .vertices
            .iter()
            .map(|&vertex: &Vec3| pose.to_world(vertex.as_dvec3()).y);
        let lowest = heights.fold(f64::MAX, f64::min);
        require(lowest.abs() < 0.004, || {
            format!("its lowest corner is at {lowest}")
        })
    });
}

#[test]
fn loose_planks_all_fall_with_no_warning() {
    let mut game = Game::on_floor(
        "for i = 0, 199 do prop({ size = vec3(0.2, 0.2, 5), position = vec3(10 + i % 10 * 0.4, 1 + i // 10 * 0.3, 0) }) end",
    );
    let before = game.prop_poses();
    let after = game.run(20).prop_poses();
    assert!(
        before
            .iter()
            .zip(&after)
            .all(|(a, b)| b.position.y < a.position.y - 0.3)
    );
    assert_eq!(game.warnings(), [""; 0]);
}

#[test]
fn each_limit_is_reported_once_and_the_rest_play_on() {
    for (scene, words) in [
        (
            "for i = 1, 4096 do prop({ position = vec3(i % 64 * 2, 9, i // 64 * 2 + 9) }) end",
            "4,096",
        ),
        ("prop({ position = vec3(2e5, 0, 0) })", "100 km"),
        (
            "for i = 1, 70 do prop({ position = vec3(20, 9, 0) }) end",
            "inside one another",
        ),
        (
            "prop({ position = vec3(0, 50, 0), velocity = vec3(0, 2e4, 0) })",
            "10 km/s",
        ),
        (
            "for i = 1, 5000 do platform({ position = vec3(30, 0, 0) }) end prop({ position = vec3(30, 1, 0) })",
            "too many or too detailed",
        ),
        (
            "platform({ position = vec3(30, 0, 0), shape = grid(2, 1 / 128) }) prop({ size = vec3(2, 1, 2), position = vec3(30, 0.45, 0) })",
            "triangles",
        ),
        (
            "platform({ position = function(t) return vec3(9000 * t - 250, 9, 9) end }) prop({ position = vec3(0, 9, 9) })",
            ":teleport()",
        ),
    ] {
        let mut game = Game::new(format!(
            "{AWAY}{GRID} prop('free', {{ position = vec3(-30, 0, -30) }}) {scene}"
        ));
        game.run(3).rewind(1).run(2).assert_no_error();
        let told = game
            .warnings()
            .into_iter()
            .filter(|text| text.contains(words));
        assert_eq!(told.count(), 1, "{scene}: {:?}", game.warnings());
        assert!(game.at("free").y < -0.005, "{scene}");
    }
}

#[test]
fn friction_multiplies_and_the_greater_bounce_counts() {
    let mut game = Game::new(format!(
        "{AWAY} platform({{ size = vec3(200, 1, 9), position = vec3(0, -0.5, 0), friction = 0.1 }})
         prop('usual', {{ position = vec3(0, 0.5, 0), velocity = vec3(2, 0, 0) }})
         prop('smooth', {{ position = vec3(0, 0.5, 2), velocity = vec3(2, 0, 0), friction = 0.5 }})
         platform({{ size = vec3(9, 1, 9), position = vec3(0, -0.5, 20), bounce = 0.5 }})
         prop('dull', {{ shape = 'sphere', position = vec3(0, 4.5, 20) }})
         prop('lively', {{ shape = 'sphere', position = vec3(2, 4.5, 20), bounce = 0.9 }})"
    ));
    let mut highest = [0.0_f64; 2];
    game.run(60).each(340, |game| {
        for (highest, name) in highest.iter_mut().zip(["dull", "lively"]) {
            *highest = highest.max(game.at(name).y - 0.5);
        }
    });
    let slide = |friction: f64| 2.0 * 2.0 / (2.0 * 0.8 * friction * 9.81);
    assert_near(game.at("usual"), [slide(0.1), 0.5, 0.0], 0.05);
    assert_near(game.at("smooth"), [slide(0.05), 0.5, 2.0], 0.05);
    assert!(
        (highest[0] - 4.0 * 0.25).abs() < 0.15 && (highest[1] - 4.0 * 0.81).abs() < 0.15,
        "{highest:?}"
    );
}

/// Moving solids, a pile, a chain, thrown balls, a wall that appears, and a prop that is added and one that is removed.
fn busy_scene(dice: &mut Dice) -> String {
    let mut script = format!(
        "{GRID} platform({{ shape = grid(40, 2) }}) player.spawn = vec3(0, 0, 9) local last, first
         for i = 1, 4 do
           local link = prop({{ size = vec3(0.9, 0.2, 0.2), position = vec3(i - 0.5, 6, 6) }})
           joint({{ kind = 'ball', a = link, b = last, at = vec3(i - 1, 6, 6) }})
           last, first = link, first or link
         end
         local wall = platform({{ size = vec3(0.2, 3, 6), enabled = false }})
         on('tick', function()
           if world.time > 1 and not wall.enabled then wall.position, wall.enabled = vec3(2, 1.5, 0), true end
           for x = -9, 9, 18 do
             if math.abs(world.time - 2) < 0.001 then
               prop({{ shape = 'sphere', size = vector.one * 0.2, position = vec3(x, 4, 0), velocity = vec3(-3 * x, 0, 0) }})
             end
           end
           if math.abs(world.time - 1.5) < 0.001 then prop({{ position = vec3(0, 9, 0), spin = vec3(90, 0, 0) }}) end
           if math.abs(world.time - 2.5) < 0.001 then first:remove() end
         end)"
    );
    script += &dice.obstacles(6, "vector.zero", 1.0);
    for level in 0..10 {
        let position = format!(
            "{} + vec3(0, {}, 0)",
            dice.vector(-0.4, 0.4),
            3.0 + 1.3 * f64::from(level)
        );
        script += &format!(
            "prop({{ position = {position}, rotation = {} }})",
            dice.vector(0.0, 40.0)
        );
    }
    script
}

#[test]
fn props_run_the_same_way_after_any_rewind_and_an_idle_save() {
    for_seeds(2, |dice| {
        let script = busy_scene(dice);
        let wanted = Game::new(&script).run(300).prop_poses();
        let mut game = Game::new(&script);
        for _ in 0..3 {
            let ahead = dice.0.usize(1..=300 - game.level().tick as usize);
            let back = dice.0.usize(1..=ahead);
            game.run(ahead).rewind(back);
        }
        game.save(format!("{script}\n-- saved")).ghost();
        game.run(300 - game.level().tick as usize).assert_no_error();
        require(game.prop_poses() == wanted, || {
            "the props ended elsewhere".into()
        })
    });
}

#[test]
fn a_rewind_takes_in_a_floor_that_was_edited_since() {
    let scene = |height| {
        format!(
            "{AWAY} platform({{ size = vec3(9, 1, 9), position = vec3(0, {height}, 0) }}) prop('crate', {{ position = vec3(0, 0.5, 0) }})"
        )
    };
    let mut game = Game::new(scene(-0.5));
    game.run(200).save(scene(-3.5)).run(30).rewind(100);
    assert_near(game.at("crate"), [0.0, 0.5, 0.0], 0.01);
    assert_near(game.run(120).at("crate"), [0.0, -2.5, 0.0], 0.01);
}

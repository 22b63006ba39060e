//! The pointer, rays, clicks and the orthographic view.

use super::*;

const OVERHEAD: &str = "camera.free_pointer = true camera.orthographic = 20 camera.pitch = 89 camera.focus = vector.zero ";
const TELL: &str = "local function tell(self) print(self.name) end ";

fn click(game: &mut Game, point: [f64; 2]) {
    game.set("pointer", point).tap("mouse_left").run(1);
}

#[test]
fn the_pointer_keeps_its_value_has_no_dead_zone_and_is_never_down() {
    let mut game = Game::on_floor("");
    for point in [[0.0625, 0.0], [-1.75, 1.0]] {
        game.set("pointer", point).run(3);
        let read =
            game.ask("input.vector('point').x, input.vector('point').y, input.down('point')");
        assert_eq!(read, format!("{}\t{}\tfalse", point[0], point[1]));
    }
}

#[test]
fn the_pointer_stays_where_it_is_through_a_rewind_and_a_restart() {
    let mut game = Game::on_floor("");
    game.run(5).set("pointer", [0.5, 0.0]).run(2).rewind(5);
    assert_eq!(game.run(1).ask("input.vector('point').x"), "0.5");
    assert_eq!(game.tap("f5").run(2).ask("input.vector('point').x"), "0.5");
}

/// Bevy's own projection is the oracle: the ray through the place where it draws a point meets the point.
#[test]
fn a_ray_meets_what_is_drawn_at_its_point() {
    use glam::DMat4;

    let mut dice = Dice::new(7);
    for _ in 0..200 {
        let mut camera = OrbitCamera::default();
        camera.settings.yaw = dice.between(-180.0, 180.0);
        camera.settings.pitch = dice.between(-89.0, 89.0);
        camera.settings.fov = dice.between(20.0, 120.0);
        camera.settings.orthographic = dice.pick(&[None, Some(8.0), Some(50.0)]);
        camera.rig.eye = DVec3::new(3.0, -2.0, dice.between(-50.0, 50.0));
        let projection = match camera.settings.orthographic.map(|height| height / 2.0) {
            Some(half) => DMat4::orthographic_rh(-half, half, -half, half, 0.0, 100.0),
            None => DMat4::perspective_rh(camera.settings.fov.to_radians(), 1.0, 0.1, 100.0),
        };
        let seen = DVec3::new(dice.between(-9.0, 9.0), dice.between(-9.0, 9.0), -12.0);
        let target = camera.rig.eye + camera.rotation() * seen;
        let (origin, direction) = camera.ray(projection.project_point3(seen).truncate());
        assert_near(origin + direction * origin.distance(target), target, 1e-3);
    }
}

#[test]
fn a_click_reaches_the_first_thing_that_is_seen_or_listens() {
    let mut game = Game::on_floor(format!(
        "{OVERHEAD}{TELL}
         local covers = {{ {{}}, {{ solid = false }}, {{ solid = false, on_click = tell }}, {{ visible = false }},
           {{ visible = false, on_click = tell }}, {{ visible = false, solid = false, on_click = tell }},
           {{ enabled = false, on_click = tell }} }}
         for i, cover in ipairs(covers) do
           platform('button' .. i, {{ position = vec3(2 * i, 0.5, 0), on_click = tell }})
           cover.position = vec3(2 * i, 3, 0)
           platform('cover' .. i, cover)
         end"
    ));
    for place in 1..=7 {
        click(&mut game, [0.2 * f64::from(place), 0.0]);
    }
    assert_eq!(
        game.prints(),
        [
            "button2", "cover3", "button4", "cover5", "button6", "button7"
        ]
    );
}

#[test]
fn a_character_is_in_the_way_of_a_click_while_it_is_visible() {
    let mut game = Game::new(format!(
        "{OVERHEAD}{TELL} guard = character({{ spawn = vec3(3, 0, 0) }})
         platform('floor', {{ size = vec3(9, 1, 9), position = vec3(0, -0.5, 0), on_click = tell }})"
    ));
    click(game.run(1), [0.3, 0.0]);
    assert_eq!(game.prints(), [""; 0]);
    game.ask("guard.visible = false");
    click(&mut game, [0.3, 0.0]);
    assert_eq!(game.prints(), ["floor"]);
}

#[test]
fn a_click_needs_a_free_pointer_and_a_new_press() {
    let floor =
        "platform('floor', { size = vec3(9, 1, 9), position = vec3(0, -0.5, 0), on_click = tell })";
    let mut game = Game::new(format!("{TELL}{floor}"));
    click(&mut game, [0.0, 0.0]);
    assert_eq!(game.prints(), [""; 0]);
    game.ask("camera.free_pointer = true");
    game.tap("mouse_right").run(1).hold("mouse_left").run(5);
    assert_eq!(game.prints(), ["floor"]);
}

#[test]
fn the_foot_of_a_slanted_orthographic_view_can_be_clicked() {
    let mut game = Game::new(format!(
        "{OVERHEAD} camera.pitch = 30
         platform({{ size = vec3(99, 1, 99), position = vec3(0, -0.5, 0),
           on_click = function(self, hit) print(hit.thing == self, math.round(hit.position.z), hit.normal.y) end }})"
    ));
    // Ten metres down the picture is twenty along the ground, at 30 degrees.
    click(&mut game, [0.0, -1.0]);
    assert_eq!(game.prints(), ["true\t20\t1"]);
}

#[test]
fn a_free_pointer_turns_the_view_only_while_the_right_button_is_held() {
    let mut game = Game::on_floor("camera.free_pointer = true input.bind('drag', 'mouse')");
    game.set("mouse", [100.0, 0.0]).run(1);
    assert_eq!(game.camera().settings.yaw, 0.0);
    assert_eq!(game.ask("input.vector('drag').x"), "100");
    game.hold("mouse_right").set("mouse", [100.0, 0.0]).run(1);
    assert_eq!(game.camera().settings.yaw, -15.0);
}

#[test]
fn obstacles_move_only_a_perspective_view() {
    let wall = "platform({ size = vec3(20, 20, 1), position = vec3(0, 0, 3) })";
    let mut game = Game::on_floor(format!("camera.orthographic = 12 {wall}"));
    let length = |game: &Game| game.camera().rig.eye.distance(game.camera().rig.target);
    assert!((length(game.run(2)) - 9.0).abs() < 1e-9);
    game.ask("camera.orthographic = false");
    assert!(length(game.run(1)) < 3.0);
    game.rewind(2);
    assert_eq!(game.ask("camera.orthographic"), "12");
}

#[test]
fn mistakes_are_named() {
    for (code, words) in [
        ("camera.orthographic = true", "orthographic"),
        ("camera.orthographic = 0", "orthographic"),
        ("camera.ray(vector.zero)", "colon"),
        ("camera:ray(1, 2)", "the point"),
    ] {
        Game::new(code).assert_error(&["m/main.lua:1:", words]);
    }
}

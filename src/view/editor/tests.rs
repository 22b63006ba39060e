//! The editor with no screen: real events go in, and the mod's file is read afterwards.

use std::path::Path;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::math::{DQuat, DVec2, DVec3};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::camera::FreeCamera;
use super::cards::Widget;
use super::gestures::Hands;
use super::handles::Grip;
use super::orders::{Order, Placing};
use super::session::Session;
use super::{chosen, panel, report, source};
use crate::view::scene::Viewpoint;
use teacup_mods::{Request, SearchPath};
use teacup_sim::simulation::{Command, Playthrough, Watch};
use teacup_world::level::bounds::Bounds;

const LEDGE: &str =
    "platform('ledge', { position = vec3(6, 0, 0), size = vec3(4, 1, 4), color = '#ff0000' })\n";
const TOP_OF_LEDGE: [f64; 3] = [4.5, 0.5, -1.5];
const WINDOW: Entity = Entity::PLACEHOLDER;

fn camera() -> FreeCamera {
    let mut view = Viewpoint::default();
    view.fov = 1.0;
    let mut camera = FreeCamera::taking_over(&view, DQuat::IDENTITY, DVec2::new(1280.0, 720.0));
    camera.face([20.0, -40.0]);
    camera.frame(Bounds::around(DVec3::X * 4.0, DVec3::splat(3.0)));
    camera
}

struct Rig {
    folder: tempfile::TempDir,
    playthrough: Playthrough,
    session: Session,
    hands: Hands,
}

impl Rig {
    /// Plays a mod for some ticks, and opens the editor.
    fn new(source: &str, ticks: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("m")).unwrap();
        std::fs::write(folder.path().join("m/main.lua"), source).unwrap();
        let request = Request::new(SearchPath::default(), &[folder.path().join("m")]).unwrap();
        let mut playthrough = Playthrough::new(request, Watch::Never);
        (0..ticks).for_each(|_| playthrough.step(Vec::new()));
        playthrough.set_editing(true);
        let session = Session::new(camera(), &playthrough);
        Self {
            folder,
            playthrough,
            session,
            hands: default(),
        }
    }

    fn with_ledge() -> Self {
        let mut rig = Self::new(LEDGE, 0);
        rig.click(TOP_OF_LEDGE);
        rig
    }

    fn source(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("m/main.lua")).unwrap()
    }

    #[track_caller]
    fn assert_has(&self, words: &str) {
        assert!(
            self.source().contains(words),
            "{}\n{}",
            self.source(),
            self.session.work.report.title
        );
    }

    fn shown_at(&self) -> DVec3 {
        let game = self.playthrough.game();
        let id = self.session.work.chosen.as_ref().unwrap().id(game).unwrap();
        chosen::subject_of(game, id).position
    }

    fn send(&mut self, event: impl Into<WindowEvent>) -> &mut Self {
        self.hands.follow(&event.into());
        for (gesture, modifiers) in std::mem::take(&mut self.hands.gestures) {
            self.session
                .follow(&gesture, modifiers, &mut self.playthrough);
        }
        self.session.work.show(&mut self.playthrough);
        self
    }

    fn pixel(&self, point: impl Into<DVec3>) -> Vec2 {
        self.session.camera.project(point.into()).unwrap().as_vec2()
    }

    fn point_at(&mut self, point: impl Into<DVec3>) -> &mut Self {
        self.send(CursorMoved {
            window: WINDOW,
            position: self.pixel(point),
            delta: None,
        })
    }

    fn button(&mut self, state: ButtonState) -> &mut Self {
        self.send(MouseButtonInput {
            button: MouseButton::Left,
            state,
            window: WINDOW,
        })
    }

    fn grab(&mut self, point: impl Into<DVec3>) -> &mut Self {
        self.point_at(point).button(ButtonState::Pressed)
    }

    fn let_go(&mut self) -> &mut Self {
        self.button(ButtonState::Released)
    }

    fn click(&mut self, point: impl Into<DVec3>) -> &mut Self {
        self.grab(point).let_go()
    }

    fn hold(&mut self, key_code: KeyCode) -> &mut Self {
        let (logical_key, state) = (Key::Fn, ButtonState::Pressed);
        self.send(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: WINDOW,
        })
    }

    fn finger(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> &mut Self {
        self.send(TouchInput {
            phase,
            position,
            window: WINDOW,
            force: None,
            id,
        })
    }

    fn obey(&mut self, order: Order) -> &mut Self {
        self.session.obey(order, &mut self.playthrough);
        self
    }

    /// A point of a handle's line that no other handle is nearer to.
    fn handle(&self, grip: Grip) -> DVec3 {
        let game = self.playthrough.game();
        let handle = self
            .session
            .handles(game)
            .into_iter()
            .find(|handle| handle.grip == grip);
        let grabs_it =
            |&point: &DVec3| self.session.grip_at(self.pixel(point).as_dvec2(), game) == Some(grip);
        handle
            .unwrap()
            .line
            .into_iter()
            .rev()
            .find(grabs_it)
            .unwrap()
    }

    fn drag(&mut self, grip: Grip, by: impl Into<DVec3>) -> &mut Self {
        let from = self.handle(grip);
        self.grab(from).point_at(from + by.into()).let_go()
    }

    fn field(&self, row: &str, column: usize) -> Option<Widget> {
        let rows = panel::rows(&self.session, self.playthrough.game());
        let row = rows.iter().find(|cells| cells[0].parts[1] == row).unwrap();
        row[column + 1].widget.clone()
    }
}

#[test]
fn a_drag_shows_at_once_and_is_saved_only_by_letting_go() {
    let mut rig = Rig::with_ledge();
    rig.grab(TOP_OF_LEDGE).point_at([6.6, 0.5, -4.4]);
    assert_eq!(
        (rig.shown_at(), rig.source()),
        (DVec3::new(8.0, 0.0, -3.0), LEDGE.into())
    );
    assert!(
        rig.session.work.report.lines[0]
            .new
            .as_ref()
            .unwrap()
            .contains("vec3(8, 0, -3)")
    );
    rig.hold(KeyCode::Escape).let_go();
    assert_eq!(
        (rig.shown_at(), rig.source()),
        (DVec3::X * 6.0, LEDGE.into())
    );

    rig.grab(TOP_OF_LEDGE)
        .hold(KeyCode::ControlLeft)
        .point_at([6.6, 0.5, -4.4])
        .let_go();
    rig.assert_has("vec3(8.1, 0, -2.9)");
    assert_eq!(rig.hold(KeyCode::KeyZ).source(), LEDGE);
    assert_eq!(rig.shown_at(), DVec3::X * 6.0);
    rig.hold(KeyCode::KeyY).assert_has("vec3(8.1, 0, -2.9)");
}

#[test]
fn handles_move_size_and_turn_in_perspective_and_flat() {
    for is_flat in [false, true] {
        let mut rig = Rig::with_ledge();
        rig.session.camera.is_flat = is_flat;
        rig.drag(Grip::Arrow(1), [0.0, 2.1, 0.0])
            .assert_has("position = vec3(6, 2, 0)");
        rig.drag(Grip::Square(2), [1.0, -1.0, 0.0])
            .assert_has("position = vec3(7, 1, 0)");
        rig.hold(KeyCode::KeyR)
            .drag(Grip::Face(0, -1.0), [-3.0, 0.0, 0.0]);
        rig.assert_has("position = vec3(5.5, 1, 0), size = vec3(7, 1, 4)");
        rig.drag(Grip::Face(1, 1.0), [0.0, -5.0, 0.0])
            .assert_has("size = vec3(7, 0.5, 4)");

        rig.hold(KeyCode::KeyE).hold(KeyCode::Digit7);
        let (centre, from) = (rig.shown_at(), rig.handle(Grip::Ring(1)));
        let to = centre + DQuat::from_rotation_y(0.8) * (from - centre);
        rig.grab(from)
            .point_at(to)
            .let_go()
            .assert_has("rotation = vec3(0, 45, 0)");
    }
}

#[test]
fn sides_that_the_script_ties_together_are_sized_together() {
    let tied = "local w = 4 platform({ position = vec3(6, 0, 0), size = vec3(w, 1, w) })";
    let mut rig = Rig::new(tied, 0);
    rig.click(TOP_OF_LEDGE)
        .hold(KeyCode::KeyR)
        .hold(KeyCode::AltLeft);
    rig.drag(Grip::Face(0, 1.0), [1.0, 0.0, 0.0])
        .assert_has("w = 6");
}

#[test]
fn a_thing_that_a_fresh_start_would_not_make_is_refused() {
    let source =
        "if state.later then platform({ position = vec3(6, 0, 0), size = vec3(4, 1, 4) }) end
        platform({ position = vec3(-9, 0, 0) })
        on('tick', function() state.later = true end)";
    let mut rig = Rig::new(source, 1);
    rig.playthrough.obey(Command::Reload { force: true });
    rig.click(TOP_OF_LEDGE);
    assert!(rig.session.work.chosen.is_none() && rig.session.work.report.is_refusal);
}

#[test]
fn a_drag_under_a_spinning_parent_is_along_that_parents_axes() {
    let spinner = "local hub = platform({ shape = 'none', rotation = require('base:motion').spin(90), position = vec3(0, -2, 0) })
        platform('arm', { parent = hub, position = vec3(0, 2, 6), size = vec3(4, 1, 4) })";
    let mut rig = Rig::new(spinner, 60);
    rig.click(TOP_OF_LEDGE)
        .grab(TOP_OF_LEDGE)
        .point_at([6.5, 0.5, -1.5])
        .let_go();
    rig.assert_has("position = vec3(0, 2, 8)");
    assert!(rig.shown_at().distance(DVec3::X * 8.0) < 1e-3);
}

#[test]
fn the_points_of_a_motion_have_handles() {
    let movers = [
        (
            "path({ vec3(6, 0, 0), vec3(6, 0, -8), speed = 1 })",
            1,
            "vec3(6, 0, 0), vec3(8, 1, -8)",
        ),
        (
            "circle({ center = vec3(1, 0, 0), radius = 5, period = 9 })",
            0,
            "center = vec3(3, 1, 0)",
        ),
    ];
    for (motion, point, wanted) in movers {
        let source = format!(
            "platform({{ size = vec3(4, 1, 4), position = require('base:motion').{motion} }})"
        );
        let mut rig = Rig::new(&source, 0);
        rig.click(TOP_OF_LEDGE)
            .drag(Grip::Point(point), [2.0, 0.0, 0.0]);
        rig.drag(Grip::Arrow(1), [0.0, 1.0, 0.0]).assert_has(wanted);
    }
}

#[test]
fn things_are_put_on_surfaces() {
    let floor = "platform('floor', { position = vec3(0, -3.7, 0), size = vec3(8, 1, 8) })\n";
    let mut rig = Rig::new(&[LEDGE, floor].concat(), 0);
    rig.click(TOP_OF_LEDGE)
        .grab(TOP_OF_LEDGE)
        .hold(KeyCode::ShiftLeft);
    rig.point_at([-2.1, -3.2, 3.1])
        .let_go()
        .assert_has("vec3(-2, -2.7, 3)");
    let resting = rig.source();
    rig.drag(Grip::Arrow(1), [0.0, 3.0, 0.0])
        .assert_has("vec3(-2, 0.3, 3)");
    assert_eq!(rig.obey(Order::Drop).source(), resting);

    rig.obey(Order::Offer(Placing::Shape("box".into())))
        .click([2.9, -3.2, -2.1]);
    let added = rig.session.subject(rig.playthrough.game()).unwrap();
    assert!((added.bounds().min.y + 3.2).abs() < 1e-3, "{added:?}");
    assert_eq!(added.position.with_y(0.0), DVec3::new(3.0, 0.0, -2.0));

    rig.point_at([3.0, -3.2, 3.0])
        .hold(KeyCode::KeyH)
        .assert_has("player.spawn = vec3(3, -3.2, 3)");
    assert!(
        rig.playthrough
            .game()
            .player
            .position()
            .distance(DVec3::new(3.0, -3.2, 3.0))
            < 0.01
    );
}

#[test]
fn each_shape_can_be_added_on_top_of_another_thing() {
    for shape in Rig::with_ledge().session.work.shapes() {
        let mut rig = Rig::with_ledge();
        rig.obey(Order::Offer(Placing::Shape(shape.clone())))
            .click(TOP_OF_LEDGE)
            .assert_has(&shape);
        let added = rig.session.subject(rig.playthrough.game()).unwrap();
        assert!((added.bounds().min.y - 0.5).abs() < 1e-3, "{shape}");
    }
}

#[test]
fn a_duplicate_is_selected_beside_its_original_and_can_be_deleted() {
    let mut rig = Rig::with_ledge();
    assert_eq!(rig.obey(Order::Duplicate).shown_at(), DVec3::X * 11.0);
    assert_eq!(rig.hold(KeyCode::Delete).source(), LEDGE);
    assert!(rig.session.work.chosen.is_none());
}

#[test]
fn numbers_and_colours_are_dragged_and_typed() {
    let mut rig = Rig::with_ledge();
    for (row, column, pixels, wanted) in [
        ("size", 2, 75.0, "vec3(4, 1, 5.5)"),
        ("color", 0, 150.0, "#00ff00"),
    ] {
        rig.session
            .press_card(rig.field(row, column), DVec2::ZERO, &mut rig.playthrough);
        rig.send(CursorMoved {
            window: WINDOW,
            position: Vec2::X * pixels,
            delta: None,
        });
        rig.let_go().assert_has(wanted);
    }
    for (row, typed, wanted) in [
        ("position", " -1,2345", "vec3(-1.2345, 0, 0)"),
        ("color", "teal", "'teal'"),
    ] {
        rig.session
            .press_card(rig.field(row, 0), DVec2::ZERO, &mut rig.playthrough);
        let before = rig.let_go().hold(KeyCode::Backspace).source();
        for wrong in ["nan", "", "'); print('"] {
            rig.session.enter(wrong, &mut rig.playthrough);
            assert!(
                rig.session.work.report.is_refusal && rig.source() == before,
                "{wrong}"
            );
        }
        rig.session.enter(typed, &mut rig.playthrough);
        rig.assert_has(wanted);
    }
}

#[test]
fn a_file_that_is_saved_during_a_drag_is_not_written_over() {
    let mut rig = Rig::with_ledge();
    rig.grab(TOP_OF_LEDGE).point_at([8.0, 0.5, 0.0]);
    let newer = format!("-- newer\n{LEDGE}");
    std::fs::write(rig.folder.path().join("m/main.lua"), &newer).unwrap();
    assert_eq!(rig.let_go().source(), newer);
    assert!(rig.session.work.report.is_refusal && rig.shown_at().x == 6.0);
}

#[test]
fn one_finger_selects_and_drags_and_a_second_takes_over_for_the_camera() {
    use TouchPhase::{Ended, Moved, Started};
    let mut rig = Rig::new(LEDGE, 0);
    let [from, to] = [TOP_OF_LEDGE, [2.5, 0.5, -1.5]].map(|point| rig.pixel(point));
    rig.finger(1, Started, from).finger(1, Ended, from);
    rig.finger(1, Started, from)
        .finger(1, Moved, to)
        .finger(2, Started, to + Vec2::X * 50.0);
    let camera = rig.session.camera;
    rig.finger(2, Moved, to + Vec2::X * 100.0)
        .finger(2, Ended, to)
        .finger(1, Ended, to);
    let zoomed = rig.session.camera;
    assert!((camera.pixel_at(camera.pivot) / zoomed.pixel_at(zoomed.pivot) - 2.0).abs() < 1e-3);
    assert_eq!(rig.source(), LEDGE);

    rig.session.camera = camera;
    rig.finger(1, Started, from)
        .finger(1, Moved, to)
        .finger(1, Ended, to)
        .assert_has("vec3(4, 0, 0)");
}

#[test]
fn a_handle_is_as_long_on_the_screen_from_any_distance() {
    let mut rig = Rig::with_ledge();
    rig.obey(Order::Frame);
    let lengths = [0.0, -20.0].map(|clicks| {
        rig.session.camera.zoom(clicks);
        rig.pixel(rig.handle(Grip::Arrow(0)))
            .distance(rig.pixel(rig.shown_at()))
    });
    assert!((lengths[0] - lengths[1]).abs() < 0.5, "{lengths:?}");
}

#[test]
fn a_changed_line_is_split_around_whole_numbers() {
    let parts = report::split_at_change("é(1, -2.5, 3)", "é(1, -2.75, 3)");
    assert_eq!(parts, ["é(1, ", "-2.5", ", 3)"]);
    assert_eq!(report::split_at_change("a, a", "a"), ["a", ", a", ""]);
}

#[test]
fn a_file_reaches_the_text_editor_as_one_argument() {
    let words = |editor| {
        let command = source::command(editor, Path::new("/my mod/$(x).lua"), 7);
        let words = command
            .get_args()
            .map(|word| word.to_string_lossy().into_owned());
        words.collect::<Vec<_>>()
    };
    assert_eq!(words("vim"), ["+7", "/my mod/$(x).lua"]);
    assert_eq!(
        words("/opt/code -r"),
        ["-r", "--goto", "/my mod/$(x).lua:7"]
    );
}

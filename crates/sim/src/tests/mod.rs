//! Stories played on the real simulation, tick by tick. Those that need the binary are in tests/.

mod addons;
mod camera;
mod characters;
mod copies;
mod drafts;
mod driven;
mod errors;
mod files;
mod gravity;
mod history;
mod hud;
mod input;
mod joints;
mod levels;
mod library;
mod looks;
mod movement;
mod panels;
mod pointing;
mod preferences;
mod properties;
mod props;
mod recordings;
mod reload;
mod sandbox;
mod saved;
mod scripting;
mod seams;
pub(crate) mod seeds;
mod sensing;
mod state;
mod stories;
mod timeline;
mod unnamed;
mod visuals;
mod ways;
mod why;

use std::path::PathBuf;

use glam::{DVec2, DVec3};

use crate::input::control::Control;
use crate::input::devices::Change;
use crate::log::Entry;
use crate::simulation::{Command, Playthrough, Watch};
use teacup_mods::{Request, SearchPath};
use teacup_world::camera::OrbitCamera;
use teacup_world::character::Character;
use teacup_world::level::Id;
use teacup_world::level::Level;

const FLOOR: &str = "platform('floor', { size = vec3(400, 1, 400), position = vec3(0, -0.5, 0) }) ";
const LIBRARY: &str = "local motion, sequence = require('base:motion'), require('base:sequence') \
                       local controls, orbit = require('base:controls'), require('base:orbit') ";

/// A game of mods in a scratch folder. The first is called `m`.
struct Game {
    folder: tempfile::TempDir,
    playthrough: Playthrough,
    /// A copy of the game as it now is, which can be borrowed freely.
    now: crate::game::Game,
    inbox: Vec<Change>,
    log: Vec<Entry>,
}

impl Game {
    fn new(main: impl AsRef<str>) -> Self {
        Self::of(&["m"], &[("m/main.lua", main.as_ref().as_bytes())])
    }

    fn on_floor(main: impl AsRef<str>) -> Self {
        Self::new(format!("{FLOOR}{LIBRARY}{}", main.as_ref()))
    }

    fn of(mods: &[&str], files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, content) in files {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        let paths: Vec<PathBuf> = mods.iter().map(|name| folder.path().join(name)).collect();
        let playthrough = Playthrough::new(
            Request::new(SearchPath::default(), &paths).unwrap(),
            Watch::Never,
        );
        let mut game = Self {
            folder,
            playthrough,
            now: Default::default(),
            inbox: Vec::new(),
            log: Vec::new(),
        };
        game.look();
        game
    }

    fn look(&mut self) {
        self.log.extend(self.playthrough.take_log());
        self.now = self.playthrough.game().clone();
    }

    /// Brings the ghost up to date, and gives its path if there is one.
    fn ghost(&mut self) -> Option<Vec<DVec3>> {
        self.playthrough.refresh_ghost(None);
        self.playthrough.ghost().map(|ghost| ghost.path.clone())
    }

    fn level(&self) -> &Level {
        &self.now.level
    }

    fn player(&self) -> &Character {
        &self.now.player
    }

    fn camera(&self) -> &OrbitCamera {
        &self.now.camera
    }

    fn feet(&self) -> DVec3 {
        self.player().position()
    }

    fn ground(&self) -> Option<&str> {
        self.player()
            .ground()
            .map(|id| self.level().thing(id).name.trim_start_matches("m:"))
    }

    fn find(&self, name: &str) -> Option<Id> {
        self.level()
            .ids()
            .find(|&id| self.level().thing(id).name.trim_start_matches("m:") == name)
    }

    fn pose(&self, name: &str) -> teacup_world::level::Pose {
        self.level().pose_at(
            self.find(name)
                .unwrap_or_else(|| panic!("there is no {name}: {:?}", self.errors())),
            1.0,
        )
    }

    fn at(&self, name: &str) -> DVec3 {
        self.pose(name).position
    }

    /// The gap between the capsule and the nearest solid platform. Overlap is negative.
    fn clearance(&self) -> f64 {
        teacup_world::testing::oracle::clearance(self.level(), self.player())
    }

    fn send(&mut self, change: Change) -> &mut Self {
        self.inbox.push(change);
        self
    }

    fn set(&mut self, source: &str, value: impl Into<DVec2>) -> &mut Self {
        let value = value.into();
        self.send(match Control::named(source).unwrap() {
            Control::Button(button) => Change::Button(button, value.y),
            Control::Axis(axis) => Change::Axis(axis, value),
        })
    }

    fn choose(&mut self, id: &str) -> &mut Self {
        self.send(Change::Choose(id.into()))
    }

    /// The texts of the panels that show.
    fn texts(&self) -> Vec<String> {
        let panels = self.playthrough.scripts().panels().into_iter();
        panels
            .filter_map(|panel| Some(panel.text?.to_string()))
            .collect()
    }

    fn hold(&mut self, button: &str) -> &mut Self {
        self.set(button, [0.0, 1.0])
    }

    fn release(&mut self, button: &str) -> &mut Self {
        self.set(button, [0.0, 0.0])
    }

    /// Down and up within the next tick.
    fn tap(&mut self, button: &str) -> &mut Self {
        self.hold(button).release(button)
    }

    fn run(&mut self, ticks: usize) -> &mut Self {
        self.each(ticks, |_| {})
    }

    /// Runs, and looks at the game after every tick.
    fn each(&mut self, ticks: usize, mut look: impl FnMut(&Self)) -> &mut Self {
        for _ in 0..ticks {
            self.playthrough.step(std::mem::take(&mut self.inbox));
            self.look();
            look(self);
        }
        self
    }

    fn rewind(&mut self, ticks: usize) -> &mut Self {
        self.hold("r").run(ticks).release("r")
    }

    fn save(&mut self, main: impl AsRef<str>) -> &mut Self {
        self.save_file("m/main.lua", main.as_ref())
    }

    fn save_file(&mut self, path: &str, content: impl AsRef<[u8]>) -> &mut Self {
        std::fs::write(self.folder.path().join(path), content).unwrap();
        self.playthrough.obey(Command::Reload { force: false });
        self.look();
        self
    }

    /// Reloads every mod, though no file has changed.
    fn reload(&mut self) -> &mut Self {
        self.playthrough.obey(Command::Reload { force: true });
        self.look();
        self
    }

    /// What the console would show.
    fn ask(&mut self, code: &str) -> String {
        let answer = self.playthrough.evaluate("m", code);
        self.look();
        answer.unwrap_or_else(|error| error.to_string())
    }

    fn prints(&self) -> Vec<&str> {
        self.log
            .iter()
            .filter_map(|entry| {
                if let Entry::Print { text, .. } = entry {
                    Some(text.as_str())
                } else {
                    None
                }
            })
            .collect()
    }

    fn errors(&self) -> Vec<&str> {
        self.log
            .iter()
            .filter_map(|entry| {
                if let Entry::Error { text, .. } = entry {
                    Some(text.as_str())
                } else {
                    None
                }
            })
            .collect()
    }

    fn count(&self, wanted: Entry) -> usize {
        self.log.iter().filter(|entry| **entry == wanted).count()
    }

    /// There must have been one error, which holds all these words.
    #[track_caller]
    fn assert_error(&self, words: &[&str]) {
        let errors = self.errors();
        assert!(
            errors.len() == 1 && words.iter().all(|word| errors[0].contains(word)),
            "wanted one error with {words:?}, got {errors:#?}"
        );
    }

    #[track_caller]
    fn assert_no_error(&self) {
        assert_eq!(self.errors(), [""; 0]);
    }
}

#[track_caller]
fn assert_near(got: DVec3, wanted: impl Into<DVec3>, tolerance: f64) {
    let wanted = wanted.into();
    assert!(
        got.distance(wanted) <= tolerance,
        "got {got}, wanted {wanted} within {tolerance}"
    );
}

/// Seeded random pieces of Lua.
struct Dice(fastrand::Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        ((low + self.0.f64() * (high - low)) * 1e3).round() / 1e3
    }

    fn vector(&mut self, low: f64, high: f64) -> String {
        format!(
            "vec3({}, {}, {})",
            self.between(low, high),
            self.between(low, high),
            self.between(low, high)
        )
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    /// Now and then changes what is held, jumps or looks around.
    fn fidget(&mut self, game: &mut Game) {
        match self.0.usize(..40) {
            0 | 1 => game.set(
                "left_stick",
                [self.between(-1.0, 1.0), self.between(-1.0, 1.0)],
            ),
            2 => game.tap("space"),
            3 => game.set(
                "mouse",
                [self.between(-400.0, 400.0), self.between(-300.0, 300.0)],
            ),
            _ => game,
        };
    }

    /// Solids of every shape that move, turn and grow around `origin`.
    fn obstacles(&mut self, count: usize, origin: &str, speed: f64) -> String {
        const TENT: &str = "{ vertices = { vec3(-1, 0, -1), vec3(1, 0, -1), vec3(0, 1, 0), vec3(1, 0, 1), vec3(-1, 0, 1) }, triangles = { 1, 2, 3, 2, 4, 3, 4, 5, 3 } }";
        let obstacle = |_| {
            let (shape, size) = (
                self.pick(&["'box'", "'box'", "'cylinder'", "'sphere'", "'wedge'", TENT]),
                self.vector(0.2, 5.0),
            );
            let (home, sway, rate) = (
                self.vector(-7.0, 7.0),
                self.vector(-4.0, 4.0),
                self.between(0.0, speed),
            );
            let (turn, growth) = (
                self.vector(-40.0 * speed, 40.0 * speed),
                self.vector(0.0, 0.5),
            );
            format!(
                "platform({{ shape = {shape}, size = {size}, position = function(t) return {origin} + {home} * vec3(1, 0.3, 1) + {sway} * math.sin({rate} * t) end,
                   rotation = function(t) return {turn} * t end, scale = function(t) return vector.one + {growth} * math.sin(t) end }})\n"
            )
        };
        (0..count).map(obstacle).collect()
    }
}

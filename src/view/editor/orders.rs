//! What the keys and the buttons ask for.

use bevy::math::DVec3;

use super::camera::Ray;
use super::chosen;
use super::drag::{Steps, rest_on, snap};
use super::gestures::Modifiers;
use super::handles::Tool;
use super::picking;
use super::session::Session;
use super::work::Report;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_tools::edit::History;
use teacup_world::character::PLAYER;

/// In metres, in the order that the button goes through them.
pub(super) const GRIDS: [Option<f64>; 5] = [Some(0.5), Some(1.0), None, Some(0.1), Some(0.25)];
/// The metres between a thing and its duplicate.
const GAP: f64 = 1.0;
/// With no surface under the pointer, a new thing goes no farther than this many times the pivot's depth.
const FARTHEST: f64 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Placing {
    Shape(String),
    Start,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Order {
    Use(Tool),
    NextGrid,
    SeekSurfaces,
    ListShapes,
    /// Has the next click place this.
    Offer(Placing),
    /// At the pointer.
    Place(Placing),
    Duplicate,
    Delete,
    /// Onto the surface below.
    Drop,
    Undo,
    Redo,
    Frame,
    /// A yaw and a pitch, in degrees.
    Face([f64; 2]),
    Flatten,
    OpenLine,
    NextPage,
    Close,
}

/// The keys are Godot's, with some of Blender's beside them.
fn of_key(name: &str, Modifiers { ctrl, shift, .. }: Modifiers) -> Option<Order> {
    Some(match name.trim_start_matches("numpad_") {
        "z" if ctrl && shift => Order::Redo,
        "z" if ctrl => Order::Undo,
        "y" if ctrl => Order::Redo,
        "d" if ctrl || shift => Order::Duplicate,
        "w" => Order::Use(Tool::Move),
        "e" => Order::Use(Tool::Turn),
        "r" => Order::Use(Tool::Size),
        "y" => Order::NextGrid,
        "u" => Order::SeekSurfaces,
        "a" => Order::ListShapes,
        "h" => Order::Place(Placing::Start),
        "delete" | "backspace" => Order::Delete,
        "page_down" => Order::Drop,
        "f" | "decimal" => Order::Frame,
        "1" => Order::Face([0.0, 0.0]),
        "3" => Order::Face([90.0, 0.0]),
        "7" => Order::Face([0.0, -90.0]),
        "5" => Order::Flatten,
        "o" => Order::OpenLine,
        _ => return None,
    })
}

/// To the finest step, which drops the gap that feet keep from the ground.
fn tidied(point: DVec3) -> DVec3 {
    point.map(|metres| snap(metres, Steps::of(None).metres))
}

impl Session {
    pub fn press_key(&mut self, name: &str, modifiers: Modifiers, playthrough: &mut Playthrough) {
        if name == "escape" {
            self.wants_to_close = !self.back_out(playthrough);
        } else if let Some(order) = of_key(name, modifiers)
            && self.typing.is_none()
            && self.press.is_none()
        {
            self.obey(order, playthrough);
        }
    }

    /// Gives up the innermost thing that is going on, and says whether there was one.
    pub fn back_out(&mut self, playthrough: &mut Playthrough) -> bool {
        if self.press.is_some() {
            self.cancel_press(playthrough);
            return true;
        }
        self.work.report = Report::default();
        self.typing.take().is_some()
            || self.placing.take().is_some()
            || !std::mem::take(&mut self.shapes).is_empty()
            || self.work.chosen.take().is_some()
    }

    pub fn obey(&mut self, order: Order, playthrough: &mut Playthrough) {
        self.typing = None;
        match order {
            Order::Use(tool) => self.tool = tool,
            Order::NextGrid => self.grid = (self.grid + 1) % GRIDS.len(),
            Order::SeekSurfaces => self.seeks_surfaces ^= true,
            Order::ListShapes => {
                let was_open = !std::mem::take(&mut self.shapes).is_empty();
                if !was_open {
                    self.shapes = self.work.shapes();
                }
                (self.placing, self.page) = (None, 0);
            }
            Order::Offer(placing) => {
                self.shapes.clear();
                self.placing = Some(placing).filter(|new| self.placing.as_ref() != Some(new));
            }
            Order::Place(Placing::Shape(shape)) => {
                let plane = self.plane_at_pointer(playthrough.game());
                self.work.add(&shape, plane, self.steps(), playthrough);
            }
            Order::Place(Placing::Start) => self.start_at_pointer(playthrough),
            Order::Duplicate => self.duplicate(playthrough),
            Order::Delete => self.work.remove(playthrough),
            Order::Drop => self.drop_selection(playthrough),
            Order::Undo => self.work.retrace(History::undo, "Undone", playthrough),
            Order::Redo => self.work.retrace(History::redo, "Redone", playthrough),
            Order::Frame => {
                let game = playthrough.game();
                let subject = self
                    .subject(game)
                    .unwrap_or_else(|| chosen::subject_of(game, PLAYER));
                self.camera.frame(subject.bounds());
            }
            Order::Face(angles) => self.camera.face(angles),
            Order::Flatten => self.camera.is_flat ^= true,
            Order::OpenLine => self.work.open_line(),
            Order::NextPage => self.page += 1,
            Order::Close => self.wants_to_close = true,
        }
    }

    /// A point and a normal, for a new thing to rest on. In the open air it hangs level with the top of
    /// the selection, or else with the player's feet.
    pub fn plane_at_pointer(&self, game: &Game) -> [DVec3; 2] {
        let (ray, up) = (self.camera.ray(self.pointer), self.camera.up());
        if let Some(hit) = picking::surface(&game.level, ray, None) {
            return [hit.point, hit.normal];
        }
        let top = self
            .subject(game)
            .map(|subject| subject.position + up * subject.reach(up));
        let top = tidied(top.unwrap_or(game.player.position()));
        let depth = (top - ray.origin).dot(up) / ray.direction.dot(up);
        let in_view = self.camera.unproject(self.pointer);
        let is_near = depth > 0.0 && depth < FARTHEST * in_view.distance(ray.origin);
        [if is_near { ray.at(depth) } else { in_view }, -up]
    }

    fn start_at_pointer(&mut self, playthrough: &mut Playthrough) {
        self.placing = None;
        let level = &playthrough.game().level;
        match picking::surface(level, self.camera.ray(self.pointer), None) {
            Some(hit) => {
                let feet = tidied(hit.point);
                self.work.start_at(feet, playthrough);
            }
            None => self
                .work
                .refuse("there is nothing to stand on under the pointer"),
        }
    }

    /// The copy goes beside the original, on the side that is to the right on the screen.
    fn duplicate(&mut self, playthrough: &mut Playthrough) {
        if let Some(chosen) = &mut self.work.chosen {
            chosen.point = None;
        }
        let Some(subject) = self.subject(playthrough.game()) else {
            return;
        };
        let right = subject.axes.inverse() * self.camera.orientation() * DVec3::X;
        let way = DVec3::AXES[right.abs().max_position()] * right.signum();
        let width = subject.reach(subject.axes * way) + subject.reach(subject.axes * -way);
        self.work
            .duplicate(way * snap(width + GAP, self.steps().metres), playthrough);
    }

    fn drop_selection(&mut self, playthrough: &mut Playthrough) {
        let game = playthrough.game();
        let Some((chosen, subject)) = self.work.chosen.as_ref().zip(self.subject(game)) else {
            return;
        };
        let down = Ray {
            origin: subject.bounds().middle(),
            direction: -self.camera.up(),
        };
        let Some(hit) = picking::surface(&game.level, down, chosen.id(game)) else {
            return self.work.refuse("there is nothing below it");
        };
        let below = hit.point + (subject.position - down.origin).reject_from(down.direction);
        let motion = rest_on(&subject, below, -down.direction, Steps::of(None));
        self.work.wish = Some(chosen.wish(game, &subject, motion));
        self.work.save_wish(playthrough);
    }
}

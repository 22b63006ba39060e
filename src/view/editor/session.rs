//! The editor's state, and what the pointer does to it.

use bevy::math::{DVec2, DVec3};

use super::camera::FreeCamera;
use super::cards::Widget;
use super::drag::{Drag, Motion, Steps, rest_on};
use super::fields::Field;
use super::gestures::{Gesture, Modifiers};
use super::handles::{self, Grip, Handle, Subject, Tool};
use super::orders::{GRIDS, Order, Placing};
use super::picking;
use super::work::Work;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_tools::edit::Name;

/// How many pixels a press may miss by, for the mouse and for a finger. Once it has moved half as far, it is a drag.
const REACH: [f64; 2] = [8.0, 20.0];

/// What the left button or a finger went down on.
pub(super) enum Target {
    /// With how far the drag has got.
    Handle(Box<Drag>, Motion),
    Field(Field),
    /// A click selects or places, and a drag moves the camera.
    Level,
}

pub(super) struct Press {
    pub target: Target,
    from: DVec2,
    has_moved: bool,
}

pub(super) struct Session {
    pub camera: FreeCamera,
    pub work: Work,
    pub tool: Tool,
    /// Which of [`GRIDS`] is in use.
    pub grid: usize,
    /// Whether a dragged thing is put on the surface under the pointer.
    pub seeks_surfaces: bool,
    pub pointer: DVec2,
    pub is_touch: bool,
    pub press: Option<Press>,
    /// What can be added, while that list is open.
    pub shapes: Vec<String>,
    /// What the next click in the level puts there.
    pub placing: Option<Placing>,
    /// Which of the selection's values is being typed.
    pub typing: Option<usize>,
    /// Of the selection's values, or of the shapes.
    pub page: usize,
    pub wants_to_close: bool,
}

impl Session {
    pub fn new(camera: FreeCamera, playthrough: &Playthrough) -> Self {
        Self {
            camera,
            work: Work::new(playthrough),
            tool: Tool::default(),
            grid: 0,
            seeks_surfaces: false,
            pointer: DVec2::ZERO,
            is_touch: false,
            press: None,
            shapes: Vec::new(),
            placing: None,
            typing: None,
            page: 0,
            wants_to_close: false,
        }
    }

    pub fn follow(
        &mut self,
        gesture: &Gesture,
        modifiers: Modifiers,
        playthrough: &mut Playthrough,
    ) {
        match *gesture {
            Gesture::Down(at) => self.begin(self.target_at(at, playthrough.game()), at),
            Gesture::Move(at) => self.move_to(at, modifiers, playthrough.game()),
            Gesture::Up => self.let_go(playthrough),
            Gesture::Cancel => self.cancel_press(playthrough),
            Gesture::Orbit(by) => self.camera.orbit(by),
            Gesture::Look(by) => self.camera.look(by),
            Gesture::Pan(by) => self.camera.pan(by),
            Gesture::Zoom(clicks) if self.press.is_none() => self.camera.zoom(clicks),
            Gesture::Zoom(_) => {}
            Gesture::Key(ref name) => self.press_key(name, modifiers, playthrough),
        }
    }

    /// `widget` is the part of the card that was pressed, if it does anything.
    pub fn press_card(&mut self, widget: Option<Widget>, at: DVec2, playthrough: &mut Playthrough) {
        match widget {
            Some(Widget::Button(order)) => self.obey(order, playthrough),
            Some(Widget::Field(field)) => self.begin(Target::Field(field), at),
            None => {}
        }
    }

    fn begin(&mut self, target: Target, from: DVec2) {
        self.work.wish = None;
        self.typing = None;
        self.pointer = from;
        self.press = Some(Press {
            target,
            from,
            has_moved: false,
        });
    }

    pub fn cancel_press(&mut self, playthrough: &mut Playthrough) {
        self.press = None;
        self.work.cancel(playthrough);
    }

    fn reach(&self) -> f64 {
        REACH[usize::from(self.is_touch)]
    }

    pub fn steps(&self) -> Steps {
        Steps::of(GRIDS[self.grid])
    }

    /// The drag that is going on, and how far it has got.
    pub fn drag(&self) -> Option<(&Drag, Motion)> {
        match &self.press.as_ref()?.target {
            Target::Handle(drag, motion) => Some((drag, *motion)),
            _ => None,
        }
    }

    /// What has the handles, where a drag has taken it.
    pub fn subject(&self, game: &Game) -> Option<Subject> {
        match self.drag() {
            Some((drag, motion)) => Some(motion.applied_to(&drag.subject)),
            None => self.work.chosen.as_ref()?.subject(game),
        }
    }

    /// The points of the selection's motion, where a drag has taken them.
    pub fn points(&self, game: &Game) -> Vec<DVec3> {
        let Some(chosen) = &self.work.chosen else {
            return Vec::new();
        };
        let mut points = chosen.points(game);
        if let Some((drag, motion)) = self.drag() {
            let moved = drag.point(chosen.point);
            for (index, point) in points.iter_mut().enumerate() {
                if moved.is_none_or(|moved| moved == index) {
                    *point += drag.subject.axes * motion.shift;
                }
            }
        }
        points
    }

    pub fn handles(&self, game: &Game) -> Vec<Handle> {
        let Some(subject) = self.subject(game).filter(|_| self.placing.is_none()) else {
            return Vec::new();
        };
        let is_on_point = self
            .work
            .chosen
            .as_ref()
            .is_some_and(|chosen| chosen.point.is_some());
        let tool = if is_on_point { Tool::Move } else { self.tool };
        let mut all = handles::of(&subject, tool, &self.camera);
        let dot = |(index, point)| Handle {
            grip: Grip::Point(index),
            line: handles::dot(point, &self.camera),
        };
        all.extend(self.points(game).into_iter().enumerate().map(dot));
        all
    }

    pub fn grip_at(&self, at: DVec2, game: &Game) -> Option<Grip> {
        handles::at(&self.handles(game), &self.camera, at, self.reach())
    }

    fn target_at(&self, at: DVec2, game: &Game) -> Target {
        let drag = self.drag_from(at, game).filter(|_| self.placing.is_none());
        drag.map_or(Target::Level, |drag| {
            Target::Handle(drag.into(), Motion::default())
        })
    }

    /// Only what is selected already can be dragged, so that turning the view never moves the floor.
    fn drag_from(&self, from: DVec2, game: &Game) -> Option<Drag> {
        let chosen = self.work.chosen.as_ref()?;
        let subject = chosen.subject(game)?;
        let (grip, held, subject) = match self.grip_at(from, game) {
            Some(grip @ Grip::Point(index)) => {
                let point = chosen.points(game)[index];
                (grip, point, Subject::point(point, subject.axes))
            }
            Some(grip) => (grip, subject.position, subject),
            None => {
                let (id, held) = picking::thing_at(game, &self.camera, from, self.reach())?;
                if Some(id) != chosen.id(game) || chosen.point.is_some() {
                    return None;
                }
                (Grip::Body, held, subject)
            }
        };
        Some(Drag {
            grip,
            subject,
            held,
            from,
        })
    }

    fn move_to(&mut self, at: DVec2, modifiers: Modifiers, game: &Game) {
        let by = at - std::mem::replace(&mut self.pointer, at);
        let Some(mut press) = self.press.take() else {
            return;
        };
        press.has_moved |= at.distance(press.from) > self.reach() / 2.0;
        match &mut press.target {
            _ if !press.has_moved => {}
            Target::Level if modifiers.shift => self.camera.pan(by),
            Target::Level => self.camera.orbit(by),
            Target::Field(field) => {
                self.work.wish = Some(field.dragged(at.x - press.from.x, modifiers.ctrl))
            }
            Target::Handle(drag, motion) => {
                *motion = self.motion_to(at, drag, modifiers, game).unwrap_or(*motion);
                if let Some(chosen) = &mut self.work.chosen {
                    chosen.point = drag.point(chosen.point);
                    self.work.wish = Some(chosen.wish(game, &drag.subject, *motion));
                }
            }
        }
        self.press = Some(press);
    }

    /// Ctrl and Shift each do the opposite of what the toolbar says, for as long as they are held.
    fn motion_to(
        &self,
        at: DVec2,
        drag: &Drag,
        modifiers: Modifiers,
        game: &Game,
    ) -> Option<Motion> {
        let chosen = self.work.chosen.as_ref()?;
        let steps = match GRIDS[self.grid] {
            Some(_) if modifiers.ctrl => Steps::of(None),
            None if modifiers.ctrl => Steps::of(GRIDS[0]),
            grid => Steps::of(grid),
        };
        if self.seeks_surfaces != modifiers.shift
            && matches!(drag.grip, Grip::Body | Grip::Point(_))
            && let Some(hit) = picking::surface(&game.level, self.camera.ray(at), chosen.id(game))
        {
            return Some(rest_on(&drag.subject, hit.point, hit.normal, steps));
        }
        let motion = drag.to(at, &self.camera, steps, modifiers.alt)?;
        // A thing whose place is worked out may still be sized about that place.
        if chosen
            .selection
            .allows(&chosen.wish(game, &drag.subject, motion))
        {
            return Some(motion);
        }
        drag.to(at, &self.camera, steps, true)
    }

    fn let_go(&mut self, playthrough: &mut Playthrough) {
        let Some(Press {
            target, has_moved, ..
        }) = self.press.take()
        else {
            return;
        };
        match target {
            _ if has_moved => self.work.save_wish(playthrough),
            Target::Field(field) => self.typing = Some(field.index),
            Target::Handle(drag, _) => {
                if let Some(chosen) = &mut self.work.chosen {
                    chosen.point = drag.point(chosen.point);
                }
            }
            Target::Level => match self.placing.take() {
                Some(placing) => self.obey(Order::Place(placing), playthrough),
                None => self.select_at_pointer(playthrough),
            },
        }
    }

    fn select_at_pointer(&mut self, playthrough: &Playthrough) {
        let game = playthrough.game();
        let picked = picking::thing_at(game, &self.camera, self.pointer, self.reach());
        let name = |(id, _)| game.level.get(id).map_or_else(Name::player, Name::of);
        self.work.select(picked.map(name).as_ref(), playthrough);
        self.shapes.clear();
        self.page = 0;
    }
}

//! Adding a thing, and finding names and places for what is new.

use glam::DVec3;
use indexmap::IndexSet;
use teacup_sim::script::layout::{Layout, Place, Placed};
use teacup_world::level::Kind;

use super::calls::calls_of;
use super::editor::{Editor, package_of};
use super::names::{Name, own_name};
use super::number::{shortest, spell_vector};
use super::proposal::Proposal;
use super::refusal::{Reason, Refusal};
use super::splice::{Slot, string};
use super::syntax::Form;
use super::wish::EXACT;

/// Each with a size that the player can stand on.
const SHAPES: [(&str, &str); 4] = [
    ("box", "vec3(4, 1, 4)"),
    ("cylinder", "vec3(4, 1, 4)"),
    ("sphere", "vec3(2, 2, 2)"),
    ("wedge", "vec3(4, 2, 4)"),
];
/// It is spelled out so that it can be changed in the panel. A model keeps its own materials.
const COLOR: &str = "#b8d8d0";
const MODEL_ENDINGS: [&str; 3] = [".glb", ".gltf", ".obj"];
/// How many places for a new statement are tried before the end of the main script.
const MOST_SLOTS: usize = 6;

impl Editor {
    /// What can be added: the shapes, and then the mod's models.
    pub fn shapes(&self) -> Vec<String> {
        let is_model = |path: &&String| {
            let path = path.to_ascii_lowercase();
            MODEL_ENDINGS.iter().any(|ending| path.ends_with(ending))
        };
        let package = self.home().ok().and_then(package_of);
        let models = package
            .iter()
            .flat_map(|it| it.files.keys())
            .filter(is_model);
        let shapes = SHAPES.iter().map(|(shape, _)| shape.to_string());
        shapes.chain(models.cloned()).collect()
    }

    /// Adds a platform that has one of [`Editor::shapes`], in this level alone.
    pub fn add(&self, shape: &str, position: DVec3) -> Result<Proposal, Refusal> {
        if !position.is_finite() {
            return Err(Reason::BadValue("a position must be finite").at(None));
        }
        let stem = shape.rsplit('/').next().and_then(|it| it.split('.').next());
        let stem = stem.unwrap_or(shape).replace(['#', ':'], "");
        let name = if self.is_taken(&stem) {
            self.fresh_name(&stem, " ")
        } else {
            stem
        };
        let size = SHAPES.iter().find(|(known, _)| *known == shape);
        let position = spell_vector(position.map(|it| shortest(it, EXACT)));
        let fields = [
            (shape != "box").then(|| format!("shape = {}", string(shape))),
            size.map(|(_, size)| format!("size = {size}")),
            Some(format!("position = {position}")),
            size.map(|_| format!("color = {}", string(COLOR))),
        ];
        let fields = fields.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let statement = format!("platform({}, {{ {fields} }})", string(&name));

        let splices = [self.slot_for_statements()?.fill(&[statement])];
        self.try_out(&splices).map_err(|reason| reason.at(None))?;
        Ok(Proposal {
            made: Some(Name {
                id: format!("{}:{name}", self.home()?.name).into(),
                kind: Kind::Platform,
            }),
            ..Proposal::new(self, self.with_splices(&splices), Vec::new())
        })
    }

    /// Whether a thing of any level has this name or one that goes on from it, as `east tree` does from `east`.
    pub(super) fn is_taken(&self, name: &str) -> bool {
        self.all_things().any(|thing| {
            let rest = own_name(&thing.name).strip_prefix(name);
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        })
    }

    /// `door` gives `door 2`, and `door 2` gives `door 3`.
    pub(super) fn fresh_name(&self, name: &str, gap: &str) -> String {
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        let (gap, after) = match name[stem.len()..].parse::<u32>() {
            Ok(number) => ("", u64::from(number)),
            Err(_) => (gap, 1),
        };
        let mut names = (after + 1..).map(|number| format!("{stem}{gap}{number}"));
        names.find(|name| !self.is_taken(name)).unwrap_or_default()
    }

    /// Where a statement runs once in this level and in no other: after the last that makes its things.
    pub(super) fn slot_for_statements(&self) -> Result<Slot, Refusal> {
        let home = self.home()?;
        let main = package_of(home).and_then(|package| package.main.as_ref());
        let main = main.map(|main| Place {
            file: format!("{}/{main}", home.name).into(),
            line: 1,
        });
        let scripts = self.scripts(&home.name, main.as_slice())?;

        let is_shared = |place: &Place| {
            let mut levels = self.other_levels().iter();
            levels.any(|level| level.scripts.contains(&place.file))
        };
        let is_home = |thing: &&Placed| Name::of_placed(thing).owner() == Some(&home.name);
        let mut own = self.layout.things.iter().filter(is_home);
        let in_own_file = own.clone().rfind(|it| !it.places.iter().all(is_shared));
        let calls = in_own_file
            .or(own.next_back())
            .map(|it| calls_of(&scripts, it));
        let mut statements = IndexSet::new();
        for call in calls.iter().flatten().rev() {
            let around = call.statement.ancestors().filter(|it| it.is_statement());
            statements.extend(around.collect::<Vec<_>>().into_iter().rev());
        }
        statements.retain(|statement| statement.form() != Form::Return);
        let slots = statements
            .into_iter()
            .take(MOST_SLOTS)
            .map(Slot::after_statement);

        let main_script = scripts
            .iter()
            .find(|it| main.iter().any(|main| main.file == it.file));
        let at_end = main_script.map(|script| {
            let mut slot = Slot::at_end(script);
            if let Some(level) = self
                .layout
                .level
                .as_ref()
                .filter(|_| self.layout.levels.len() > 1)
            {
                slot.before += &format!("if world.level == {} then ", string(level));
                slot.between = " ".into();
                slot.after.insert_str(0, " end");
            }
            slot
        });
        let found = slots.chain(at_end).find(|slot| self.runs_once(slot));
        if found.is_none() {
            self.check_loaded()?;
        }
        found.ok_or_else(|| Reason::NoRoom.at(main.as_ref()))
    }

    fn runs_once(&self, slot: &Slot) -> bool {
        let splices = [slot.fill(&["platform({})"])];
        let has_one_more = |after: Layout| after.things.len() == self.layout.things.len() + 1;
        let mods = self.with_splices(&splices);
        let files = std::slice::from_ref(&slot.file);
        self.try_out(&splices).is_ok_and(has_one_more)
            && (self.others_elsewhere(&mods, files, &Place::clone)).is_ok_and(|it| it.is_empty())
    }
}

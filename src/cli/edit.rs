//! `teacup edit`.

use std::path::PathBuf;

use bevy::math::DVec3;
use teacup_mods::SearchPath;
use teacup_mods::disk::RewriteError;
use teacup_text::tell;
use teacup_tools::edit::{EXACT, Editor, History, Refusal, Wish, describe};

use super::outcome::{Outcome, show};
use super::store_options::StoreOptions;

#[derive(Debug, thiserror::Error)]
#[error("write it as three finite numbers, such as 1.5,0,-3")]
struct NotVector;

#[derive(clap::Args)]
pub(super) struct Edit {
    /// A folder, a .lua file or a name
    #[arg(value_name = "MOD")]
    r#mod: PathBuf,
    /// A thing's name, such as ledge, '#3' or 'prop #1'; or player
    thing: String,
    #[command(flatten)]
    change: Change,
    /// Print the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    store_options: StoreOptions,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Change {
    /// Put it here in the world at tick 0, with its whole motion; for a body, its spawn
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    position: Option<DVec3>,
    /// Give it this rotation, in degrees, in its parent's space
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    rotation: Option<DVec3>,
    /// Give it this size
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    size: Option<DVec3>,
    /// Make a copy under a fresh name, and place that
    #[arg(long)]
    duplicate: bool,
    /// Delete the statement or list item that makes it
    #[arg(long, conflicts_with_all = ["position", "rotation", "size", "duplicate"])]
    remove: bool,
}

fn vector(text: &str) -> Result<DVec3, NotVector> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok());
    let numbers: Option<Vec<f64>> = numbers.collect();
    let vector = numbers.and_then(|numbers| numbers.try_into().ok());
    let vector = vector.map(DVec3::from_array);
    vector.filter(|vector| vector.is_finite()).ok_or(NotVector)
}

impl Edit {
    pub fn run(self, search: SearchPath) -> Outcome {
        let mods = std::slice::from_ref(&self.r#mod);
        let request = self.store_options.request(search, mods, None)?;
        let editor = Editor::new(request.resolve(), &request.mods, request.level.as_deref());
        match self.edit(&editor) {
            Ok(()) => Ok(true),
            Err(
                wrong_call @ (Refusal::Unknown { .. }
                | Refusal::BuiltIn(_)
                | Refusal::Zip { .. }
                | Refusal::Write(RewriteError::Write(_))),
            ) => Err(wrong_call.into()),
            Err(refusal) => {
                tell(format!("error: {refusal}"));
                Ok(false)
            }
        }
    }

    fn edit(&self, editor: &Editor) -> Result<(), Refusal> {
        if !self.dry_run {
            editor.check_writable()?;
        }
        let Change {
            position,
            rotation,
            size,
            duplicate,
            remove,
        } = self.change;
        let has_pose = position.or(rotation).or(size).is_some();
        let wish = Wish::Pose {
            position,
            rotation,
            size,
        };
        let selection = editor.select(&editor.find(&self.thing)?)?;
        let proposal = if remove {
            editor.remove(&selection)?
        } else if duplicate {
            editor.duplicate_as(&selection, has_pose.then_some(&wish))?
        } else {
            editor.propose(&selection, &wish, EXACT)?
        };
        if self.dry_run {
            editor.check(&proposal)?;
        } else {
            editor.commit(&proposal, &mut History::default())?;
        }

        if proposal.is_empty() {
            tell(format!("{} is like that already", selection.name));
            return Ok(());
        }
        let diff = proposal.diff();
        show(diff.strip_suffix('\n').unwrap_or(&diff));
        if let Some(copy) = &proposal.made {
            tell(format!("the copy is called {copy}"));
        }
        if !proposal.others.is_empty() {
            tell(format!("this {}", describe(&proposal.others)));
        }
        Ok(())
    }
}

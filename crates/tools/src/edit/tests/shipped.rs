//! How much of the levels that come with Teacup can be moved.

use teacup_mods::levels_of;
use teacup_sim::script::layout::has_own_pose;
use teacup_world::testing::seeds;

use super::*;

/// Each seed tries one thing in this many, so `TEACUP_SCENES=0..16` tries them all.
const STRIDE: usize = 16;

/// For each thing that is tried, how many others move with it along all three axes, if it moves.
fn company(name: &str) -> Vec<Option<usize>> {
    let request = Request::new(SearchPath::default(), &[name.into()]).unwrap();
    let mods = request.resolve();
    let levels = levels_of(&mods)
        .unwrap()
        .iter()
        .map(|level| Some(level.as_str()));
    let mut levels: Vec<_> = levels.collect();
    if levels.is_empty() {
        levels.push(None);
    }
    let mut company = Vec::new();
    for level in levels {
        let editor = Editor::new(mods.clone(), &request.mods, level);
        let names = editor
            .names()
            .filter(|it| has_own_pose(it.kind) && !it.is_player());
        let tried = names
            .enumerate()
            .filter(|(index, _)| seeds(1).contains(&((index % STRIDE) as u64)));
        company.extend(tried.map(|(_, name)| {
            let selection = editor.select(&name).unwrap();
            let wish = Wish::position(selection.position + STEP);
            let proposal = editor.propose(&selection, &wish, EXACT);
            let proposal = proposal.inspect_err(|refusal| println!("{refusal}"));
            Some(proposal.ok()?.others.len())
        }));
    }
    company
}

#[test]
fn most_things_of_comet_and_obby_can_be_moved() {
    for name in ["comet", "obby"] {
        let company = company(name);
        let with_at_most = |most| company.iter().flatten().filter(|&&it| it <= most).count();
        let [movable, with_few, alone] = [usize::MAX, 3, 0].map(with_at_most);
        let all = company.len();
        println!(
            "{name}: of {all} things, {movable} move; {with_few} with at most 3 others, and {alone} alone"
        );
        assert!(all > 0 && 5 * movable >= 4 * all);
    }
}

//! The editor's hold on time, and its drafts.

use super::*;

fn level(ledge: f64) -> String {
    format!(
        "platform('start', {{ size = vec3(4, 1, 4), position = vec3(0, -0.5, 0) }})
         platform('ledge', {{ size = vec3(4, 1, 40), position = vec3({ledge}, -0.5, -23) }})
         prop({{ position = vec3(1, 2, 1) }})
         on('reload', function() print('reloaded') world.saved.reloaded = true end)"
    )
}

/// A jump that misses the ledge, undone and held in the editor.
fn missed() -> Game {
    let mut game = Game::new(level(20.0));
    game.run(5).hold("w").run(15).tap("space").run(75);
    game.release("w").rewind(80).playthrough.set_editing(true);
    game
}

/// Shows a draft, and leaves the file as it was.
fn draft(game: &mut Game, source: &str) -> Vec<Entry> {
    let file = game.folder.path().join("m/main.lua");
    let saved = std::fs::read(&file).unwrap();
    std::fs::write(&file, source).unwrap();
    let mods = game.playthrough.request().resolve();
    std::fs::write(&file, saved).unwrap();
    let errors = game.playthrough.show_draft(mods);
    game.look();
    errors
}

fn ghost_lands(game: &mut Game) -> bool {
    game.ghost().unwrap().last().unwrap().y > -0.1
}

#[test]
fn the_level_and_the_ghost_show_a_draft() {
    let mut game = missed();
    assert!(!ghost_lands(&mut game));
    assert_eq!(draft(&mut game, &level(0.0)), []);
    assert!(game.at("ledge").x == 0.0 && ghost_lands(&mut game));
    assert_eq!(draft(&mut game, "local = 1").len(), 1);
    assert!(game.at("ledge").x == 20.0 && !ghost_lands(&mut game));
    draft(&mut game, &level(0.0));
    game.playthrough.drop_draft();
    assert!(!ghost_lands(&mut game) && !game.playthrough.had_error());
}

#[test]
fn a_run_with_drafts_is_the_run_without() {
    let run = |drafts: &[&str]| {
        let mut game = missed();
        for source in drafts {
            draft(&mut game, source);
            game.ghost();
        }
        game.playthrough.set_editing(false);
        let mut poses = Vec::new();
        let mut note = |game: &Game| {
            let level = game.level();
            poses.extend(level.ids().map(|id| level.pose_at(id, 1.0).position));
            poses.push(game.feet());
        };
        game.hold("w").each(60, &mut note);
        game.hold("r").each(70, &mut note);
        let saved = game.ask("world.saved.reloaded");
        (poses, saved, game.playthrough.steps(), game.log)
    };
    let moved = level(0.0) + "platform('more', {})";
    assert_eq!(run(&[&moved, "local = 1", &moved]), run(&[]));
}

#[test]
fn only_a_drag_of_the_timeline_moves_time_in_the_editor() {
    let mut game = missed();
    let start = game.level().tick;
    for (scrubs, moved) in [(&[][..], 0), (&[3, -3], 0), (&[7], 7), (&[-2], 5)] {
        game.inbox.extend(scrubs.iter().copied().map(Change::Scrub));
        game.playthrough.step_in_editor(&mut game.inbox);
        game.look();
        assert_eq!(game.level().tick, start + moved);
    }
}

#[test]
fn a_mod_keeps_tab_and_its_own_action_named_edit() {
    let listener = "on('tick', function() if input.pressed(action) then print(action) end end)";
    for (action, key, is_tool) in [("map", "tab", true), ("edit", "e", false)] {
        let binding = format!("action = '{action}' input.bind(action, '{key}') ");
        let mut game = Game::on_floor(binding + listener);
        game.tap(key).run(2);
        assert_eq!(game.prints(), [action]);
        assert_eq!(game.playthrough.is_edit_a_tool(), is_tool);
    }
}

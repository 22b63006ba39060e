use super::*;
use teacup_mods::SearchPath;

#[test]
fn only_a_mod_that_is_dropped_changes_what_is_played() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("cat.png", ""),
        ("torn.zip", "PK"),
        ("ride.lua", ""),
        ("kit/mod.toml", ""),
        ("dash/mod.toml", "addon = true"),
    ];
    for (path, content) in files.map(|(path, content)| (folder.path().join(path), content)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let request = Request::new(SearchPath::default(), &[]).unwrap();
    let drop = |path: &str| dropped(&folder.path().join(path), &request);
    assert!(matches!(
        (drop("ride.lua"), drop("dash")),
        (Ok(Some(Choice::Game(_))), Ok(Some(Choice::Addon(_))))
    ));
    for (path, cause) in [
        ("cat.png", "a mod is a folder"),
        ("torn.zip", "zip"),
        ("kit", "library"),
        ("", "no main.lua"),
    ] {
        assert!(
            drop(path)
                .err()
                .is_some_and(|error| error.to_string().contains(cause)),
            "{path}"
        );
    }
}

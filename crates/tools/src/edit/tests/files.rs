use std::fs;

use teacup_mods::Origin;

use super::*;

const ONE: &str = "platform('a', { position = vec3(1, 2, 3) })\n";
const TWO_FILES: [(&str, &str); 2] = [
    (
        "m/main.lua",
        "platform('a', { position = vec3(1, require('y'), 3) })",
    ),
    ("m/y.lua", "return 2"),
];

fn entries(shop: &Workshop) -> usize {
    fs::read_dir(shop.path("")).unwrap().count()
}

#[test]
fn every_other_byte_stays() {
    let forms: [(&[u8], &[u8]); 6] = [
        (b"\xef\xbb\xbf-- Caf\xc3\xa9\r\n", b"\r\n"),
        (b"-- Caf\xe9 in Latin-1\n", b""),
        (b"#!/usr/bin/env teacup\r-- old Mac\r", b"\r"),
        (b"-- twice\r\r\n\r\r\n", b"\r\r\n\x1a"),
        (
            b"local s = 'a\\\r\n\xe2\x99\xa5' .. [[\r\n1]]\x0c\t",
            b" --[[ 1 ]]",
        ),
        (b"\xef\xbb\xbf", b""),
    ];
    for (start, end) in forms {
        let script = |x: &str| {
            [
                start,
                b"platform('a', { position = vec3(",
                x.as_bytes(),
                b", 2, 3) })",
                end,
            ]
            .concat()
        };
        let mut shop = Workshop::new(script("1"));
        shop.put("a", [-7.5, 2.0, 3.0]).unwrap();
        assert_eq!(shop.bytes("main.lua"), script("-7.5"));
        shop.duplicate("a", [0.0; 3]).unwrap();
        shop.remove("a").unwrap();
        assert!(
            shop.bytes("main.lua").starts_with(start),
            "{:?}",
            shop.bytes("main.lua").escape_ascii().to_string()
        );
    }
}

#[test]
fn a_file_that_was_saved_elsewhere_is_never_written_over() {
    let mut shop = Workshop::with(&TWO_FILES);
    fs::write(shop.path("y.lua"), "return 9").unwrap();
    let said = shop.put("a", [4.0, 5.0, 6.0]).unwrap_err();
    assert!(said.contains("y.lua has been saved elsewhere"), "{said}");
    assert_eq!((shop.main().as_str(), entries(&shop)), (TWO_FILES[0].1, 2));

    shop.read_again();
    shop.put("a", [4.0, 5.0, 6.0]).unwrap();
    let edited = shop.main();
    fs::write(shop.path("y.lua"), "return 8").unwrap();
    shop.history.undo().unwrap_err();
    assert_eq!(
        (shop.main(), shop.bytes("y.lua")),
        (edited, b"return 8".into())
    );

    fs::write(shop.path("y.lua"), "return 5").unwrap();
    assert!(shop.history.undo().unwrap());
    assert_eq!(
        (shop.main().as_str(), shop.bytes("y.lua")),
        (TWO_FILES[0].1, b"return 9".into())
    );
    assert!(!shop.history.undo().unwrap());
}

#[test]
fn a_read_only_file_stops_the_whole_edit() {
    let mut shop = Workshop::with(&TWO_FILES);
    let mut permissions = fs::metadata(shop.path("y.lua")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(shop.path("y.lua"), permissions).unwrap();
    let said = shop.put("a", [4.0, 5.0, 6.0]).unwrap_err();
    assert!(said.ends_with("y.lua: it is read-only"), "{said}");
    assert_eq!((shop.main().as_str(), entries(&shop)), (TWO_FILES[0].1, 2));
    assert!(!shop.history.can_undo());
}

#[cfg(unix)]
#[test]
fn modes_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut shop = Workshop::with(&[("m/mod.toml", ""), ("m/real/level.txt", ONE)]);
    let (real, other_name) = (shop.path("real/level.txt"), shop.folder.path().join("twin"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/level.txt", shop.path("main.lua")).unwrap();
    shop.read_again();
    shop.put("a", [4.0, 2.0, 3.0]).unwrap();
    fs::hard_link(&real, &other_name).unwrap();
    for x in [123.25, 5.0] {
        shop.put("a", [x, 2.0, 3.0]).unwrap();
        assert_eq!(
            fs::read_to_string(&other_name).unwrap(),
            ONE.replace('1', &x.to_string())
        );
    }
    assert!(shop.path("main.lua").is_symlink());
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert_eq!(fs::read_dir(shop.path("real")).unwrap().count(), 1);
}

#[test]
fn a_script_in_a_wrapper_folder_is_found() {
    let mut shop = Workshop::with(&[("m/inner/main.lua", ONE)]);
    shop.put("a", [4.0, 2.0, 3.0]).unwrap();
    assert_eq!(
        shop.bytes("inner/main.lua"),
        ONE.replace('1', "4").as_bytes()
    );
}

#[test]
fn a_dependency_is_never_changed() {
    let kit = "return function(name, at) platform(name, { position = at + vec3(0, 1, 0) }) end";
    let mut shop = Workshop::with(&[
        ("m/mod.toml", "[dependencies]\nkit = '*'"),
        (
            "m/main.lua",
            "require('kit:put')('a', vec3(1, 1, 1))\nrequire('kit:put')('b', vector.one)",
        ),
        (
            "kit/main.lua",
            "platform('theirs', { position = vec3(1, 1, 1) })",
        ),
        ("kit/put.lua", kit),
    ]);
    shop.put("a", [4.0, 5.0, 6.0]).unwrap();
    assert!(shop.main().contains("vec3(4, 4, 6)"));
    assert!(
        shop.put("b", [4.0, 5.0, 6.0])
            .unwrap_err()
            .starts_with("m/main.lua:2: no number")
    );
    let theirs = shop.editor.select(&shop.editor.find("theirs").unwrap());
    assert!(
        theirs
            .err()
            .unwrap()
            .to_string()
            .contains("only a dependency")
    );
    assert_eq!(shop.bytes("../kit/put.lua"), kit.as_bytes());
}

#[test]
fn a_built_in_mod_is_previewed_and_not_written() {
    let request = Request::new(SearchPath::default(), &["obby".into()]).unwrap();
    let editor = Editor::new(request.resolve(), &request.mods, None);
    let selection = editor.select(&editor.find("gangway").unwrap()).unwrap();
    let proposal = editor
        .propose(&selection, &Wish::position(STEP), EXACT)
        .unwrap();
    assert_eq!(proposal.lines().len(), 1);
    let written = editor.commit(&proposal, &mut History::default());
    assert!(matches!(written, Err(Refusal::BuiltIn(_))));
}

#[test]
fn trial_loads_store_nothing() {
    let mut shop = Workshop::new(format!(
        "world.saved.loads = (world.saved.loads or 0) + 1\n{ONE}"
    ));
    shop.put("a", [4.0, 5.0, 6.0]).unwrap();
    assert!(shop.request.beginning().saved.is_empty());
}

#[test]
fn a_mod_in_memory_is_written_there() {
    let origin = Origin::empty_held("m.zip");
    let files = origin.held().unwrap();
    files.write("main.lua", Vec::from(ONE).into());
    let mut request = Request::new(SearchPath::default(), &[]).unwrap();
    request.mods.push(origin.clone());
    let editor = Editor::new(request.resolve(), &request.mods, None);
    let selection = editor.select(&editor.find("a").unwrap()).unwrap();
    let proposal = editor
        .propose(
            &selection,
            &Wish::position(DVec3::new(4.0, 2.0, 3.0)),
            EXACT,
        )
        .unwrap();
    let history = &mut History::default();
    editor.commit(&proposal, history).unwrap();
    assert_eq!(
        &*files.file("main.lua").unwrap(),
        ONE.replace('1', "4").as_bytes()
    );
    editor.commit(&proposal, history).unwrap_err();
    history.undo().unwrap();
    assert_eq!(&*files.file("main.lua").unwrap(), ONE.as_bytes());
}

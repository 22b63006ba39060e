use super::*;

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn the_old_file_stays_until_its_draft_is_committed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    write_whole(&path, b"old").unwrap();
    for (commits, wanted) in [(false, "old"), (true, "new")] {
        let mut draft = UnfinishedFile::new(&path).unwrap();
        draft.write_all(b"new").unwrap();
        draft.flush().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        if commits {
            draft.commit().unwrap();
        } else {
            drop(draft);
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), wanted);
        assert_eq!(names_in(folder.path()), ["file"]);
    }
}

#[test]
#[cfg(unix)]
fn a_link_and_permissions_outlast_a_write_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    let link = folder.path().join("link");
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    write_whole(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    fs::set_permissions(&file, fs::Permissions::from_mode(0o400)).unwrap();
    assert!(
        write_whole(&file, b"x")
            .unwrap_err()
            .to_string()
            .contains("read-only")
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), "new");
}

#[test]
fn a_folder_appears_whole_or_not_at_all() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("parent/level");
    let draft = FolderDraft::new(&path).unwrap();
    draft.add("lib/a.lua", b"a").unwrap();
    assert!(draft.add("../b.lua", b"b").is_err());
    drop(draft);
    assert_eq!(names_in(root.path()), [""; 0]);

    let draft = FolderDraft::new(&path).unwrap();
    draft.add("b", b"first").unwrap();
    draft.commit().unwrap();

    let draft = FolderDraft::new(&path).unwrap();
    for name in ["a", "b", "c"] {
        draft.add(name, b"second").unwrap();
    }
    assert!(draft.commit().is_err());
    assert_eq!(names_in(&path), ["b"]);
    assert_eq!(fs::read_to_string(path.join("b")).unwrap(), "first");
}

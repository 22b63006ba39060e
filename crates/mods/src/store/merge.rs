//! Joining this copy's changes with those that another copy of the game has stored.

use serde_json::{Map, Value};

/// Makes in `theirs` the changes that lead from `before` to `ours`, key by key. Says whether that
/// replaced a value that the other copy had changed too.
pub(super) fn apply(
    before: &Map<String, Value>,
    ours: &Map<String, Value>,
    theirs: &mut Map<String, Value>,
) -> bool {
    let empty = Map::new();
    let removed = before.keys().filter(|key| !ours.contains_key(*key));
    let mut has_clash = false;
    for key in ours.keys().chain(removed) {
        let old = before.get(key);
        let new = ours.get(key);
        if old == new {
            continue;
        }
        if let (Some(Value::Object(new)), Some(Value::Object(stored))) = (new, theirs.get_mut(key))
            && let Some(old) = old.map_or(Some(&empty), Value::as_object)
            && !is_tagged(new)
            && !is_tagged(stored)
        {
            has_clash |= apply(old, new, stored);
            continue;
        }
        let stored = match new {
            Some(new) => theirs.insert(key.clone(), new.clone()),
            None => theirs.remove(key),
        };
        has_clash |= stored.as_ref() != old && stored.as_ref() != new;
    }
    has_clash
}

/// Marks an object that stands for one value that JSON lacks, such as `{"$vector": [1, 2, 3]}`.
pub const TAG: char = '$';

fn is_tagged(object: &Map<String, Value>) -> bool {
    object.keys().next().is_some_and(|key| key.starts_with(TAG))
}

//! Joining this copy's changes with those that another copy of the game has stored.

use serde_json::{Map, Value};

/// The values that both copies changed, each by the keys that lead to it.
pub(super) type Clashes = Vec<Vec<String>>;

/// Makes in `theirs` the changes that lead from `before` to `ours`, key by key.
pub(super) fn apply(
    before: &Map<String, Value>,
    ours: &Map<String, Value>,
    theirs: &mut Map<String, Value>,
) -> Clashes {
    let empty = Map::new();
    let removed = before.keys().filter(|key| !ours.contains_key(*key));
    let mut clashes = Clashes::new();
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
            for inner in apply(old, new, stored) {
                clashes.push([vec![key.clone()], inner].concat());
            }
            continue;
        }
        let stored = match new {
            Some(new) => theirs.insert(key.clone(), new.clone()),
            None => theirs.remove(key),
        };
        // Two copies that each add one to a count reach the same number, and one addition is lost.
        let may_be_tally = matches!(new, Some(Value::Number(_) | Value::Array(_)));
        if stored.as_ref() != old && (stored.as_ref() != new || may_be_tally) {
            clashes.push(vec![key.clone()]);
        }
    }
    clashes
}

/// Marks an object that stands for one value that JSON lacks, such as `{"$vector": [1, 2, 3]}`.
pub const TAG: char = '$';

fn is_tagged(object: &Map<String, Value>) -> bool {
    object.keys().next().is_some_and(|key| key.starts_with(TAG))
}

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::store::{Shelf, Store};

thread_local! {
    static TEXTS: RefCell<BTreeMap<String, String>> = RefCell::default();
    static IS_FULL: Cell<bool> = const { Cell::new(false) };
}

const SHELF: Shelf = Shelf {
    read: |name| TEXTS.with_borrow(|texts| texts.get(name).cloned()),
    write: |name, text| {
        if IS_FULL.get() {
            return Err(std::io::Error::other("it is full"));
        }
        TEXTS.with_borrow_mut(|texts| texts.insert(name.into(), text.into()));
        Ok(())
    },
};

fn save(store: &Store, data: Value) {
    store.set_saved("m", move || data.as_object().unwrap().clone());
}

fn stored() -> Value {
    json!(*Store::on_shelf(SHELF).saved("m"))
}

#[test]
fn two_tabs_keep_each_others_changes() {
    let tabs = [Store::on_shelf(SHELF), Store::on_shelf(SHELF)];
    assert!(tabs.iter().all(|tab| tab.saved("m").is_empty()));
    save(&tabs[0], json!({"coins": 1, "best": 5}));
    save(&tabs[1], json!({"keys": 2, "best": 7}));
    tabs.iter().for_each(|tab| tab.flush().unwrap());
    assert_eq!(stored(), json!({"coins": 1, "keys": 2, "best": 7}));
    let aside = (SHELF.read)("saved-m.other.json").unwrap();
    assert!(aside.contains("\"best\":5"), "{aside}");
}

#[test]
fn a_full_shelf_is_reported_and_tried_again() {
    let store = Store::on_shelf(SHELF);
    save(&store, json!({"coins": 1}));
    IS_FULL.set(true);
    let fault = store.flush().unwrap_err().to_string();
    assert!(fault.contains("it is full"), "{fault}");
    IS_FULL.set(false);
    store.flush().unwrap();
    assert_eq!(stored(), json!({"coins": 1}));
}

#[test]
fn damaged_and_newer_texts_are_never_lost() {
    (SHELF.write)("saved-m.json", "{ half").unwrap();
    assert_eq!(stored(), json!({}));
    assert_eq!((SHELF.read)("saved-m.unreadable.json").unwrap(), "{ half");

    let newer = r#"{"format": 2, "data": {}}"#;
    (SHELF.write)("saved-m.json", newer).unwrap();
    let store = Store::on_shelf(SHELF);
    save(&store, json!({"coins": 1}));
    assert!(store.flush().is_err());
    assert_eq!((SHELF.read)("saved-m.json").unwrap(), newer);
}

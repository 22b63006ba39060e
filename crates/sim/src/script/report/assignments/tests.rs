use super::*;

#[test]
fn the_line_that_assigns_is_found_among_those_that_only_mention() {
    let decoys = "state.door = nil\nstate.list = state.list or {}\nprint(state.door, state.list[1]) -- state.door = f()\n";
    for (line, names) in [
        ("state.door = platform('door', {})", &["state", "door"][..]),
        ("state['door'] = gate", &["state", "door"]),
        ("state.door = state.door or gate", &["state", "door"]),
        ("function state.door() end", &["state", "door"]),
        ("state.list[#state.list + 1] = gate", &["state", "list"]),
        ("table.insert(state.list, gate)", &["state", "list"]),
        ("room.lamp = gate", &["state", "list", "lamp"]),
        ("add({ lamp = gate })", &["state", "list", "lamp"]),
        ("state[name] = gate", &["state", "computed"]),
    ] {
        let source = format!("{decoys}{line}\nprint(state.door, lamp)");
        let (_, offset) = best_in(source.as_bytes(), names).unwrap();
        assert_eq!(line_at(source.as_bytes(), offset), 4, "{line}");
    }
}

use super::*;

fn describe(value: HeapValue) -> String {
    match value {
        HeapValue::Boolean(value) => value.to_string(),
        HeapValue::Number(value) => value.to_string(),
        HeapValue::Vector(value) => format!("{value:?}"),
        HeapValue::String(bytes) => clipped(bytes),
        HeapValue::Table(table) => format!("table {}", table.address()),
        HeapValue::Handle(bits) => format!("handle {bits}"),
        HeapValue::Function(address) => format!("function {address}"),
        HeapValue::Other(address) => format!("other {address}"),
    }
}

/// This fails if an upgrade of Luau changes how tables or strings are laid out.
#[test]
fn the_heap_shows_what_the_stack_does() {
    let vm = new_vm();
    run(
        &vm,
        "t = { 'one', nil, 3.5, gone = 1 } t.gone = nil
         for _, v in { true, false, -7, 'word', vector.create(1, 2, 3), {}, next, coroutine.create(next) } do
           t[v] = v
         end",
    );
    let job = |lua: Lua| {
        lua.get_field(Lua::GLOBALS, "t");
        let index = lua.top();
        lua.push_handle(u64::MAX);
        lua.push_handle(5);
        lua.set(index);
        let heap = lua.heap();
        // SAFETY: the state is live.
        assert_eq!(lua.top(), unsafe { mlua_sys::lua_gettop(lua.state) });
        let mut expected = Vec::new();
        let _ = lua.each(index, |key, value| {
            expected.push([key, value].map(|index| describe(heap.value(index).unwrap())));
            Ok::<_, ()>(())
        });
        let entries = heap.table(index).unwrap().entries();
        let read: Vec<_> = entries
            .map(|(key, value)| [key, value].map(describe))
            .collect();
        assert_eq!(read, expected);
        assert_eq!(read.len(), 11);
        assert!(read.iter().any(|entry| *entry == ["3", "3.5"]));
        for word in [
            "true", "false", "-7", "word", "Vec3", "table", "function", "other", "handle",
        ] {
            assert!(read.iter().any(|[key, _]| key.starts_with(word)), "{word}");
        }
    };
    vm.enter(Allowance::Host, job).unwrap();
}

#[test]
fn a_kept_table_is_read_with_no_job_and_cannot_be_rolled_back_meanwhile() {
    let vm = new_vm();
    run(&vm, "t = { word = 'w' }");
    let job = |lua: Lua| {
        lua.get_field(Lua::GLOBALS, "t");
        lua.keep(-1)
    };
    let key = vm.enter(Allowance::Host, job).unwrap();
    let checkpoint = vm.checkpoint();
    let heap = vm.heap();
    let table = heap.kept_table(key).unwrap();
    assert_eq!(table.field("word").map(describe).as_deref(), Some("w"));
    assert!(table.field("missing").is_none());
    assert!(vm.roll_back(&checkpoint).is_err());
}

#[test]
fn nothing_is_collected_under_a_view() {
    let vm = new_vm();
    run(
        &vm,
        "function churn() for i = 1, 3000 do local _ = string.rep('b', 200) .. i end end",
    );
    let job = |lua: Lua| {
        lua.push_bytes("a".repeat(203));
        let heap = lua.heap();
        let value = heap.value(-1).unwrap();
        lua.pop(1);
        lua.get_field(Lua::GLOBALS, "churn");
        lua.call(0, 0);
        describe(value)
    };
    assert_eq!(vm.enter(Allowance::Tick, job).unwrap(), "a".repeat(203));
}

#[test]
fn a_survey_sorts_all_that_it_reaches_and_counts_what_is_not_plain() {
    let vm = new_vm();
    let survey = |source: &str, most_slots| {
        run(&vm, source);
        let heap = vm.heap();
        let root = heap.table(Lua::GLOBALS).unwrap().field("t").unwrap();
        heap.sort_loops_within(root.table(), most_slots, 3).oddities
    };
    let order = || {
        run(
            &vm,
            "local all = '' for key in t[2] do all ..= key end return all",
        )
    };
    let shared = "local one = { z = 1, a = 2, m = 3, q = 4, b = 5, k = 6 } t = { 1, one, one }";
    assert_eq!(survey(shared, 1), 0);
    assert_ne!(order(), "abkmqz");
    assert_eq!(survey(shared, 100), 0);
    assert_eq!(order(), "abkmqz");
    assert_eq!(
        survey("t = { print, [{}] = 1, { { {} } } } t.own = t", 100),
        4
    );
}

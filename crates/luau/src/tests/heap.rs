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
fn a_kept_table_is_read_and_its_numbers_replaced_in_place() {
    let vm = new_vm();
    run(
        &vm,
        "open = { 'one', n = 1, word = 'w' } frozen = table.freeze(setmetatable({ n = 1 }, {}))",
    );
    let job = |lua: Lua| {
        let kept = ["open", "frozen"].map(|name| {
            lua.get_field(Lua::GLOBALS, name);
            lua.keep(-1)
        });
        let heap = lua.heap();
        let [open, frozen] = [0, 1].map(|at| heap.kept_table(kept[at].key()).unwrap());
        assert_eq!(open.address(), lua.identity(-2));
        assert!(frozen.has_metatable() && !open.has_metatable());
        assert_eq!(open.item(1).map(describe).as_deref(), Some("one"));
        assert!(open.item(0).is_none() && open.item(2).is_none());
        assert!(heap.replace_number(open, "n", 2.0));
        assert!(!heap.replace_number(open, "word", 2.0));
        assert!(!heap.replace_number(open, "missing", 2.0));
        assert!(!heap.replace_number(frozen, "n", 2.0));
    };
    vm.enter(Allowance::Host, job).unwrap();
    run(
        &vm,
        "assert(open.n == 2 and open.word == 'w' and frozen.n == 1)",
    );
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

#[cfg(unix)]
#[test]
fn any_write_breaks_a_seal_and_nothing_else_does() {
    let vm = new_vm();
    run(&vm, "t = table.create(100000, 0)");
    vm.enter(Allowance::Host, |lua| lua.heap().watch_writes())
        .unwrap();
    let seal_middle = |lua: Lua| {
        lua.get_field(Lua::GLOBALS, "t");
        let heap = lua.heap();
        let mut pages = PageSet::default();
        let table = heap.table(-1).unwrap();
        heap.add_pages(&table.slot_memory(50_000..50_010), &mut pages);
        heap.add_pages(&[table.header_memory()], &mut pages);
        let seal = heap.seal(pages).unwrap();
        heap.protect_sealed();
        seal
    };
    let holds = |seal: &Seal| {
        vm.enter(Allowance::Host, |lua| lua.heap().is_unbroken(seal))
            .unwrap()
    };
    // A page that has just been written waits some rounds before it is protected again.
    let settled = || {
        let mut seals = (0..600).map(|_| vm.enter(Allowance::Host, seal_middle).unwrap());
        seals.find(holds).unwrap()
    };
    run(&vm, "function far() t[9000] = 1 end");
    let seal = settled();
    call(&vm, "far");
    assert!(holds(&seal));

    let before = vm.checkpoint();
    for write in [
        "t[50005] = 1",
        "table.move({ 2 }, 1, 1, 50001, t)",
        "table.remove(t, 1)",
        "t.x = 1",
    ] {
        run(&vm, &format!("function write() {write} end"));
        let seal = settled();
        call(&vm, "write");
        assert!(!holds(&seal), "{write}");
        settled();
        assert!(!holds(&seal), "{write}, once its page is protected again");
    }
    let seal = settled();
    vm.roll_back(&before).unwrap();
    assert!(!holds(&seal));
    assert_eq!(run(&vm, "return t[50004]"), "0");
}

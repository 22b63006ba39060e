use super::*;

/// A state in which `mark(t)` gives a table sorted loops.
fn marking_vm() -> Vm {
    let vm = new_vm();
    let mark: Native = |lua| {
        let heap = lua.heap();
        heap.sort_loops_over(heap.table(1).unwrap());
        Ok(1)
    };
    let install = |lua: Lua| {
        lua.push_native(c"mark", mark, false);
        lua.set_field(Lua::GLOBALS, "mark");
    };
    vm.enter(Allowance::Host, install).unwrap();
    vm
}

const LOOPS: [&str; 8] = [
    "for k in pairs(t) do see(k) end",
    "for k in t do see(k) end",
    "for k in next, t do see(k) end",
    "for k, _, _, _ in nil or t do see(k) end",
    "local p = pairs for k in p(t) do see(k) end",
    "for k in pairs(table.clone(t)) do see(k) end",
    "table.foreach(t, see)",
    "for k in pairs(t) do t[k] = nil see(k) end",
];
const NEXT_LOOPS: [&str; 4] = [
    "local k = next(t) while k ~= nil do see(k) k = next(t, k) end",
    "local f, s = pairs(t) local k = f(s) while k ~= nil do see(k) k = f(s, k) end",
    "local k = next(t) while k ~= nil do see(k) t[k] = nil k = next(t, k) end",
    "while next(t) ~= nil do see((next(t))) t[next(t)] = nil end",
];

#[test]
fn a_marked_table_goes_in_the_order_of_its_keys_however_it_was_filled() {
    let keys = [
        "-2", "0", "1", "1.5", "2", "3", "40", "'a'", "'ab'", "'b'", "false", "true",
    ];
    let expected = keys.join(" ").replace('\'', "");
    let mut rng = fastrand::Rng::with_seed(5);
    // Naming `_G` makes Luau look its built-in functions up, which takes loops another way.
    for prelude in ["", "local _ = _G"] {
        let vm = marking_vm();
        for body in LOOPS.iter().chain(&NEXT_LOOPS) {
            let mut shuffled = keys;
            rng.shuffle(&mut shuffled);
            let passing = rng.usize(..60);
            let source = format!(
                "{prelude} local t, seen = mark({{}}), {{}}
                 for i = 1, {passing} do t[i * 7] = 1 end
                 for _, k in ipairs({{ {} }}) do t[k] = true end
                 for i = 1, {passing} do t[i * 7] = nil end
                 local function see(k) table.insert(seen, tostring(k)) end
                 {body} return table.concat(seen, ' ')",
                shuffled.join(", ")
            );
            assert_eq!(run(&vm, &source), expected, "{body}");
        }
    }
}

#[test]
fn tables_and_functions_as_keys_go_in_one_order_wherever_they_lie() {
    for key in [
        "{ id = i }",
        "{ inner = { id = i } }",
        "{}",
        "function() return i end",
    ] {
        for body in LOOPS {
            let order = |padding: usize| {
                let source = format!(
                    "local t, ids, seen, padding = {{}}, {{}}, {{}}, {{}}
                     for i = 1, 20 do
                       for _ = 1, i * {padding} % 7 do table.insert(padding, {key}) end
                       local k = {key}
                       t[k], ids[k] = i, i
                     end
                     local function see(k) table.insert(seen, ids[k]) end
                     {body} return #seen .. ': ' .. table.concat(seen, ' ')"
                );
                run(&new_vm(), &source)
            };
            assert!(order(0).starts_with("20: "));
            assert_eq!(order(0), order(3), "{key} in {body}");
        }
    }
}

/// Stored levels and recordings may depend on it.
#[test]
fn any_other_table_keeps_the_order_and_the_errors_of_luau() {
    let vm = new_vm();
    let odd = [
        "for _ in 5 do end",
        "pairs()",
        "next(7)",
        "next(t, 'absent')",
        "for _ in next, 5 do end",
    ];
    let custom = "for k in setmetatable({ [t] = 1 }, { __iter = function() return next, t end }) do see(k) end";
    for body in LOOPS.iter().chain(&NEXT_LOOPS).chain(&odd).chain([&custom]) {
        let source = format!(
            "local t, seen = {{ 1, 2, zebra = 1, ant = 2, moth = 3, [9] = 4, [-1] = 5 }}, {{}}
             local function see(k) table.insert(seen, k) end
             local _, fault = pcall(function() {body} end) return fault or table.concat(seen, ' ')"
        );
        let expected = run_in_plain_luau(&source).unwrap();
        assert_eq!(run(&vm, &source), expected, "{body}");
    }
}

#[test]
fn next_sees_a_key_that_was_added_in_an_earlier_job() {
    let vm = marking_vm();
    assert_eq!(
        run(&vm, "t = mark({ a = 1, b = 1, d = 1 }) return next(t, 'a')"),
        "b"
    );
    assert_eq!(run(&vm, "t.c = 1 return next(t, 'b')"), "c");
}

#[test]
fn a_loop_works_in_a_function_with_many_constants() {
    let constants: Vec<_> = (0..1500).map(|number| format!("'k{number}'")).collect();
    let source = format!(
        "local list = {{ {} }} for k in mark({{ z = 1, y = 1, x = 1 }}) do return k .. math.abs(-#list) end",
        constants.join(", ")
    );
    assert_eq!(run(&marking_vm(), &source), "x1500");
}

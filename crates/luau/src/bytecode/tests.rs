#[test]
fn the_compiler_writes_the_version_that_is_read() {
    let bytecode = crate::source::plain_bytecode(b"return 1");
    assert_eq!(
        bytecode[..2],
        super::VERSION,
        "Luau's bytecode has changed: compare this file and opcodes.rs with its Bytecode.h"
    );
}

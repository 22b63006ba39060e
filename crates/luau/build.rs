//! Compiles Luau. mlua-sys would do that with Luau's assertions on in every profile.

use std::env;

fn main() {
    let mut flags = env::var("LUAU_CXXFLAGS").unwrap_or_default();
    if env::var_os("CARGO_FEATURE_ASSERTIONS").is_none() {
        flags += " -DNDEBUG";
    }
    // On Arm, GCC and Clang would fuse a multiplication with an addition, which changes the last bit.
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|kind| kind != "msvc") {
        flags += " -ffp-contract=off";
    }
    // SAFETY: no other thread has been started. The builder takes flags in no other way.
    unsafe { env::set_var("LUAU_CXXFLAGS", flags) };
    luau0_src::Build::new().build().print_cargo_metadata();
}

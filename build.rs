//! What Cargo.toml cannot say.

use std::path::Path;

fn main() {
    println!("cargo:rerun-if-changed=build.rs");

    // Windows gives the main thread 1 MB of stack, where Linux gives 8, and Luau recurses deeply.
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-gnu") {
        println!("cargo:rustc-link-arg-bins=-Wl,--stack,8388608");
    } else if target.ends_with("windows-msvc") {
        println!("cargo:rustc-link-arg-bins=/STACK:8388608");
    }

    write_gamepad_mappings();
}

/// Copies SDL's mappings for Linux, one to a line, out of the C array that holds them.
fn write_gamepad_mappings() {
    let header = Path::new(sdl3_src::SOURCE_DIR).join("src/joystick/SDL_gamepad_db.h");
    let header = std::fs::read_to_string(header).expect("SDL's source has its list of gamepads");
    let mappings: Vec<_> = header
        .lines()
        .skip_while(|line| !line.contains("SDL_JOYSTICK_LINUX"))
        .take_while(|line| !line.starts_with("#endif"))
        .filter_map(|line| line.split('"').nth(1))
        .collect();
    let folder = std::env::var_os("OUT_DIR").expect("Cargo names a folder to write in");
    std::fs::write(Path::new(&folder).join("gamepads.txt"), mappings.join("\n"))
        .expect("Cargo's folder can be written in");
}

//! Asking the system what each key types, by its scan code.

/// Under Wayland, the X server that runs beside it has the same layout.
#[cfg(target_os = "linux")]
pub(super) fn layout() -> Option<impl Fn(u8) -> Option<char>> {
    use x11rb::protocol::xkb::{self, ConnectionExt as _};
    use x11rb::protocol::xproto::ConnectionExt as _;
    use xkeysym::Keysym;

    /// X numbers a key this much higher than the kernel does.
    const FIRST_CODE: u8 = 8;
    const KEYS: u8 = 64;

    let (server, _) = x11rb::connect(None).ok()?;
    server.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let state = server.xkb_get_state(xkb::ID::USE_CORE_KBD.into());
    let group = u8::from(state.ok()?.reply().ok()?.group);
    let mapping = server.get_keyboard_mapping(FIRST_CODE, KEYS);
    let mapping = mapping.ok()?.reply().ok()?;
    // A key's list begins with its plain and shifted symbols in the first layout, and then in the second.
    let column = [0, 2].get(usize::from(group)).copied()?;
    Some(move |scan_code| {
        let row = usize::from(scan_code) * usize::from(mapping.keysyms_per_keycode);
        match Keysym::new(*mapping.keysyms.get(row + column)?) {
            Keysym::dead_acute => Some('´'),
            Keysym::dead_circumflex => Some('^'),
            Keysym::dead_diaeresis => Some('¨'),
            Keysym::dead_grave => Some('`'),
            Keysym::dead_tilde => Some('~'),
            symbol => symbol.key_char().filter(|typed| !typed.is_control()),
        }
    })
}

#[cfg(windows)]
pub(super) fn layout() -> Option<impl Fn(u8) -> Option<char>> {
    use winit::keyboard::PhysicalKey;
    use winit::platform::scancode::PhysicalKeyExtScancode;

    Some(|scan_code: u8| {
        let key = PhysicalKey::from_scancode(scan_code.into());
        key_names::physical_key_name(key).parse().ok()
    })
}

#[cfg(not(any(target_os = "linux", windows)))]
pub(super) fn layout() -> Option<fn(u8) -> Option<char>> {
    None
}

//! What the game asks of the page.

use std::cell::OnceCell;
use std::io;

use wasm_bindgen::prelude::{JsCast, JsValue, wasm_bindgen};

use teacup_mods::store::Shelf;

#[wasm_bindgen]
extern "C" {
    /// The object that the page hands to `start`. `web/` documents its methods.
    pub type Host;

    #[wasm_bindgen(method)]
    fn read(this: &Host, name: &str) -> Option<String>;
    #[wasm_bindgen(method, catch)]
    fn write(this: &Host, name: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    pub fn ready(this: &Host);
    #[wasm_bindgen(method)]
    pub fn playing(this: &Host, is_playing: bool);
    #[wasm_bindgen(method)]
    pub fn failed(this: &Host, text: &str);
    #[wasm_bindgen(method)]
    pub fn problems(this: &Host, json: &str);
    /// The page keeps the bytes, so it is given a copy and not a view of the module's memory.
    #[wasm_bindgen(method)]
    pub fn edited(this: &Host, zip: &str, path: &str, bytes: Vec<u8>);
    #[wasm_bindgen(method)]
    pub fn open(this: &Host, zip: &str, path: &str, line: u32);

    #[wasm_bindgen(js_namespace = console)]
    fn log(text: &str);
}

thread_local! {
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

/// Where the page keeps saves, settings and preferences.
pub const SHELF: Shelf = Shelf {
    read: |name| with(|host| host.read(name)),
    write: |name, text| {
        with(|host| host.write(name, text)).map_err(|thrown| {
            let error = thrown.dyn_ref::<js_sys::Error>();
            let words = error.map_or(thrown.as_string(), |error| Some(error.message().into()));
            io::Error::other(words.unwrap_or_else(|| "the browser refuses it".into()))
        })
    },
};

/// Sends what would go to the terminal to the browser's console, and a panic to the page.
pub fn connect(host: Host) {
    HOST.with(|cell| _ = cell.set(host));
    teacup_text::tell_through(log);
    std::panic::set_hook(Box::new(|panic| {
        log(&panic.to_string());
        with(|host| host.failed(&panic.to_string()));
    }));
}

pub fn with<T>(job: impl FnOnce(&Host) -> T) -> T {
    HOST.with(|host| job(host.get().expect("the page has called `start`")))
}

// Whether this browser can run a game, found out before the large download.

/** A module with one function that uses the two newest features that Teacup needs. */
// prettier-ignore
const SIMD_AND_EXCEPTIONS = Uint8Array.of(
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, // the header
  1, 4, 1, 0x60, 0, 0, // a type with no parameters or results
  3, 2, 1, 0, // a function of that type
  10, 13, 1, 11, 0, // its code:
  0x06, 0x40, 0x41, 0, 0xfd, 0x0f, 0x1a, 0x19, 0x0b, 0x0b, // try, i32.const 0, i8x16.splat, drop, catch_all, end, end
);

/**
 * Throws the reason why no game can run here, if there is one.
 * @returns {{ slow: boolean }} Whether it is a phone, or draws with no GPU.
 */
export function checkSupport() {
  if (location.protocol === "file:") {
    throw new Error(
      "A browser does not load a game from a file on the disk. Upload this folder to a web host, " +
        "or run “python3 -m http.server” in it and open http://localhost:8000.",
    );
  }
  if (!globalThis.WebAssembly?.validate(SIMD_AND_EXCEPTIONS)) {
    throw new Error(
      "This browser is too old for the game, or has WebAssembly switched off. Try a current Firefox, Chrome or Safari.",
    );
  }
  const graphics = document.createElement("canvas").getContext("webgl2");
  if (!graphics) {
    throw new Error(
      "The game needs WebGL2, which this browser lacks or has switched off. " +
        "Switch on graphics acceleration in its settings, or try another browser.",
    );
  }
  const names = graphics.getExtension("WEBGL_debug_renderer_info");
  const renderer = graphics.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? graphics.RENDERER);
  graphics.getExtension("WEBGL_lose_context")?.loseContext();
  return { slow: /swiftshader|llvmpipe|basic render/i.test(renderer) || matchMedia("(pointer: coarse)").matches };
}

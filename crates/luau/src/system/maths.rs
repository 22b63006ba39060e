//! One maths library for every system, so that the same input gives the same trace everywhere.
//!
//! Systems' own `sin` and `pow` differ in the last bit. These take their place when the program is
//! linked, for Luau, for Rapier and for Rust's `f64::sin` alike. The functions that IEEE 754 fixes,
//! such as `sqrt` and `fmod`, are left alone.

use std::mem::MaybeUninit;

macro_rules! replace {
    ($number:ty: $($of_one:ident)*; $($of_two:ident)*) => {
        // SAFETY, for each name: it has the signature and the meaning of C's function.
        $(#[unsafe(no_mangle)]
        extern "C" fn $of_one(x: $number) -> $number {
            libm::$of_one(x)
        })*
        $(#[unsafe(no_mangle)]
        extern "C" fn $of_two(x: $number, y: $number) -> $number {
            libm::$of_two(x, y)
        })*
    };
}

replace!(f64: sin cos tan asin acos atan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p cbrt; atan2 pow hypot);
replace!(f32: sinf cosf tanf asinf acosf atanf sinhf coshf tanhf expf exp2f expm1f logf log2f log10f log1pf cbrtf; atan2f powf hypotf);

/// Compilers join the sine and the cosine of one angle into a call of this.
#[unsafe(no_mangle)]
extern "C" fn sincos(angle: f64, sine: &mut MaybeUninit<f64>, cosine: &mut MaybeUninit<f64>) {
    sine.write(libm::sin(angle));
    cosine.write(libm::cos(angle));
}

#[unsafe(no_mangle)]
extern "C" fn sincosf(angle: f32, sine: &mut MaybeUninit<f32>, cosine: &mut MaybeUninit<f32>) {
    sine.write(libm::sinf(angle));
    cosine.write(libm::cosf(angle));
}

/// Apple's compilers call these two instead.
#[cfg(target_vendor = "apple")]
mod apple {
    #[repr(C)]
    struct Pair<T>(T, T);

    #[unsafe(no_mangle)]
    extern "C" fn __sincos_stret(angle: f64) -> Pair<f64> {
        Pair(libm::sin(angle), libm::cos(angle))
    }

    #[unsafe(no_mangle)]
    extern "C" fn __sincosf_stret(angle: f32) -> Pair<f32> {
        Pair(libm::sinf(angle), libm::cosf(angle))
    }
}

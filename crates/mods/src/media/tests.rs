use std::sync::Arc;

use image::ImageFormat;

use super::{Decode, DecodeContext, DecodeError, Media};
use crate::Contents;
use crate::image::Texture;
use crate::model::Drawing;
use crate::model::testing::{Sample, image_file, package, png};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn fault_of(bytes: &[u8]) -> String {
    let package = package(&[("a.png", bytes)]);
    let loaded = Media::default().load::<Texture>(&package, "a.png");
    loaded.unwrap_err().to_string()
}

#[test]
fn an_image_that_is_cut_anywhere_before_its_last_pixel_is_refused() {
    // What follows a PNG's pixels is two checksums and the end chunk.
    for (format, trailer) in [
        (ImageFormat::Png, 20),
        (ImageFormat::Jpeg, 0),
        (ImageFormat::WebP, 0),
    ] {
        let whole = image_file(40, RED, format);
        let package = package(&[("a.png", &whole)]);
        let (_, texture) = Media::default().load::<Texture>(&package, "a.png").unwrap();
        assert_eq!((texture.image.width, texture.image.height), (40, 40));
        for length in (0..whole.len() - trailer).step_by(3) {
            assert!(fault_of(&whole[..length]).starts_with("m/a.png is "));
        }
    }
}

#[test]
fn an_oversized_image_is_refused_from_its_header() {
    let mut jpeg = image_file(8, RED, ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|two| two == [0xff, 0xc0]).unwrap();
    jpeg[frame + 7..frame + 9].copy_from_slice(&8193_u16.to_be_bytes());
    assert_eq!(
        fault_of(&jpeg),
        "m/a.png is 8193 by 8 pixels; the limit is 8,192 a side"
    );
}

/// A file whose first byte says how many quarters of a gigabyte it decodes to.
#[derive(Debug)]
struct Heavy;

impl Decode for Heavy {
    fn decode(bytes: &Contents, context: &mut DecodeContext) -> Result<Self, DecodeError> {
        context.reserve(u64::from(bytes[0]) << 28)?;
        Ok(Self)
    }
}

#[test]
fn all_kinds_share_one_limit_and_a_reload_counts_afresh() {
    let package = package(&[
        ("a.bin", &[3]),
        ("b.bin", &[1]),
        ("c.bin", &[2]),
        ("d.png", &png(RED)),
    ]);
    let mut media = Media::default();
    for path in ["a.bin", "b.bin", "a.bin"] {
        media.load::<Heavy>(&package, path).unwrap();
    }
    let fault = media
        .load::<Texture>(&package, "d.png")
        .unwrap_err()
        .to_string();
    assert!(
        fault.starts_with("m/d.png ") && fault.ends_with("1 GB"),
        "{fault}"
    );

    let mut media = media.for_reload(|_| false);
    media.load::<Heavy>(&package, "c.bin").unwrap();
    media.load::<Texture>(&package, "d.png").unwrap();
    assert!(media.load::<Heavy>(&package, "a.bin").is_err());
}

#[test]
fn a_save_is_decoded_again_and_a_broken_one_leaves_the_old() {
    let glb = Sample::square().textured("skin.png").glb();
    let with_skin = |skin: &[u8]| package(&[("a.glb", &glb), ("b.glb", &glb), ("skin.png", skin)]);
    let mut media = Media::default();
    let red = with_skin(&png(RED));
    let (name, first) = media.load::<Drawing>(&red, "a.glb").unwrap();
    let (_, twin) = media.load::<Drawing>(&red, "b.glb").unwrap();
    assert!(Arc::ptr_eq(
        &first.textures[0].image,
        &twin.textures[0].image
    ));

    media = media.for_reload(|_| false);
    let (_, unchanged) = media.load::<Drawing>(&red, "a.glb").unwrap();
    assert!(Arc::ptr_eq(&first, &unchanged));

    // From here on the top level does not ask for it: only a thing still uses it.
    let broken = with_skin(&png(RED)[..40]);
    let is_in_use = |file: &str| file == &*name;
    media = media.for_reload(is_in_use);
    let faults = media.finish_reload(|_| Some(&broken));
    assert_eq!(
        Vec::from_iter(faults.iter().map(ToString::to_string)),
        ["m/a.glb uses the image \"skin.png\", which is truncated"]
    );
    assert!(Arc::ptr_eq(&first, &media.get(&name).unwrap()));

    let blue = with_skin(&png(BLUE));
    // A clone in a snapshot keeps nothing alive in the original.
    let _snapshot = media.clone();
    media = media.for_reload(is_in_use);
    assert!(media.finish_reload(|_| Some(&blue)).is_empty());
    assert!(media.get::<Drawing>("m/b.glb").is_none());
    let saved = media.get::<Drawing>(&name).unwrap();
    assert_ne!(saved.fingerprint, first.fingerprint);
}

#[test]
fn a_clone_counts_only_what_it_has_loaded_itself() {
    let package = package(&[("a.bin", &[3]), ("b.bin", &[3])]);
    let mut media = Media::default();
    let mut earlier = media.clone();
    media.load::<Heavy>(&package, "a.bin").unwrap();
    assert!(media.load::<Heavy>(&package, "b.bin").is_err());
    earlier.load::<Heavy>(&package, "b.bin").unwrap();
}

#[test]
fn a_file_that_is_only_kept_takes_none_of_the_limit() {
    let saved = package(&[("a.bin", &[3]), ("b.bin", &[3])]);
    let mut media = Media::default();
    media
        .load::<Heavy>(&package(&[("a.bin", &[1])]), "a.bin")
        .unwrap();
    media = media.for_reload(|_| false);
    assert!(media.finish_reload(|_| Some(&saved)).is_empty());
    media.load::<Heavy>(&saved, "b.bin").unwrap();
    assert!(media.load::<Heavy>(&saved, "a.bin").is_err());
}

#[test]
fn a_file_of_another_program_is_told_what_to_export() {
    for (path, advice) in [
        ("hero.FBX", "export it as glTF"),
        ("hero.blend", "File > Export > glTF 2.0"),
        ("hero.psd", "export it as PNG"),
        ("hero.m4a", "export it as Ogg Vorbis"),
        ("hero.txt", "the kinds are: glb, gltf"),
    ] {
        let package = package(&[(path, b"")]);
        let fault = Media::default()
            .load::<Drawing>(&package, path)
            .unwrap_err();
        assert!(fault.to_string().contains(advice), "{fault}");
    }
}

use glam::{Vec2, Vec3};
use serde_json::Value;

use crate::model::testing::variants::{model_in, shape_in};
use crate::model::testing::{package, png};
use crate::model::{ShapeFile, Triangles};

const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

fn triangles(text: &str) -> Triangles {
    let package = package(&[]);
    let file = ShapeFile::open(text.as_bytes(), &package, "a.obj").unwrap();
    file.triangles().unwrap()
}

/// The area of each triangle, along its normal.
fn areas(all: &Triangles) -> impl Iterator<Item = Vec3> {
    all.indices.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|at| all.vertices[at as usize]);
        (b - a).cross(c - a) / 2.0
    })
}

fn drawn(files: &[(&str, &[u8])]) -> Value {
    let model = model_in(&package(files), files[0].0).unwrap();
    serde_json::from_slice(&gltf::Glb::from_slice(&model.glb).unwrap().json).unwrap()
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let plain = format!("{SQUARE}f 1/1 2/2 3/3 4/4\n");
    for text in [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace(' ', "\t"),
        plain.replace('\n', " # a remark\n  "),
        plain.replace("2/2 ", "2/2 \\\n"),
        plain.replace("v 2 0 0", "v 2 0 0 1 0 0 1"),
        plain.replace("1/1 2/2 3/3 4/4", "-4 -3 -2 -1"),
        plain.trim_end().into(),
        format!("\u{feff}{plain}usemtl\nl 1 2\ns 1\ng\n"),
    ] {
        let area: Vec3 = areas(&triangles(&text)).sum();
        assert_eq!(area, Vec3::Z * 6.0, "{text:?}");
    }
}

#[test]
fn a_hollow_face_is_covered_once_and_keeps_its_side() {
    let mut rng = fastrand::Rng::with_seed(28);
    for _ in 0..100 {
        let count = rng.usize(4..20);
        let mut random = || rng.f32() - 0.5;
        let normal = Vec3::new(random(), random(), random()).normalize();
        let across = normal.any_orthonormal_vector();
        let star = (0..count).map(|corner| {
            let angle = std::f32::consts::TAU * corner as f32 / count as f32;
            Vec2::from_angle(angle) * (2.0 + 3.0 * random())
        });
        let star: Vec<_> = star.collect();
        let sides = star.iter().zip(star.iter().cycle().skip(1));
        let area: f32 = sides.map(|(from, to)| from.perp_dot(*to) / 2.0).sum();
        let mut text = String::new();
        for corner in &star {
            let Vec3 { x, y, z } = across * corner.x + normal.cross(across) * corner.y;
            text += &format!("v {x} {y} {z}\n");
        }
        text += "f";
        text.extend((1..=count).map(|corner| format!(" {corner}")));
        let all = triangles(&text);
        let covered: f32 = areas(&all).map(Vec3::length).sum();
        let facing = areas(&all).sum::<Vec3>().dot(normal);
        assert!((covered - area).abs() < 1e-3 && (facing - area).abs() < 1e-3);
    }
}

#[test]
fn materials_and_their_images_are_found_from_the_library() {
    let obj = format!(
        "mtllib art\\my kit.mtl\n{SQUARE}usemtl Material #1\nf 1/1 2/2 3/3\n\
         g second\nusemtl glass\nf 1 3 4\ng third\nusemtl Material #1\nf 1/1 3/3 4/4\n"
    );
    let mtl = "newmtl Material #1\nKd 0 0 0\nmap_Kd -s 2 2 1 -clamp on C:\\me\\100% red.png\n\
               newmtl glass\nKd 0.5\nd 0.25\nbump heights.png\n";
    let written = drawn(&[
        ("a.obj", obj.as_bytes()),
        ("art/my kit.mtl", mtl.as_bytes()),
        ("art/100% red.png", &png([255, 0, 0])),
    ]);
    let primitives = written["meshes"][0]["primitives"].as_array().unwrap();
    assert_eq!(primitives.len(), 2);
    let [painted, glass] = [0, 1].map(|at| &written["materials"][at]["pbrMetallicRoughness"]);
    assert_eq!(painted["baseColorFactor"][0], 1.0);
    assert_eq!(painted["baseColorTexture"]["index"], 0);
    assert!((glass["baseColorFactor"][1].as_f64().unwrap() - 0.214).abs() < 1e-3);
    assert_eq!(glass["baseColorFactor"][3], 0.25);
    assert_eq!(written["materials"][1]["alphaMode"], "BLEND");
}

#[test]
fn blenders_colours_are_light_and_its_bump_is_a_normal_map() {
    let obj = format!("mtllib a.mtl\n{SQUARE}usemtl a\nf 1/1 2/2 3/3\n");
    let mtl = "# Blender 3.4.1 MTL File\nnewmtl a\nKd 0.5 0.5 0.5\nmap_Bump -bm 0.25 n.png\n";
    let material = &drawn(&[
        ("a.obj", obj.as_bytes()),
        ("a.mtl", mtl.as_bytes()),
        ("n.png", &png([128, 128, 255])),
    ])["materials"][0];
    assert_eq!(material["pbrMetallicRoughness"]["baseColorFactor"][0], 0.5);
    assert_eq!(material["extras"]["normal"], 0.25);
}

#[test]
fn a_missing_library_stops_only_a_drawing_that_uses_it() {
    let with = |statement: &str| {
        let text = format!("mtllib gone.mtl\n{SQUARE}{statement}\nf 1 2 3\n");
        package(&[("a.obj", text.as_bytes())])
    };
    assert!(!model_in(&with(""), "a.obj").unwrap().has_colors);
    assert_eq!(shape_in(&with("usemtl a"), "a.obj").unwrap()[1].y, 3.0);
    let fault = model_in(&with("usemtl a"), "a.obj").unwrap_err();
    assert!(fault.to_string().contains("has no file \"gone.mtl\""));
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    let huge_face = format!("f{}", " 1 2 3".repeat(4000));
    for (statements, words) in [
        ("v 1,5 0 0\nf 1 2 3", "is damaged: line 9: position"),
        ("f 1 2 x", "is damaged: line 9: face"),
        ("f 1 2 5", "a face refers to a vertex"),
        ("f 1 2 -9", "a face refers to a vertex"),
        ("v nan 0 0\nf 1 2 5", "not finite"),
        ("", "has nothing to draw"),
        (&huge_face, "too many corners"),
        (
            "mtllib a.mtl\nusemtl a\nf 1 2 3",
            "\"a.mtl\", which is damaged: line 2: material",
        ),
    ] {
        let text = format!("{SQUARE}{statements}");
        let package = package(&[("a.obj", text.as_bytes()), ("a.mtl", b"newmtl a\nKd red")]);
        let fault = model_in(&package, "a.obj").unwrap_err().to_string();
        assert!(fault.contains(words), "{fault}");
    }
}

#!/usr/bin/env python3
"""Makes the game's models: flat-shaded shapes turned on a lathe, written as binary glTF."""

import json
import math
import random
import struct
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "models"


def lathe(profile, sides=12, at=(0, 0, 0), scale=(1, 1, 1), roughness=0):
    """Triangles from (radius, height) pairs, listed from the bottom up. `roughness` dents the rings between the ends."""
    dice = random.Random(sides)
    rings = []
    for index, (radius, y) in enumerate(profile):
        dent = roughness if 0 < index < len(profile) - 1 else 0
        radii = [radius * (1 - dent * dice.random()) for _ in range(sides)]
        angles = [math.tau * side / sides for side in range(sides)]
        points = [(r * math.sin(angle), y, r * math.cos(angle)) for r, angle in zip(radii, angles)]
        rings.append([tuple(a + s * p for a, s, p in zip(at, scale, point)) for point in points])
    triangles = []
    for low, high in zip(rings, rings[1:]):
        for i in range(sides):
            j = (i + 1) % sides
            triangles += [(low[i], low[j], high[j]), (low[i], high[j], high[i])]
    return [triangle for triangle in triangles if len(set(triangle)) == 3]


def ball(at, size, sides=12):
    rings = sides * 2 // 3
    profile = [(round(math.sin(math.pi * i / rings), 6) / 2, -math.cos(math.pi * i / rings) / 2) for i in range(rings + 1)]
    return lathe(profile, sides, at, size)


def facing_front(triangles):
    """Tips a shape over, so that its axis is Z."""
    return [tuple((x, -z, y) for x, y, z in triangle) for triangle in triangles]


def normal(a, b, c):
    u, v = [q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]
    cross = (u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0])
    return tuple(part / math.hypot(*cross) for part in cross)


class Model:
    def __init__(self):
        self.data = b""
        self.json = {key: [] for key in ("nodes", "meshes", "materials", "accessors", "bufferViews", "animations")}

    def add(self, key, item):
        self.json[key].append(item)
        return len(self.json[key]) - 1

    def accessor(self, rows):
        packed = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed
        columns = list(zip(*rows))
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[len(columns)]
        limits = {"min": [min(column) for column in columns], "max": [max(column) for column in columns]}
        return self.add("accessors", {"bufferView": view, "componentType": 5126, "count": len(rows), "type": kind, **limits})

    def primitive(self, triangles, color, glow=0):
        linear = [(int(color[i:i + 2], 16) / 255) ** 2.2 for i in (1, 3, 5)]
        surface = {"baseColorFactor": [*linear, 1], "metallicFactor": 0, "roughnessFactor": 0.85}
        material = self.add("materials", {"pbrMetallicRoughness": surface, "emissiveFactor": [glow * c for c in linear]})
        positions = self.accessor([point for triangle in triangles for point in triangle])
        normals = self.accessor([normal(*triangle) for triangle in triangles for _ in range(3)])
        return {"attributes": {"POSITION": positions, "NORMAL": normals}, "material": material}

    def node(self, name, parts, at=(0, 0, 0)):
        """Each piece is triangles, a colour and perhaps a glow. The node turns about `at`."""
        mesh = self.add("meshes", {"primitives": [self.primitive(*piece) for piece in parts]})
        return self.add("nodes", {"name": name, "mesh": mesh, "translation": at})

    def clip(self, name, seconds, swings):
        """Each node swings about X, by (middle, reach) degrees. A negative reach is half a cycle later."""
        shares = [i / 12 for i in range(13)]
        times = self.accessor([(share * seconds,) for share in shares])
        samplers, channels = [], []
        for node, (middle, reach) in swings.items():
            halves = [math.radians(middle + reach * math.sin(math.tau * share)) / 2 for share in shares]
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": "rotation"}})
            samplers.append({"input": times, "output": self.accessor([(math.sin(h), 0, 0, math.cos(h)) for h in halves])})
        self.add("animations", {"name": name, "samplers": samplers, "channels": channels})

    def write(self, name):
        document = {key: items for key, items in self.json.items() if items}
        document.update(asset={"version": "2.0"}, scene=0, buffers=[{"byteLength": len(self.data)}])
        document["scenes"] = [{"nodes": list(range(len(document["nodes"])))}]
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        (FOLDER / f"{name}.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def still(name, *parts):
    model = Model()
    model.node(name, parts)
    model.write(name)


def island(name, top, rim, rock):
    still(
        name,
        (lathe([(0.5, 0), (0, 0)], 16), top),
        (lathe([(0.48, -0.08), (0.5, -0.05), (0.5, 0)], 16), rim),
        (lathe([(0, -1), (0.16, -0.8), (0.34, -0.5), (0.46, -0.25), (0.48, -0.08)], 16, roughness=0.25), rock),
    )


def both(make):
    return make(-1) + make(1)


def hero():
    model = Model()
    body = model.node("body", [
        (lathe([(0, 0), (0.33, 0.02), (0.3, 0.25), (0.18, 0.52)]), "#e8584a"),
        (ball((0, 0.52, 0), (0.52, 0.16, 0.52)) + ball((0, 0.34, -0.3), (0.34, 0.42, 0.24)), "#ffd84d"),
        (ball((0, 0.82, 0), (0.68, 0.62, 0.64)) + lathe([(0.015, 1.1), (0.015, 1.24)], 6), "#fff6e8"),
        (ball((0, 0.82, 0.17), (0.5, 0.34, 0.36)), "#23305c"),
        (both(lambda x: ball((0.1 * x, 0.84, 0.335), (0.07, 0.12, 0.04), 6)) + ball((0, 1.27, 0), (0.1,) * 3, 6), "#8ff0ff", 1),
    ], (0, 0.32, 0))
    legs = [model.node("leg", [(ball((0, -0.22, 0.03), (0.2, 0.32, 0.28), 9), "#23305c")], (0.14 * x, 0.38, 0)) for x in (-1, 1)]
    arms = [model.node("arm", [(ball((0.06 * x, -0.18, 0), (0.16, 0.36, 0.16), 9), "#fff6e8")], (0.29 * x, 0.78, 0)) for x in (-1, 1)]

    def clip(name, seconds, lean, stride, raised=0, apart=0):
        limbs = {legs[0]: (apart, stride), legs[1]: (-apart, -stride), arms[0]: (raised, -stride), arms[1]: (raised, stride)}
        model.clip(name, seconds, {body: (lean, 1.5), **limbs})

    clip("idle", 2.4, 0, 3)
    clip("walk", 0.7, 4, 35)
    clip("run", 0.45, 10, 60)
    clip("jump", 1, -5, 4, raised=-150, apart=30)
    clip("fall", 0.4, 5, 15, raised=-120)
    model.write("hero")


def grump(name, color, *extras):
    model = Model()
    body = model.node("body", [
        (ball((0, 0.4, 0), (1, 0.85, 0.95)), color),
        (both(lambda x: ball((0.18 * x, 0.5, 0.4), (0.26, 0.22, 0.14), 9)), "#fffbe6", 0.4),
        (both(lambda x: ball((0.15 * x, 0.47, 0.47), (0.1, 0.11, 0.05), 6)) + ball((0, 0.62, 0.39), (0.64, 0.1, 0.16), 6)
         + ball((0, 0.24, 0.43), (0.3, 0.05, 0.06), 6), "#241a3d"),
        *extras,
    ], (0, 0.15, 0))
    feet = [model.node("foot", [(ball((0, -0.22, 0.08), (0.3, 0.18, 0.42), 9), "#ff9d5c")], (0.24 * x, 0.31, 0)) for x in (-1, 1)]
    model.clip("idle", 2, {body: (0, 3), feet[0]: (0, 0), feet[1]: (0, 0)})
    model.clip("walk", 0.5, {body: (5, 4), feet[0]: (0, 35), feet[1]: (0, -35)})
    model.write(name)


def keeper():
    model = Model()
    body = model.node("body", [
        (lathe([(0, 0), (0.42, 0.02), (0.38, 0.5), (0.2, 0.95)]), "#ffc83d"),
        (both(lambda x: ball((0.36 * x, 0.6, 0.04), (0.2, 0.55, 0.22), 9)), "#f0b020"),
        (ball((0, 1.17, 0), (0.56, 0.56, 0.54)) + ball((0, 1.16, 0.28), (0.13,) * 3, 6), "#f2b896"),
        (ball((0, 0.95, 0.17), (0.46, 0.42, 0.32), 9), "#fff6e8"),
        (lathe([(0, 1.3), (0.36, 1.3), (0.27, 1.35), (0.3, 1.5), (0, 1.53)])
         + both(lambda x: ball((0.11 * x, 1.23, 0.25), (0.06, 0.08, 0.04), 6)), "#23305c"),
    ])
    model.clip("idle", 3, {body: (0, 2)})
    model.write("keeper")


def lighthouse():
    bands = [(lathe([(3.2 - 0.2 * i, 2.6 * i), (3 - 0.2 * i, 2.6 * (i + 1))], 16), ("#fff6e8", "#e8584a")[i % 2]) for i in range(6)]
    still("lighthouse", *bands, (lathe([(0, 15.2), (2, 15.2), (7, 15.7), (7, 16), (0, 16)], 16), "#39406b"))


def balloon():
    ropes = both(lambda x: lathe([(0.04, 0), (0.04, 7.5)], 4, (2.8 * x, 0, 0)))
    still("balloon", (ropes, "#7d5a42"), (ball((0, 9.5, 0), (7, 6.5, 7), 15), "#ff7b9c"))


def star():
    tips = [(0.5 if i % 2 == 0 else 0.23, math.tau * i / 10) for i in range(11)]
    rim = [(radius * math.sin(angle), radius * math.cos(angle), 0) for radius, angle in tips]
    faces = [face for a, b in zip(rim, rim[1:]) for face in (((0, 0, 0.16), b, a), ((0, 0, -0.16), a, b))]
    still("star", (faces, "#ffcf33", 0.6))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    hero()
    keeper()
    grump("grump", "#7a4fc9")
    grump("king", "#c94f7a", (lathe([(0.2, 0.76), (0.26, 0.95), (0.2, 0.95), (0, 0.86)], 6), "#ffd84d", 0.4))
    lighthouse()
    balloon()
    star()
    island("grass", "#7cc765", "#5aa653", "#9a7458")
    island("brass", "#e0b35c", "#a8742e", "#6b4a52")
    island("ice", "#cfeeff", "#8fcdf0", "#5a83c4")
    still("tree", (lathe([(0.25, 0), (0.16, 1.4)], 7), "#7d5a42"),
          (lathe([(0, 1.2), (1.2, 1.3), (0.55, 2.3), (0.9, 2.3), (0.35, 3.2), (0.55, 3.2), (0, 4.1)], 9), "#3f9463"))
    still("lantern", (lathe([(0.25, -0.1), (0.2, 0.1), (0.06, 0.2), (0.05, 1.6), (0.24, 1.7), (0, 1.7)], 8)
                      + lathe([(0, 2.2), (0.32, 2.2), (0, 2.5)], 8), "#39406b"))
    tube = [(1.7 + 0.18 * math.cos(math.tau * i / 6), 0.18 * math.sin(math.tau * i / 6)) for i in range(7)]
    still("gate", (facing_front(lathe(tube, 20)), "#ffd84d", 0.3),
          (facing_front(lathe([(0, -0.03), (1.6, 0), (0, 0.03)], 20)), "#6fd8ff", 1))

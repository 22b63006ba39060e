#!/usr/bin/env python3
"""Rewrites third-party.txt from Cargo.lock. Run `cargo fetch` first, so that every crate is on the disk."""

import os
import re
import tarfile
import tomllib
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
CARGO_HOME = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
LICENSE_FILE = re.compile(r"(.*[-_.])?(licen[sc]e|copying|copyright|notice|unlicense)([-_.].*)?", re.IGNORECASE)
NOT_PROSE = (".rs", ".toml", ".yml", ".json", ".py", ".sh", ".spdx", ".html")
NOT_SHIPPED = {"tests", "examples", "benches", ".github"}
# Only a list is taken from this crate, and none of the other projects' code that it carries.
ONLY_ITS_OWN = {"sdl3-src"}
INTRODUCTION =  """\
Teacup is built from the libraries below, and from the Rust standard library (MIT OR Apache-2.0).
The list covers every system, so one executable holds only some of them. The source of each is at
https://crates.io/crates/NAME/VERSION. The texts of their licences follow the list.
"""


def read_crate(name):
    """The crate's manifest, and the text of each licence in it."""
    archive = next(CARGO_HOME.glob(f"registry/cache/*/{name}.crate"))
    texts = []
    with tarfile.open(archive) as crate:
        manifest = tomllib.load(crate.extractfile(f"{name}/Cargo.toml"))["package"]
        for member in crate:
            path = Path(member.name)
            is_license = LICENSE_FILE.fullmatch(path.name) and not path.name.endswith(NOT_PROSE)
            is_left_out = NOT_SHIPPED & set(path.parts) or (manifest["name"] in ONLY_ITS_OWN and len(path.parts) > 2)
            if member.isfile() and is_license and not is_left_out:
                texts.append(crate.extractfile(member).read().decode(errors="replace"))
    return manifest, texts


def main():
    lock = tomllib.loads((HERE / "../../Cargo.lock").read_text())
    lines = [INTRODUCTION]
    users = defaultdict(list)
    wording = {}
    for package in lock["package"]:
        # The workspace's own crates have no source, and are under Teacup's licence.
        if "source" not in package:
            continue
        manifest, texts = read_crate(f"{package['name']}-{package['version']}")
        line = f"{package['name']} {package['version']}: {manifest.get('license', 'see its text')}"
        if not texts and manifest.get("authors"):
            line += "; by " + ", ".join(author.split(" <")[0] for author in manifest["authors"])
        lines.append(line)
        for text in texts:
            words = " ".join(text.split())
            wording.setdefault(words, "\n".join(line.rstrip() for line in text.splitlines()).strip("\n"))
            users[words].append(package["name"])
    for words, names in users.items():
        lines += ["", "=" * 80, "Used by: " + ", ".join(dict.fromkeys(names)), "", wording[words]]
    (HERE / "third-party.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


main()

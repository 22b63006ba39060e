//! Mods as zips. Nothing is ever unpacked to the disk.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::manifest::MANIFEST;
use super::package::{Files, MAIN, MOST_FILES, Package, Reading, is_litter, too_many_files};
use crate::text::{self, quoted};

/// The limit on a mod's files, and room for the zip's own records.
const LARGEST_ZIP: u64 = 272 << 20;

pub(super) fn read(path: &Path, reading: Reading) -> Result<Files, String> {
    let damaged = |error: &dyn std::fmt::Display| {
        format!("it is not a zip that can be read, or is cut short ({error})")
    };
    let file = File::open(path).map_err(|error| error.to_string())?;
    if file
        .metadata()
        .is_ok_and(|metadata| metadata.len() > LARGEST_ZIP)
    {
        return Err("it is larger than the limit of 256 MB".into());
    }
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(&error))?;
    if archive.len() > MOST_FILES * 3 {
        return Err(too_many_files());
    }
    let (mut files, mut wanted) = (Files::default(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive
            .by_index_raw(index)
            .map_err(|error| damaged(&error))?;
        // Many tools write UTF-8 names without saying so.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let parts: Vec<_> = name
            .split('/')
            .filter(|part| !matches!(*part, "" | "."))
            .collect();
        if name.starts_with('/')
            || parts.contains(&"..")
            || parts.first().is_some_and(|first| first.ends_with(':'))
        {
            return Err(format!("its entry {} leads outside the mod", quoted(&name)));
        }
        if name.ends_with('/') || parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
            continue;
        }
        let inner = parts.join("/");
        if entry.is_symlink() {
            files.outside.push(inner);
        } else {
            files.admit(&inner, entry.size())?;
            wanted.extend(
                reading
                    .wants(&inner)
                    .then_some((index, inner, entry.size())),
            );
        }
    }
    for (index, inner, size) in wanted {
        let unreadable = |error: &dyn std::fmt::Display| format!("cannot unpack {inner}: {error}");
        let mut content = Vec::new();
        // The size in the header may be a lie.
        archive
            .by_index(index)
            .map_err(|error| unreadable(&error))?
            .take(size + 1)
            .read_to_end(&mut content)
            .map_err(|error| unreadable(&error))?;
        if content.len() as u64 != size {
            return Err(unreadable(&"its size is not what the zip says"));
        }
        files.contents.insert(inner, content);
    }
    Ok(files)
}

/// The same files always give the same bytes.
pub(crate) fn pack(package: &Package) -> zip::result::ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in package.portable_files(&package.name) {
        zip.start_file(path, options)?;
        zip.write_all(&content)?;
    }
    Ok(zip.finish()?.into_inner())
}

impl Package {
    /// The files of a mod called `name` whatever its folder or zip is called.
    pub fn portable_files(&self, name: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let mut files = self.files.clone();
        if let Some(script) = self.main.as_ref().and_then(|main| files.remove(main)) {
            files.insert(MAIN.into(), script);
        }
        if self.manifest.name.as_deref() != Some(name) {
            let old = files
                .get(MANIFEST)
                .and_then(|bytes| text::normalize(bytes).ok())
                .unwrap_or_default();
            let mut old = String::from_utf8_lossy(&old).into_owned();
            let value = toml::Value::from(name).to_string();
            let written = toml::de::DeTable::parse(&old)
                .ok()
                .and_then(|table| Some(table.get_ref().get("name")?.span()));
            match written {
                Some(span) => old.replace_range(span, &value),
                None => old.insert_str(0, &format!("name = {value}\n")),
            }
            files.insert(MANIFEST.into(), old.into_bytes());
        }
        files
    }
}

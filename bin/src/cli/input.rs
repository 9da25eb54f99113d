//! Reading the files that commands are given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(
        File::open(path).map_err(|error| unreadable(path, error))?,
    ))
}

pub fn read_whole(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let bytes = read_up_to(path, max_bytes + 1)?;
    let (path, limit) = (path.display(), max_bytes >> 20);
    ensure!(
        bytes.len() <= max_bytes,
        "{path} is larger than the limit of {limit} MiB"
    );
    Ok(bytes)
}

pub fn read_up_to(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(max_bytes as u64).read_to_end(&mut bytes);
    read.map_err(|error| unreadable(path, error))?;
    Ok(bytes)
}

fn unreadable(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow::anyhow!(
        "cannot read {}: {error}; give the path of a file on this machine",
        path.display()
    )
}

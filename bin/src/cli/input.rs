//! Reading the files that commands are given.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Far more than any password, and a bound on what a wrong pipe can make us read.
const MAX_LINE_BYTES: u64 = 1 << 16;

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

/// A password or token, which is prompted for at a terminal, and is else one line of standard input.
pub fn secret(what: &str) -> Result<String> {
    if io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password(format!("The {what}: "))?);
    }
    let mut line = String::new();
    (io::stdin().lock().take(MAX_LINE_BYTES).read_line(&mut line))
        .with_context(|| format!("cannot read the {what}; give it as one line of UTF-8"))?;
    let secret = line
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\r', '\n']);
    ensure!(
        !secret.is_empty(),
        "there is no {what} on standard input; pipe one in, or run this at a terminal"
    );
    Ok(secret.to_owned())
}

fn unreadable(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow::anyhow!(
        "cannot read {}: {error}; give the path of a file on this machine",
        path.display()
    )
}

//! `serene.toml`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use toml::{Table, Value};

use super::{Given, Setting};

pub const FILE_NAME: &str = "serene.toml";

/// The data directory's own file, if it has one.
pub fn read_in(data_dir: &Path) -> Result<Vec<Given>> {
    let path = data_dir.join(FILE_NAME);
    if path.symlink_metadata().is_err() {
        return Ok(Vec::new());
    }
    let given = read(&path)?;
    ensure!(
        given.iter().all(|given| given.name != "data_dir"),
        "{} is inside a data directory, so it cannot set data_dir; remove that line, or pass the file with --config",
        path.display()
    );
    Ok(given)
}

pub fn read(path: &Path) -> Result<Vec<Given>> {
    let source = path.display().to_string();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {source}"))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let problem = error.message().trim().replace('\n', "; ");
        anyhow!("{source}, line {line}: {problem}; write each setting as name = \"value\"")
    })?;
    let given = table.into_iter().map(|(name, value)| {
        Setting::named(&name).context(source.clone())?;
        let mut text = flatten(&value).with_context(|| format!("{name} in {source}"))?;
        ensure!(
            !text.contains(char::REPLACEMENT_CHARACTER),
            "{name} in {source} is not UTF-8; save the file as UTF-8"
        );
        if name == "data_dir" && !text.is_empty() {
let dir = match Path::new(&text).strip_prefix("~") {
Ok(rest) => std::env::home_dir().with_context(|| format!("{name} in {source} starts with ~, but there is no home directory; give the whole path"))?.join(rest),
// Relative to the file, so that it means the same wherever a command is run.
Err(_) => path.with_file_name("").join(&text),
};
text = dir.display().to_string();
        }
        Ok(Given {
            name,
            text,
            source: source.clone(),
            in_file: true,
        })
    });
    given.collect()
}

/// A value as a flag would give it.
fn flatten(value: &Value) -> Result<String> {
    let items: Result<Vec<String>> = match value {
        Value::String(text) => return Ok(text.clone()),
        Value::Array(items) => items.iter().map(flatten).collect(),
        Value::Table(pairs) => (pairs.iter())
            .map(|(key, value)| match value {
                Value::Table(_) => bail!("put host names in quotes, as in \"feeds.example\" = 4"),
                value => Ok(format!("{key}={}", flatten(value)?)),
            })
            .collect(),
        other => return Ok(other.to_string()),
    };
    Ok(items?.join(","))
}

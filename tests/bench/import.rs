//! Importing another reader's entries, importing them again, and exporting them.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::serene::Serene;

#[derive(Args)]
pub struct Options {
    /// Entries in the export, of about 2 KB each
    #[arg(long, default_value_t = 50_000)]
    entries: usize,
    /// The feeds that they are spread over
    #[arg(long, default_value_t = 600)]
    feeds: usize,
}

pub fn run(binary: &Path, Options { entries, feeds }: Options) -> Result<()> {
    let serene = Serene::new(binary)?;
    let address = |feed| format!("https://blog{feed}.example/feed");
    serene.import((0..feeds).map(address))?;
    let mut file = BufWriter::new(File::create(serene.home.path().join("starred.json"))?);
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..entries {
        let words = std::iter::repeat_with(|| format!("w{:x} ", random.u16(..)));
        let state = if number % 12 == 0 { "starred" } else { "read" };
        let item = json!({
            "guid": format!("urn:{number}"),
            "title": format!("Entry {number}"),
            "published": 1_700_000_000 + number,
            "alternate": [{"href": format!("https://blog{}.example/{number}", number % feeds)}],
            "content": {"content": words.take(340).collect::<String>()},
            "origin": {"feedUrl": address(number % feeds)},
            "categories": [format!("user/-/state/com.google/{state}")],
        });
        write!(file, "{}{item}", if number == 0 { '[' } else { ',' })?;
    }
    file.write_all(b"]")?;
    file.flush()?;
    let import = &["import", "starred.json"][..];
    for (what, arguments) in [
        ("import", import),
        ("again", import),
        ("export", &["export", "--all"]),
    ] {
        let cost = serene.measure(arguments)?;
        serene.expect_entries(entries)?;
        println!(
            "{what:6}  {:5.1} s  {:5.1} CPU s  {:4.0} MB",
            cost.seconds, cost.cpu_seconds, cost.peak_mb
        );
    }
    Ok(())
}

//! Our own archive: a zip that FreshRSS imports too, with our settings in a file beside the rest.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::file::Fault;
use super::{Importer, Item, Origin, Subscription};
use crate::address::Address;

/// The field that tells our file of settings from any other JSON.
pub(super) const SETTINGS_FIELD: &str = "serenereader";

const STATE: &str = "user/-/state/com.google/";

/// What OPML and FreshRSS's form have no room for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Those with a setting that is not the default.
    pub feeds: Vec<FeedSettings>,
    /// All labels, since one may be on no entry.
    pub labels: Vec<String>,
    pub rules: Vec<Rule>,
    pub searches: Vec<Search>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeedSettings {
    pub url: Url,
    #[serde(default)]
    pub paused: bool,
    #[serde(default)]
    pub keep_out_of_unread: bool,
    #[serde(default)]
    pub full_text: bool,
}

/// A rule in our own search language, for one feed, one folder or the account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub query: String,
    /// `hide`, `read`, `star` or `label:NAME`.
    pub then: String,
    pub feed: Option<Url>,
    pub folder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub name: String,
    pub query: String,
}

pub(super) fn read_settings(importer: &mut Importer, head: &Value) -> Result<(), Fault> {
    let Some(settings) = head.get(SETTINGS_FIELD) else {
        return Ok(());
    };
    if let Some(count) = settings["damaged"].as_u64() {
        let why = "they were damaged when the archive was made";
        (importer.export.omissions).skip(format!("{count} of the entries"), why);
    }
    let damaged = |_| Fault::Damaged("its settings cannot be read".into());
    let settings = Settings::deserialize(settings).map_err(damaged)?;
    importer.recognised += 1;
    for feed in settings.feeds {
        let address = Address::new(feed.url).map_err(|bad| Fault::Damaged(bad.to_string()))?;
        importer.subscribe(Subscription {
            paused: feed.paused,
            keep_out_of_unread: feed.keep_out_of_unread,
            full_text: feed.full_text,
            ..Subscription::new(address)
        });
    }
    let own = &mut importer.export.own;
    own.labels.extend(settings.labels);
    own.rules.extend(settings.rules);
    own.searches.extend(settings.searches);
    Ok(())
}

/// Writes an archive from start to end, holding no more than the entries that it is given.
pub struct Writer<W: Write> {
    zip: ZipWriter<StreamWriter<W>>,
    files: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, opml: &str, settings: &Settings) -> io::Result<Writer<W>> {
        let mut writer = Writer {
            zip: ZipWriter::new_stream(out),
            files: 0,
        };
        writer.file("feeds.opml.xml", opml.as_bytes())?;
        // FreshRSS takes every JSON file for a list of entries.
        let settings = json!({SETTINGS_FIELD: settings, "items": []});
        writer.file("settings.json", &serde_json::to_vec_pretty(&settings)?)?;
        Ok(writer)
    }

    /// Adds some entries, each with the feed that it came from.
    pub fn entries(&mut self, entries: &[(Origin, Item)]) -> io::Result<()> {
        // FreshRSS stars whatever has no label in a file with "starred" in its name.
        let (marked, plain): (Vec<_>, Vec<_>) =
            (entries.iter()).partition(|(_, item)| item.starred || !item.labels.is_empty());
        for (name, entries) in [("starred", marked), ("feed", plain)] {
            if entries.is_empty() {
                continue;
            }
            self.files += 1;
            let items = entries
                .into_iter()
                .map(|(origin, item)| record(origin, item));
            let mut list = json!({"id": format!("user/-/state/org.freshrss/{name}")});
            list["items"] = items.collect();
            let name = format!("{name}_{:05}.json", self.files);
            self.file(&name, &serde_json::to_vec(&list)?)?;
        }
        Ok(())
    }

    /// A file's name says how many entries were `damaged`, since a download has no other way to.
    pub fn finish(mut self, damaged: u64) -> io::Result<W> {
        if damaged > 0 {
            let note = json!({SETTINGS_FIELD: {"damaged": damaged}, "items": []});
            let name = format!("{damaged}_damaged_entries_left_out.json");
            self.file(&name, &serde_json::to_vec(&note)?)?;
        }
        Ok(self.zip.finish()?.into_inner())
    }

    fn file(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let options =
            SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated);
        // The addresses of feeds may hold passwords.
        self.zip.start_file(name, options.unix_permissions(0o600))?;
        self.zip.write_all(bytes)
    }
}

/// An entry in FreshRSS's form, in which names and ids are escaped once.
fn record(origin: &Origin, item: &Item) -> Value {
    let entry = &item.entry;
    let escaped = |text: &str| htmlize::escape_attribute(text).into_owned();
    let state = if item.read == Some(true) {
        "read"
    } else {
        "unread"
    };
    let states = ["reading-list", state]
        .into_iter()
        .chain(item.starred.then_some("starred"));
    let tags = (states.map(|state| format!("{STATE}{state}")))
        .chain(
            item.labels
                .iter()
                .map(|label| format!("user/-/label/{}", escaped(label))),
        )
        // A publisher's category must not pass for a mark.
        .chain(
            entry
                .categories
                .iter()
                .map(|name| escaped(name).replace("user/", "user&#47;")),
        );
    let links = Vec::from_iter(
        entry
            .url
            .iter()
            .map(|url| json!({"href": url, "type": "text/html"})),
    );
    let files = entry.enclosures.iter();
    let files =
        files.map(|file| json!({"href": file.url, "type": file.media_type, "length": file.length}));
    let feed = origin.address.as_ref().map(Address::public);
    let content = entry.content.sanitize();
    // FreshRSS passes over an item without an id.
    let id = (entry.id.clone().or(entry.url.clone().map(String::from))).unwrap_or_else(|| {
        let parts = format!("{:?} {:?} {content}", entry.title, entry.published);
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(parts.as_bytes()))
    });
    let hash = item
        .id_hash
        .map(|hash| hash.map(|byte| format!("{byte:02x}")).concat());
    let mut record = json!({
        "id": id,
        "guid": escaped(&id),
        "title": escaped(entry.title.as_deref().unwrap_or_default()),
        "author": entry.author.as_deref().map(escaped),
        "published": entry.published.or(entry.updated).map(|date| date.seconds()),
        "updated": entry.updated.map(|date| date.seconds()),
        "canonical": links,
        "alternate": links,
        "content": {"content": content},
        "enclosure": Value::from_iter(files),
        "categories": Value::from_iter(tags),
        "origin": {
            "streamId": feed.as_ref().map(|feed| format!("feed/{feed}")),
            "feedUrl": feed,
            "htmlUrl": origin.site_url,
            "title": origin.title.as_deref().map(escaped),
        },
        "serene": {
            "image": entry.image,
            "comments": entry.comments,
            "hash": hash,
            "overruled": Some(&item.overruled).filter(|all| !all.is_empty()),
        },
    });
    drop_nulls(&mut record);
    record
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(members) => members.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

//! Walks a JSON export one record at a time, and tells from its fields whose record each is.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{self, DeserializeSeed, Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::fields::Fields;
use super::file::Fault;
use super::{Importer, archive, flat, greader, miniflux, newsblur, ttrss};
use crate::content::format::json::VERSION_HOST;

/// The largest entry, or other field of a file.
pub(super) const MAX_RECORD_BYTES: usize = 16 << 20;
/// A parsed value takes far more room than its text, so their number in one record is limited too.
const MAX_RECORD_VALUES: usize = 200_000;

/// The fields of a file that are lists of records.
const LISTS: [&str; 4] = ["items", "entries", "articles", "stories"];
/// Its other fields that any reader here has a use for.
const HEAD: [&str; 9] = [
    "id",
    "version",
    "total",
    "feeds",
    "folders",
    "flat_folders",
    "block_filter_entry_rules",
    "keep_filter_entry_rules",
    archive::SETTINGS_FIELD,
];

pub(super) fn read(importer: &mut Importer, file: &mut dyn Read) -> Result<(), Fault> {
    let room = Cell::new(MAX_RECORD_BYTES);
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.utf8_passthru(true).strip_bom(true).build(file);
    let mut json = Deserializer::from_reader(BufReader::new(Metered { text, room: &room }));
    let before = importer.recognised;
    // Pages that were saved from an API one after another make several documents in one file.
    loop {
        let mut document = Document {
            importer,
            room: &room,
            head: Value::Object(Default::default()),
            has_list: false,
            unknown: 0,
            fault: None,
        };
        if let Err(error) = json.deserialize_any(&mut document) {
            return Err(document
                .fault
                .unwrap_or_else(|| explain(&error, room.get())));
        }
        document.finish()?;
        match json.end() {
            Ok(()) => break,
            Err(error) if error.is_io() => return Err(explain(&error, room.get())),
            Err(_) => {}
        }
    }
    (importer.recognised > before)
        .then_some(())
        .ok_or(Fault::Unknown)
}

fn explain(error: &serde_json::Error, room: usize) -> Fault {
    let cause = error.to_string();
    match error {
        _ if room == 0 => Fault::EntryTooLarge,
        _ if error.is_eof() => Fault::Damaged("it ends early".into()),
        _ if cause.starts_with("invalid unicode code point") => Fault::NotUtf8,
        // Such a message would quote the file, at any length.
        _ if error.is_data() => Fault::Damaged(format!("line {} is no export", error.line())),
        _ => Fault::Damaged(cause),
    }
}

/// Fails once `room` is used up. Each record that ends makes room again.
struct Metered<'a, R> {
    text: R,
    room: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.room.set(self.room.get().saturating_sub(count));
        match self.room.get() {
            0 => Err(io::ErrorKind::FileTooLarge.into()),
            _ => Ok(count),
        }
    }
}

struct Document<'a> {
    importer: &'a mut Importer,
    room: &'a Cell<usize>,
    head: Value,
    has_list: bool,
    /// How many records were of no known kind.
    unknown: u64,
    /// Why we stopped the parser, if we did.
    fault: Option<Fault>,
}

impl Document<'_> {
    fn parse(&self, raw: &RawValue) -> Result<Value, String> {
        self.room.set(MAX_RECORD_BYTES);
        let values = memchr::memchr3_iter(b',', b'{', b'[', raw.get().as_bytes()).count();
        if values > MAX_RECORD_VALUES {
            return Err(format!(
                "it has more than the limit of {MAX_RECORD_VALUES} parts"
            ));
        }
        serde_json::from_str(raw.get()).map_err(|error| error.to_string())
    }

    fn record(&mut self, record: &Value) -> Result<(), Fault> {
        let has = |name| record.get(name).is_some();
        let importer = &mut *self.importer;
        if is_json_feed(&self.head) {
            Err(Fault::Feed)
        } else if has("story_permalink") || has("story_hash") {
            newsblur::story(importer, record)
        } else if has("published_at") || has("hash") && has("status") {
            miniflux::entry(importer, record)
        } else if has("marked") || has("label_cache") {
            ttrss::article(importer, record)
        } else if has("feedLink") || has("pubDate") {
            flat::nextcloud_item(importer, record)
        } else if ["origin", "alternate", "canonical", "originId", "categories"]
            .into_iter()
            .any(has)
        {
            greader::item(importer, record, &self.head)
        } else if has("feed_url") {
            miniflux::feed(importer, record);
            importer.check_feeds()
        } else if has("url") && (has("created_at") || has("published")) {
            flat::feedbin_entry(importer, record)
        } else {
            self.unknown += 1;
            Ok(())
        }
    }

    fn finish(self) -> Result<(), Fault> {
        if is_json_feed(&self.head) {
            return Err(Fault::Feed);
        }
        let importer = self.importer;
        newsblur::feeds(importer, &self.head, self.has_list)?;
        miniflux::end_of_document(importer, &self.head);
        archive::read_settings(importer, &self.head)?;
        importer.check_feeds()?;
        match self.unknown {
            // An account without stars exports an empty list.
            0 => importer.recognised += u64::from(self.has_list),
            count => {
                let reason = "they are not in the form of any reader that is known here";
                (importer.export.omissions).skip(format!("{count} of the records"), reason);
            }
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for &mut Document<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        List(self).visit_seq(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            if LISTS.contains(&name.as_str()) {
                fields.next_value_seed(List(self))?;
                continue;
            }
            let raw = fields.next_value::<Box<RawValue>>()?;
            self.room.set(MAX_RECORD_BYTES);
            if HEAD.contains(&name.as_str()) {
                match self.parse(&raw) {
                    Ok(value) => self.head[name] = value,
                    Err(why) => self.importer.export.omissions.skip(name, why),
                }
            }
        }
        Ok(())
    }
}

/// The records of a document.
struct List<'a, 'b>(&'a mut Document<'b>);

impl<'de> DeserializeSeed<'de> for List<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for List<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    /// Go writes an empty list as `null`.
    fn visit_unit<E>(self) -> Result<(), E> {
        self.0.has_list = true;
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (document, mut number) = (self.0, 0);
        document.has_list = true;
        while let Some(raw) = list.next_element::<Box<RawValue>>()? {
            number += 1;
            match document.parse(&raw).map(|record| document.record(&record)) {
                Ok(Ok(())) => {}
                Ok(Err(fault)) => {
                    document.fault = Some(fault);
                    return Err(de::Error::custom("stopped"));
                }
                Err(why) => {
                    (document.importer.export.omissions).skip(format!("entry {number}"), why)
                }
            }
        }
        Ok(())
    }
}

fn is_json_feed(head: &Value) -> bool {
    (head.string("version")).is_some_and(|name| name.contains(VERSION_HOST))
}

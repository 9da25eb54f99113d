//! Telling a file's kind from its first bytes, and opening zips.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use encoding_rs::UTF_8;
use zip::ZipArchive;
use zip::result::ZipError;

use super::importer::MAX_ORIGINS;
use super::json::MAX_RECORD_BYTES;
use super::{Importer, json, outlines, ttrss, youtube};
use crate::content::opml::{self, OpmlError};
use crate::content::{charset, text};

/// The largest file, packed or not.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
/// A zip may unpack to [`MAX_FILE_BYTES`], or to this many times its own size if that is more.
const MAX_GROWTH: u64 = 20;
const MAX_MEMBERS: usize = 50_000;
/// JSON is read an entry at a time. Anything else in a zip is held whole, up to this size.
const MAX_HELD_BYTES: u64 = 64 << 20;
const SNIFFED_BYTES: u64 = 4096;

/// Why a file was refused. Nothing of the move is imported then.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {fault}")]
pub struct ExportError {
    pub file: String,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error(
        "this is not an OPML file, nor another reader's export that is known here; export your \
         subscriptions as OPML and import that"
    )]
    Unknown,
    #[error("the file is empty; export it again")]
    Empty,
    #[error("this is a feed, not an OPML list of feeds; add it by its address instead")]
    Feed,
    #[error("this is packed with gzip, and only zip is read; unpack it and import what it holds")]
    Gzip,
    #[error("the zip has a password; unpack it and import what it holds")]
    Encrypted,
    #[error("the file is damaged ({0}); export or download it again")]
    Damaged(String),
    #[error("the file is not in UTF-8, as JSON must be; export it again, or save it as UTF-8")]
    NotUtf8,
    #[error("the file is larger than the limit of {} MiB; import it in parts", .0 >> 20)]
    TooLarge(u64),
    #[error("the zip unpacks to more than the limit of {} MiB; import it in parts", .0 >> 20)]
    UnpacksTooLarge(u64),
    #[error("the zip holds more than the limit of {MAX_MEMBERS} files; import it in parts")]
    TooManyFiles,
    #[error("one entry is larger than the limit of {} MiB; take it out", MAX_RECORD_BYTES >> 20)]
    EntryTooLarge,
    #[error("there are more than the limit of {0} entries; import them in parts")]
    TooManyEntries(u64),
    #[error("there are more than the limit of {0} feeds or rules; import them in parts")]
    TooManyFeeds(usize),
    #[error("the entries name more than the limit of {MAX_ORIGINS} feeds; import them in parts")]
    TooManyOrigins,
    #[error(transparent)]
    Opml(OpmlError),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::Damaged(error.to_string())
    }
}

impl From<ZipError> for Fault {
    fn from(error: ZipError) -> Fault {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Fault::Encrypted,
            error => Fault::Damaged(error.to_string()),
        }
    }
}

enum Kind {
    Zip,
    Gzip,
    Json,
    Text,
    Binary,
}

fn sniff(file: &mut impl Read) -> Result<(Kind, Vec<u8>), Fault> {
    let mut head = Vec::new();
    file.take(SNIFFED_BYTES).read_to_end(&mut head)?;
    let (start, ..) = UTF_8.decode(&head);
    let kind = match (
        &head[..],
        start.trim_start_matches(text::is_padding).chars().next(),
    ) {
        ([b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..], _) => Kind::Zip,
        ([0x1f, 0x8b, ..], _) => Kind::Gzip,
        (_, Some('{' | '[')) => Kind::Json,
        (_, None) if head.len() < SNIFFED_BYTES as usize => return Err(Fault::Empty),
        (_, Some(first)) if first != '<' && start.contains('\0') => Kind::Binary,
        _ => Kind::Text,
    };
    Ok((kind, head))
}

impl Importer {
    /// Reads one file of any kind. `name` serves in messages only. After an error, this importer
    /// holds a part of the file and must be dropped.
    pub fn read(&mut self, name: &str, mut file: impl Read + Seek) -> Result<(), ExportError> {
        let mut place = text::line(name).unwrap_or_default();
        let mut read = || {
            let size = file.seek(SeekFrom::End(0))?;
            if size > MAX_FILE_BYTES {
                return Err(Fault::TooLarge(MAX_FILE_BYTES));
            }
            file.rewind()?;
            let (kind, _) = sniff(&mut file)?;
            file.rewind()?;
            let mut file = BufReader::new(&mut file);
            match kind {
                Kind::Zip => self.zip(&mut file, size, &mut place),
                kind => self.plain(kind, &mut file, MAX_FILE_BYTES),
            }
        };
        read().map_err(|fault| ExportError { file: place, fault })
    }

    /// If a member is at fault, its name is added to `place`.
    fn zip(
        &mut self,
        file: impl BufRead + Seek,
        size: u64,
        place: &mut String,
    ) -> Result<(), Fault> {
        let mut zip = ZipArchive::new(file)?;
        if zip.len() > MAX_MEMBERS {
            return Err(Fault::TooManyFiles);
        }
        let (limit, mut unpacked) = (MAX_FILE_BYTES.max(size * MAX_GROWTH), 0_u64);
        for index in 0..zip.len() {
            unpacked = unpacked.saturating_add(zip.by_index_data(index)?.size());
        }
        if unpacked > limit {
            return Err(Fault::UnpacksTooLarge(limit));
        }
        let before = self.recognised;
        for index in 0..zip.len() {
            let member = zip.by_index(index)?;
            let name = text::line(&String::from_utf8_lossy(member.name_raw())).unwrap_or_default();
            // macOS adds these to a folder that it packs.
            if member.is_dir() || name.starts_with("__MACOSX/") || name.ends_with(".DS_Store") {
                continue;
            }
            // One byte more than it claims is enough to fail its checksum, or to be found out.
            let claimed = member.size();
            let mut member = member.take(claimed + 1);
            let outcome = sniff(&mut member).and_then(|(kind, head)| {
                self.plain(
                    kind,
                    &mut Cursor::new(head).chain(&mut member),
                    MAX_HELD_BYTES,
                )
            });
            // A member that makes no sense may be damaged, which shows only at its end.
            let outcome = match outcome {
                Ok(()) | Err(Fault::Unknown | Fault::Empty | Fault::Feed | Fault::Gzip) => {
                    match io::copy(&mut member, &mut io::sink()) {
                        Ok(_) if member.limit() == 1 => outcome,
                        Ok(_) => Err(Fault::Damaged("its size is not as stated".into())),
                        Err(error) => Err(error.into()),
                    }
                }
                fault => fault,
            };
            match outcome {
                Ok(()) => {}
                Err(Fault::Unknown | Fault::Empty | Fault::Feed | Fault::Gzip) => {
                    let reason = "it holds no list of feeds or entries that is known here";
                    self.export.omissions.skip(name, reason);
                }
                Err(fault) => {
                    *place = format!("{name} in {place}");
                    return Err(fault);
                }
            }
        }
        (self.recognised > before)
            .then_some(())
            .ok_or(Fault::Unknown)
    }

    fn plain(&mut self, kind: Kind, file: &mut dyn Read, max_held: u64) -> Result<(), Fault> {
        match kind {
            Kind::Zip | Kind::Binary => return Err(Fault::Unknown),
            Kind::Gzip => return Err(Fault::Gzip),
            Kind::Json => return json::read(self, file),
            Kind::Text => {}
        }
        let mut bytes = Vec::new();
        if file.take(max_held + 1).read_to_end(&mut bytes)? as u64 > max_held {
            return Err(Fault::TooLarge(max_held));
        }
        // Tiny Tiny RSS's articles may quote OPML, so its root is looked for first.
        let (start, ..) = UTF_8.decode(&bytes[..bytes.len().min(SNIFFED_BYTES as usize)]);
        if start.contains("<articles") && !start.contains("<opml") {
            return ttrss::read_xml(self, &charset::decode(&bytes, None, None).0);
        }
        if bytes.len() as u64 > self.limits.list_bytes {
            return Err(Fault::TooLarge(self.limits.list_bytes));
        }
        match opml::read(&bytes) {
            Ok(list) => {
                outlines::read(self, list);
                self.check_feeds()
            }
            Err(OpmlError::NotOpml) => youtube::read(self, &charset::decode(&bytes, None, None).0),
            Err(OpmlError::Feed) => Err(Fault::Feed),
            Err(error) => Err(Fault::Opml(error)),
        }
    }
}

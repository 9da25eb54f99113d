//! What an entry's key and fingerprint are made of. Both are stored, so what goes into these
//! hashes is part of the database format.

use url::Url;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::{EntryKey, Fingerprint};
use crate::content::{Entry, text};
use crate::time::Wall;

/// The compiler unrolls a loop over this many, and drops its bounds checks.
const STEP_BYTES: usize = 32;

impl Entry {
    pub(super) fn key(&self) -> EntryKey {
        let name = self.id.as_deref().or(self.url.as_ref().map(Url::as_str));
        let hash = match (name, &self.title, self.date(), self.enclosures.first()) {
            (Some(name), ..) => xxh3_128(without_scheme(name).as_bytes()),
            (None, None, None, Some(file)) => {
                xxh3_128(without_scheme(file.url.as_str()).as_bytes())
            }
            (None, None, None, None) => {
                let image = self.image.as_ref().map_or("", Url::as_str);
                xxh3_128((self.content.excerpt(usize::MAX) + without_scheme(image)).as_bytes())
            }
            (None, title, date, _) => {
                let date = date.map_or(0, |date| date.0);
                xxh3_128(format!("{}\n{date}", title.as_deref().unwrap_or("")).as_bytes())
            }
        };
        EntryKey(hash.to_be_bytes())
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        let text = |text: Option<&str>| match text {
            None | Some("") => 0,
            Some(text) => xxh3_64(text.as_bytes()),
        };
        let date = |date: Option<Wall>| date.map_or(0, |d| xxh3_64(&d.0.to_le_bytes()));
        let link = self.url.as_ref().map(Url::as_str);
        let title = text(self.title.as_deref());
        let content = text(Some(&self.content.html));
        let own = [
            text(link),
            title,
            text(self.author.as_deref()),
            date(self.published),
            date(self.updated),
            content,
            text(self.image.as_ref().map(Url::as_str)),
        ];
        let files = self.enclosures.iter().flat_map(|file| {
            let media_type = text(file.media_type.as_deref());
            [
                text(Some(file.url.as_str())),
                media_type,
                file.length.unwrap_or(0),
            ]
        });
        let comments = self.comments.iter().map(Url::as_str);
        let names = comments.chain(self.categories.iter().map(String::as_str));
        let parts = own
            .into_iter()
            .chain(files)
            .chain(names.map(Some).map(text));
        let parts: Vec<[u8; 8]> = parts.map(u64::to_le_bytes).collect();
        // An episode without a page is known by its file.
        let link = link.or(self.enclosures.first().map(|file| file.url.as_str()));
        let traits = [
            text(link.map(without_scheme)),
            title,
            date(self.date()),
            match &*substance(&self.content.html) {
                [] => 0,
                substance => xxh3_64(substance),
            },
        ];
        Fingerprint {
            whole: xxh3_64(parts.as_flattened()),
            traits: traits.map(|hash| hash as u32),
            rank: 0,
        }
    }
}

/// `http://a` and `https://a` both become `://a`.
fn without_scheme(name: &str) -> &str {
    let is_web = |scheme: &str| {
        ["http", "https"]
            .iter()
            .any(|s| s.eq_ignore_ascii_case(scheme))
    };
    match name.find(':') {
        Some(colon) if is_web(&name[..colon]) => &name[colon..],
        _ => name,
    }
}

/// The letters of some HTML and the file names of its pictures. They outlast a site's new markup,
/// new host and new tracking tokens, and still tell two photographs with one caption apart.
fn substance(html: &str) -> Vec<u8> {
    let mut kept = String::with_capacity(html.len() + STEP_BYTES);
    let mut rest = html;
    while let Some((before, after)) = text::split_once(rest, b'<') {
        kept.push_str(before);
        rest = after;
        if after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!') {
            let Some((tag, after)) = text::split_once(after, b'>') else {
                break;
            };
            kept.push_str(picture_name(tag).unwrap_or_default());
            rest = after;
        } else {
            kept.push('<');
        }
    }
    kept.push_str(rest);
    without_spaces(htmlize::unescape(kept).into_owned().into_bytes())
}

/// `retain` would branch on each byte, and guess wrong at the end of every word.
fn without_spaces(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(STEP_BYTES), b' ');
    let mut length = 0;
    for step in 0..bytes.len() / STEP_BYTES {
        let source = bytes.as_chunks::<STEP_BYTES>().0[step];
        let (target, mut kept) = (&mut bytes[length..][..STEP_BYTES], 0);
        for byte in source {
            target[kept] = byte;
            kept += usize::from(byte > b' ');
        }
        length += kept;
    }
    bytes.truncate(length);
    bytes
}

fn picture_name(tag: &str) -> Option<&str> {
    let (_, value) = text::starts_with(tag, "img").then(|| tag.split_once(" src="))??;
    let address = value
        .trim_start_matches(['"', '\''])
        .split(['"', '\'', ' '])
        .next()?;
    let path = address.split(['?', '#']).next()?;
    path.rsplit('/').next()
}

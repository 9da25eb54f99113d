//! Bytes to text: by the byte order mark, else by the labels. `chardetng` decides where those are
//! missing or disagree.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use memchr::memmem;
use url::Url;

/// How far into a document its own label is looked for.
const HEAD_BYTES: usize = 4096;
/// How much the detector is shown, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 32 << 10;

/// The text of an XML or JSON document, and whether all its bytes fitted the encoding.
pub(super) fn decode<'a>(
    body: &'a [u8],
    content_type: Option<&str>,
    url: Option<&Url>,
) -> (Cow<'a, str>, bool) {
    // Any later declaration, like any `<meta>`, is part of an entry.
    let declared = tags(body, "<?xml").next();
    let declared = declared.and_then(|tag| label_after("encoding", tag));
    let (text, _, had_errors) = choose(body, content_type, declared, url).decode(body);
    (text, !had_errors)
}

/// The text of a web page.
pub(super) fn decode_page<'a>(
    body: &'a [u8],
    content_type: Option<&str>,
    url: &Url,
) -> Cow<'a, str> {
    let declared = tags(body, "<meta").find_map(|tag| label_after("charset", tag));
    choose(body, content_type, declared, Some(url))
        .decode(body)
        .0
}

/// The encoding of a document without a byte order mark.
fn choose(
    body: &[u8],
    content_type: Option<&str>,
    declared: Option<&'static Encoding>,
    url: Option<&Url>,
) -> &'static Encoding {
    let sent = content_type.and_then(|header| label_after("charset", header.as_bytes()));
    // A label that could be read as ASCII is not in UTF-16, whatever it says.
    match (sent, declared.map(Encoding::output_encoding)) {
        (Some(sent), Some(declared)) if sent != declared => detect(body, url),
        (sent, declared) => sent.or(declared).unwrap_or_else(|| detect(body, url)),
    }
}

fn detect(body: &[u8], url: Option<&Url>) -> &'static Encoding {
    let sample_end = Encoding::ascii_valid_up_to(body) + SAMPLE_BYTES;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&body[..body.len().min(sample_end)], false);
    let tld = url.and_then(|url| url.domain()?.rsplit('.').next());
    // The detector panics at anything but lower case.
    let tld = tld.filter(|tld| tld.bytes().all(|byte| byte.is_ascii_lowercase()));
    detector.guess(tld.map(str::as_bytes), Utf8Detection::Allow)
}

/// The tags in a document's head that start with `opener`, in any letter case.
fn tags<'a>(body: &'a [u8], opener: &'static str) -> impl Iterator<Item = &'a [u8]> {
    let head = &body[..body.len().min(HEAD_BYTES)];
    let starts = memchr::memchr_iter(b'<', head).map(|at| &head[at..]);
    starts
        .filter(move |rest| {
            let start = rest.get(..opener.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(opener.as_bytes()))
        })
        .filter_map(|rest| rest.split(|&byte| byte == b'>').next())
}

fn label_after(key: &str, text: &[u8]) -> Option<&'static Encoding> {
    let start = memmem::find(&text.to_ascii_lowercase(), key.as_bytes())? + key.len();
    let mut words = text[start..].split(|byte| b"=\"';,?/ \t\r\n".contains(byte));
    Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
}

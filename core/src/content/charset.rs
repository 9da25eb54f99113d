//! Choosing among a document's labels, which may be missing, stale or at odds.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memmem;

/// How far into a document its own label is looked for.
const HEAD_BYTES: usize = 4096;
/// How much the detector is shown, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 256 << 10;

/// The text, and whether the bytes fitted what they were said to be.
pub(super) fn decode<'a>(
    body: &'a [u8],
    content_type: Option<&str>,
    domain: Option<&str>,
) -> (Cow<'a, str>, bool) {
    let sent = content_type.and_then(|header| label_after("charset", header.as_bytes()));
    let head = &body[..body.len().min(HEAD_BYTES)];
    let labels = [sent, declared(head)];
    let encoding = match (Encoding::for_bom(body), body) {
        (Some((marked, _)), _) => marked,
        (_, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE,
        (_, [0, 1..=127, 0, 1..=127, ..]) => UTF_16BE,
        _ if labels.contains(&Some(ISO_2022_JP)) && body.is_ascii() => ISO_2022_JP,
        // Text in a legacy encoding is next to never valid UTF-8, so a label that says so is stale.
        _ => match UTF_8.decode_without_bom_handling_and_without_replacement(body) {
            Some(text) => return (text, true),
            None => {
                let sample = &body[Encoding::ascii_valid_up_to(body)..];
                settle(&sample[..sample.len().min(SAMPLE_BYTES)], labels, domain)
            }
        },
    };
    let (text, _, had_errors) = encoding.decode(body);
    let stated = sent.or(labels[1]).unwrap_or(UTF_8);
    (
        text,
        !had_errors && (stated == encoding || !encoding.is_ascii_compatible()),
    )
}

/// The encoding of bytes that are not valid UTF-8.
fn settle(
    sample: &[u8],
    labels: [Option<&'static Encoding>; 2],
    domain: Option<&str>,
) -> &'static Encoding {
    let legacy = labels.map(|label| label.filter(|e| *e != UTF_8 && e.is_ascii_compatible()));
    let (mut whole, mut broken) = (0, 0);
    for chunk in sample.utf8_chunks() {
        whole += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    // A summary cut in mid-character does not make the rest any less UTF-8.
    let margin = if legacy == [None, None] { 1 } else { 4 };
    if whole >= broken * margin {
        return UTF_8;
    }
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, false);
        let tld = domain.and_then(|domain| domain.rsplit('.').next());
        let tld = tld.filter(|tld| tld.bytes().all(|byte| byte.is_ascii_lowercase()));
        detector.guess(tld.map(str::as_bytes), Utf8Detection::Deny)
    };
    let read_as = |encoding: &'static Encoding| encoding.decode_without_bom_handling(sample).0;
    // Latin-1 is what servers and templates say by default, but no Western word is all accents.
    let is_not_western = || {
        sample
            .windows(6)
            .any(|run| run.iter().all(|byte| !byte.is_ascii()))
    };
    match legacy {
        [Some(sent), Some(declared)] if sent != declared => {
            let likely = read_as(guess());
            let is_stale =
                read_as(sent) != likely && (sent == WINDOWS_1252 || read_as(declared) == likely);
            if is_stale { declared } else { sent }
        }
        [Some(label), _] | [_, Some(label)] if label != WINDOWS_1252 || !is_not_western() => label,
        _ => guess(),
    }
}

/// The label in an XML declaration or else an HTML `<meta>`.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = head.to_ascii_lowercase();
    let label = |opener: &str, key: &str| {
        memmem::find_iter(&head, opener)
            .find_map(|start| label_after(key, head[start..].split(|&byte| byte == b'>').next()?))
    };
    label("<?xml", "encoding").or_else(|| label("<meta", "charset"))
}

fn label_after(key: &str, text: &[u8]) -> Option<&'static Encoding> {
    let start = memmem::find(&text.to_ascii_lowercase(), key.as_bytes())? + key.len();
    let mut words = text[start..].split(|byte| b"=\"';,?/ \t\r\n".contains(byte));
    Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
}

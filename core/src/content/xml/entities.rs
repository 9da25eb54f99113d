//! References: XML's, HTML's, and those that a document defines. None is ever fetched.

use std::collections::BTreeMap;

use crate::content::Warning;
use crate::content::context::ParseContext;

const NAME_MAX_BYTES: usize = 40;
const DEFINITIONS_MAX: usize = 4096;
/// A longer definition is ignored, which also stops definitions from multiplying each other.
const VALUE_MAX_BYTES: usize = 1024;
/// Makes expansions use up the budget at 8 MiB.
const EXPANSION_COST: usize = 16;

/// The entities that a document type defines by value.
#[derive(Default)]
pub struct Entities<'a>(BTreeMap<&'a str, String>);

impl<'a> Entities<'a> {
    pub fn define(&mut self, doctype: &'a str, context: &ParseContext) {
        let definitions = doctype.split("<!ENTITY").skip(1).filter_map(|definition| {
            let (name, rest) = definition.trim_start().split_once(char::is_whitespace)?;
            let (quote, rest) = rest.trim_start().split_at_checked(1)?;
            let (value, _) = rest
                .split_once(quote)
                .filter(|_| matches!(quote, "\"" | "'"))?;
            (value.len() <= VALUE_MAX_BYTES).then_some((name, value))
        });
        for (name, raw) in definitions.take(DEFINITIONS_MAX.saturating_sub(self.0.len())) {
            let mut value = String::new();
            self.unescape(raw, &mut value, context);
            if value.len() <= VALUE_MAX_BYTES {
                self.0.entry(name).or_insert(value);
            }
        }
    }

    /// Appends `raw` with its references resolved. What is no reference stays as it is.
    pub fn unescape(&self, raw: &str, out: &mut String, context: &ParseContext) {
        replace_references(raw, out, |rest, out| {
            let defined = name(rest).and_then(|name| Some((name, self.0.get(name)?)));
            if let Some((name, value)) = defined.filter(|_| !context.is_over()) {
                context.spend(value.len() * EXPANSION_COST);
                out.push_str(value);
                return Some(name.len() + 2);
            }
            let length = standard(rest, out);
            context.warn_if(
                length.is_none() || !rest.starts_with("&#"),
                Warning::Entities,
            );
            length
        });
    }
}

/// Resolves HTML's references, but only those with their semicolon: `?a&copy=2` holds none.
pub fn decode_entities(raw: &str) -> String {
    let mut out = String::new();
    replace_references(raw, &mut out, standard);
    out
}

/// `other` appends what a reference beyond XML's five stands for, and gives its length.
fn replace_references(
    raw: &str,
    out: &mut String,
    other: impl Fn(&str, &mut String) -> Option<usize>,
) {
    out.reserve(raw.len());
    let mut done = 0;
    for at in memchr::memchr_iter(b'&', raw.as_bytes()) {
        if at < done {
            continue;
        }
        out.push_str(&raw[done..at]);
        let (c, length) = match &raw.as_bytes()[at + 1..] {
            [b'l', b't', b';', ..] => ('<', 4),
            [b'g', b't', b';', ..] => ('>', 4),
            [b'a', b'm', b'p', b';', ..] => ('&', 5),
            [b'q', b'u', b'o', b't', b';', ..] => ('"', 6),
            [b'a', b'p', b'o', b's', b';', ..] => ('\'', 6),
            _ => match other(&raw[at..], out) {
                Some(length) => {
                    done = at + length;
                    continue;
                }
                None => ('&', 1),
            },
        };
        out.push(c);
        done = at + length;
    }
    out.push_str(&raw[done..]);
}

/// What stands between the `&` that `rest` starts with and its `;`.
fn name(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix('&')?;
    let in_name =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'#' | b'-' | b'_' | b'.');
    let end = rest
        .bytes()
        .take(NAME_MAX_BYTES)
        .position(|byte| !in_name(byte))?;
    rest[end..].starts_with(';').then(|| &rest[..end])
}

/// The code that a numeric reference gives, and the reference's length.
fn number(rest: &str) -> Option<(u32, usize)> {
    let name = name(rest)?;
    let digits = name.strip_prefix('#')?;
    let code = match digits.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    Some((code.ok()?, name.len() + 2))
}

fn standard(rest: &str, out: &mut String) -> Option<usize> {
    let Some((code, mut length)) = number(rest) else {
        let reference = &rest[..name(rest)?.len() + 2];
        out.push_str(str::from_utf8(htmlize::ENTITIES.get(reference.as_bytes())?).ok()?);
        return Some(reference.len());
    };
    match (code, char::from_u32(code)) {
        (0x9..=0xd, Some(c)) => out.push(if matches!(code, 0xb | 0xc) { ' ' } else { c }),
        (..0x20, _) => {}
        // Meant as windows-1252, which is how HTML reads them.
        (0x80..0xa0, _) => out.push_str(&htmlize::unescape(&rest[..length])),
        (_, Some(c)) => out.push(c),
        (_, None) => {
            // Some generators write an emoji as its two UTF-16 halves.
            let pair = number(&rest[length..]).and_then(|(low, more)| {
                let units = [u16::try_from(code).ok()?, u16::try_from(low).ok()?];
                Some((char::decode_utf16(units).next()?.ok()?, more))
            });
            let (c, more) = pair.unwrap_or((char::REPLACEMENT_CHARACTER, 0));
            out.push(c);
            length += more;
        }
    }
    Some(length)
}

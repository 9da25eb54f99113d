//! The addresses in an entry: absolute, of a harmless kind, and within a budget of work.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::allowed::LINK_SCHEMES;
use super::image;
use super::tokens::{Tag, Token, tokens};
use crate::address::MAX_URL_BYTES;
use crate::content::link::{address_cost, has_plausible_host, web_url};
use crate::content::{Base, text};

const TARGETS_MAX: usize = 50_000;
/// The sizes of one picture that are kept.
const SOURCE_SET_MAX: usize = 16;

pub struct Addresses<'a> {
    /// The entry's own base, then each `xml:base` in force with the depth of its element.
    bases: Vec<(usize, Url)>,
    kind: Base,
    id_prefix: &'a str,
    /// The ids that links within the entry can reach.
    targets: BTreeSet<String>,
    /// In bytes. Each relative address repeats the base, so a short one can cost thousands.
    pub spent: usize,
    budget: usize,
}

impl<'a> Addresses<'a> {
    pub fn new(
        html: &str,
        base: Option<Url>,
        kind: Base,
        id_prefix: &'a str,
        budget: usize,
    ) -> Addresses<'a> {
        Addresses {
            bases: Vec::from_iter(base.map(|base| (0, base))),
            kind,
            id_prefix,
            targets: targets(html),
            spent: 0,
            budget,
        }
    }

    /// Takes note of a start tag, of an element that will be the `depth`th open one.
    pub fn enter(&mut self, tag: &Tag, depth: usize) {
        while self.bases.pop_if(|(own, _)| *own >= depth).is_some() {}
        let base = tag.get("xml:base").and_then(|base| self.resolve(base));
        self.bases.extend(base.map(|base| (depth, base)));
    }

    pub fn absolute(&mut self, address: &str) -> Option<Url> {
        self.resolve(address).filter(|url| !self.is_feed(url))
    }

    fn is_feed(&self, url: &Url) -> bool {
        let is_same =
            |(_, base): &(_, Url)| base[..Position::AfterQuery] == url[..Position::AfterQuery];
        self.kind == Base::Feed && self.bases.first().is_some_and(is_same)
    }

    fn resolve(&mut self, address: &str) -> Option<Url> {
        if self.spent > self.budget {
            return None;
        }
        let base = self.bases.last().map(|(_, base)| base);
        let url = web_url(base, address);
        self.spent += address.len() + address_cost(base, address, url.as_ref());
        url
    }

    pub fn source_set(&mut self, tag: &Tag) -> Option<String> {
        let is_size = |size: &str| {
            size.bytes()
                .all(|byte| byte.is_ascii_digit() || b".wx".contains(&byte))
        };
        let sources = image::source_set(tag).filter(|(_, size)| is_size(size));
        let sources = (sources.take(SOURCE_SET_MAX))
            .filter_map(|(address, size)| Some(format!("{} {size}", self.absolute(address)?)));
        Some(sources.collect::<Vec<_>>().join(", ")).filter(|set| !set.is_empty())
    }

    pub fn link(&mut self, address: &str) -> Option<String> {
        if address
            .split_once(':')
            .is_some_and(|(scheme, _)| text::is_one_of(scheme, &LINK_SCHEMES))
        {
            self.spent += address_cost(None, address, None);
            let is_affordable = self.spent <= self.budget
                && address.len() <= MAX_URL_BYTES
                && has_plausible_host(address);
            return is_affordable.then(|| address.to_owned());
        }
        let url = self.resolve(address)?;
        let is_own_page =
            |(_, base): &(_, Url)| base[..Position::AfterQuery] == url[..Position::AfterQuery];
        if let Some(fragment) = url.fragment()
            && (address.starts_with('#') || self.bases.first().is_some_and(is_own_page))
            && self
                .targets
                .contains(&*percent_decode_str(fragment).decode_utf8_lossy())
        {
            return Some(format!("#{}{fragment}", self.id_prefix));
        }
        (!self.is_feed(&url)).then(|| url.into())
    }

    pub fn id(&self, tag: &Tag) -> Option<String> {
        id(tag).map(|id| format!("{}{id}", self.id_prefix))
    }
}

fn targets(html: &str) -> BTreeSet<String> {
    if !html.contains('#') || !(html.contains("id=") || html.contains("name=")) {
        return BTreeSet::new();
    }
    let ids = tokens(html).filter_map(|token| match token {
        Token::Start(tag) => id(&tag).map(str::to_owned),
        _ => None,
    });
    ids.take(TARGETS_MAX).collect()
}

fn id(tag: &Tag) -> Option<&str> {
    tag.get("id")
        .or(tag.get("name").filter(|_| tag.name == "a"))
}

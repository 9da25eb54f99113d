//! The vocabularies that we know, and the prefixes in force.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ns {
    /// No namespace, or one of RSS's own.
    Plain,
    Atom,
    Content,
    DublinCore,
    Itunes,
    Media,
    Rdf,
    Xhtml,
    Other,
}

/// Each vocabulary's usual prefix, and how its addresses start after the scheme and `www.`.
const KNOWN: [(Ns, &str, &[&str]); 9] = [
    (Ns::Atom, "atom", &["w3.org/2005/atom", "purl.org/atom/ns"]),
    (
        Ns::Content,
        "content",
        &["purl.org/rss/1.0/modules/content"],
    ),
    (Ns::DublinCore, "dc", &["purl.org/dc/elements"]),
    (Ns::DublinCore, "dcterms", &["purl.org/dc/terms"]),
    (Ns::Itunes, "itunes", &["itunes.com/dtds/podcast"]),
    (
        Ns::Media,
        "media",
        &[
            "search.yahoo.com/mrss",
            "video.search.yahoo.com/mrss",
            "rssboard.org/media-rss",
        ],
    ),
    (Ns::Rdf, "rdf", &["w3.org/1999/02/22-rdf-syntax-ns"]),
    (Ns::Xhtml, "xhtml", &["w3.org/1999/xhtml"]),
    (
        Ns::Plain,
        "rss",
        &[
            "my.netscape.com/rdf/simple",
            "backend.userland.com/rss",
            "purl.org/net/rss1.1",
        ],
    ),
];

/// More declarations than this in force at once are ignored.
const BINDINGS_MAX: usize = 1024;

impl Ns {
    pub fn of_uri(uri: &str) -> Ns {
        let uri = uri.trim().to_ascii_lowercase();
        let rest = uri.split_once("://").map_or(&*uri, |(_, rest)| rest);
        let rest = rest.trim_start_matches("www.").trim_end_matches(['/', '#']);
        // RSS 1.0's modules live under its own address, so that one must match whole.
        if matches!(rest, "" | "purl.org/rss/1.0") {
            return Ns::Plain;
        }
        let known = KNOWN
            .iter()
            .find(|(.., uris)| uris.iter().any(|uri| rest.starts_with(uri)));
        known.map_or(Ns::Other, |&(ns, ..)| ns)
    }

    /// What a prefix that was never declared is taken to mean.
    pub fn of_usual_prefix(prefix: &str) -> Ns {
        let known = KNOWN
            .iter()
            .find(|(_, usual, _)| usual.eq_ignore_ascii_case(prefix));
        known.map_or(Ns::Other, |&(ns, ..)| ns)
    }
}

#[derive(Default)]
pub struct Scopes<'a> {
    /// The default namespace is under `None`.
    bound: BTreeMap<Option<&'a str>, Ns>,
    /// Each binding's depth, prefix, and what the prefix meant before.
    undo: Vec<(usize, Option<&'a str>, Option<Ns>)>,
}

impl<'a> Scopes<'a> {
    pub fn bind(&mut self, depth: usize, prefix: Option<&'a str>, ns: Ns) {
        if self.undo.len() < BINDINGS_MAX {
            self.undo
                .push((depth, prefix, self.bound.insert(prefix, ns)));
        }
    }

    /// Forgets what was bound at `depth` or deeper.
    pub fn leave(&mut self, depth: usize) {
        while let Some((_, prefix, before)) = self.undo.pop_if(|binding| binding.0 >= depth) {
            match before {
                Some(ns) => self.bound.insert(prefix, ns),
                None => self.bound.remove(&prefix),
            };
        }
    }

    pub fn get(&self, prefix: Option<&'a str>) -> Option<Ns> {
        self.bound.get(&prefix).copied()
    }
}

//! Subscription lists, in and out.

use std::collections::BTreeMap;

use quick_xml::escape::escape;
use url::Url;

use super::context::ParseContext;
use super::link::{has_plausible_host, web_url};
use super::xml::{Document, Element};
use super::{FeedError, charset, text};
use crate::address::{Address, BadAddress, Typed};
use crate::library::folders::SEPARATOR;

/// The longest name of a folder with its parents, since each feed has a copy. Deeper folders fall
/// into their parent, and an outermost one's name is cut.
const FOLDER_MAX_BYTES: usize = 512;

/// One feed of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub address: Address,
    /// As [`Typed::fallback`].
    pub fallback: Option<Address>,
    pub title: Option<String>,
    /// Nested folders are joined, as in `Science / Oceans`.
    pub folder: Option<String>,
    pub site_url: Option<Url>,
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    /// In document order, each address once.
    pub feeds: Vec<Outline>,
    pub skipped: Vec<Skipped>,
    /// False if the file was cut short, so that feeds may be missing.
    pub complete: bool,
    /// Some bytes did not fit the encoding that the file states, and became `�`.
    pub garbled: bool,
    pub extensions: Vec<Extension>,
}

/// The settings that another reader wrote on an outline, in a namespace of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extension {
    /// The feed's index in [`List::feeds`], or `None` if the outline is a folder.
    pub feed: Option<usize>,
    pub folder: Option<String>,
    /// Names without their prefix, and values.
    pub attributes: Vec<(String, String)>,
}

/// An outline that gave no subscription.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub line: usize,
    pub title: Option<String>,
    pub reason: SkipReason,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SkipReason {
    #[error(transparent)]
    Address(BadAddress),
    #[error("it names a site but no feed")]
    NoFeed,
    #[error("the same feed is listed earlier in the file")]
    Repeated,
    #[error("it is a scraper for a page that has no feed, and only feeds are fetched here")]
    Scraper,
    #[error("it is commented out")]
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpmlError {
    #[error("this is not an OPML file; export your subscriptions as OPML and import that")]
    NotOpml,
    #[error("this is a feed, not an OPML list of feeds; add it by its address instead")]
    Feed,
    #[error(
        "the outlines are nested deeper than the limit of {}",
        crate::bot::policy::FEED_MAX_DEPTH
    )]
    TooDeep,
    #[error("the file's entities or damaged markup expand past the limit on work")]
    TooCostly,
}

/// Reads a list as tolerantly as a feed is read.
pub fn read(file: &[u8]) -> Result<List, OpmlError> {
    let (decoded, fits) = charset::decode(file, None, None);
    let source = text::without_controls(&decoded);
    let context = ParseContext::new(file);
    let mut xml = Document::new(&source, None, &context);
    let count = |markup: &str| memchr::memmem::find_iter(source.as_bytes(), markup).count();
    let is_whole = count("</opml") > 0;
    let has_end_tags = !is_whole || count("/>") + count("</outline") >= count("<outline");
    let mut walk = Walk {
        source: &source,
        has_end_tags,
        counted: 0,
        line: 1,
        seen: BTreeMap::new(),
        list: List::default(),
    };
    match xml.root(&["opml", "rss", "rdf", "feed"]) {
        Some(root) if root.name == "opml" => walk.folder(&mut xml, &root, None),
        Some(_) => return Err(OpmlError::Feed),
        None => return Err(OpmlError::NotOpml),
    }
    match context.exceeded() {
        Some(FeedError::TooDeep) => Err(OpmlError::TooDeep),
        Some(_) => Err(OpmlError::TooCostly),
        None => Ok(List {
            complete: xml.finish(),
            garbled: !fits,
            ..walk.list
        }),
    }
}

struct Walk<'a> {
    source: &'a str,
    /// False if some outlines are never closed, as when the slash of `/>` was left out.
    has_end_tags: bool,
    /// The offset up to which lines have been counted.
    counted: usize,
    line: usize,
    /// The place in the list of each address, by its hash.
    seen: BTreeMap<u128, usize>,
    list: List,
}

impl<'a> Walk<'a> {
    fn folder(&mut self, xml: &mut Document<'a>, parent: &Element<'a>, folder: Option<&str>) {
        while let Some(child) = xml.child(parent) {
            match &*child.name {
                "outline" => self.outline(xml, &child, folder),
                "head" | "body" => self.folder(xml, &child, folder),
                _ => {}
            }
        }
    }

    fn outline(&mut self, xml: &mut Document<'a>, outline: &Element<'a>, folder: Option<&str>) {
        let names = [
            "text", "title", "type", "xmlUrl", "url", "htmlUrl", "category",
        ];
        let [name, title, kind, feed, url, site, category] = xml.attributes(outline, names);
        // Readers that keep both put the reader's own name for a feed in `text`.
        let title = name.or(title).as_deref().and_then(text::line);
        // FreshRSS's scrapers have types such as `HTML+XPath` and `JSON+DotNotation`.
        let is_scraper = |kind: &str| {
            let kind = kind.to_ascii_lowercase();
            ["xpath", "dotnotation", "dotpath"]
                .iter()
                .any(|word| kind.contains(word))
        };
        if kind.as_deref().is_some_and(is_scraper) {
            return self.skip(outline, title, SkipReason::Scraper);
        }
        let attributes = xml.prefixed_attributes(outline);
        if xml
            .attribute(outline, "isComment")
            .is_some_and(|said| said.eq_ignore_ascii_case("true"))
        {
            if !self.has_end_tags && feed.is_some() {
                xml.close(outline);
            }
            return self.skip(outline, title, SkipReason::Comment);
        }
        let is_feed = kind.is_some_and(|kind| text::is_one_of(&kind, &["rss", "atom", "feed"]));
        let Some(address) = feed.as_deref().or(url.as_deref().filter(|_| is_feed)) else {
            if site.or(url).is_some() && !xml.has_children(outline) {
                return self.skip(outline, title, SkipReason::NoFeed);
            }
            let path = match (folder, title) {
                (Some(outer), Some(name)) => Some(format!("{outer}{SEPARATOR}{name}"))
                    .filter(|path| path.len() <= FOLDER_MAX_BYTES),
                (_, name) => name.map(cut_to_fit),
            };
            self.extend(None, path.as_deref(), attributes);
            return self.folder(xml, outline, path.as_deref().or(folder));
        };
        match feed_address(address) {
            Ok(Typed { address, fallback }) => {
                // OPML's own way to file a feed is a list of paths, such as `/News,/Local`.
                let filed =
                    || text::line(category?.split(',').next()?.trim().trim_start_matches('/'));
                let feed = Outline {
                    address,
                    fallback,
                    title,
                    folder: folder
                        .map(str::to_owned)
                        .or_else(|| filed().map(cut_to_fit)),
                    site_url: site.and_then(|site| web_url(None, &site)),
                };
                let index = self.add(outline, feed);
                self.extend(Some(index), None, attributes);
            }
            Err(bad) => self.skip(outline, title, SkipReason::Address(bad)),
        }
        // A feed is no folder, so the feeds in it stay in this one.
        if self.has_end_tags {
            self.folder(xml, outline, folder);
        } else {
            xml.close(outline);
        }
    }

    fn add(&mut self, outline: &Element<'_>, feed: Outline) -> usize {
        let hash = xxhash_rust::xxh3::xxh3_128(feed.address.expose().as_str().as_bytes());
        let place = *self.seen.entry(hash).or_insert(self.list.feeds.len());
        let Some(earlier) = self.list.feeds.get_mut(place) else {
            self.list.feeds.push(feed);
            return place;
        };
        earlier.folder = earlier.folder.take().or(feed.folder);
        self.skip(outline, feed.title, SkipReason::Repeated);
        place
    }

    fn extend(
        &mut self,
        feed: Option<usize>,
        folder: Option<&str>,
        attributes: Vec<(String, String)>,
    ) {
        if !attributes.is_empty() {
            self.list.extensions.push(Extension {
                feed,
                folder: folder.map(str::to_owned),
                attributes,
            });
        }
    }

    fn skip(&mut self, outline: &Element<'_>, title: Option<String>, reason: SkipReason) {
        let passed = self
            .source
            .get(self.counted..outline.offset)
            .unwrap_or_default();
        self.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count();
        self.counted += passed.len();
        // Exporters use the address for a missing title, and it may hold a password.
        let title = title.filter(|title| !(title.contains("://") && title.contains('@')));
        self.list.skipped.push(Skipped {
            line: self.line,
            title,
            reason,
        });
    }
}

fn cut_to_fit(mut folder: String) -> String {
    folder.truncate(folder.floor_char_boundary(FOLDER_MAX_BYTES));
    folder
}

fn feed_address(text: &str) -> Result<Typed, BadAddress> {
    if !has_plausible_host(text) {
        return Err(BadAddress::TooLong);
    }
    // A bare `blog.example/feed` will do, but `/feed` and `none` name no host.
    let start = text
        .trim_start_matches("//")
        .split('/')
        .next()
        .unwrap_or(text);
    if !start.trim_matches('.').contains(['.', ':']) {
        return Err(BadAddress::Malformed(
            url::ParseError::RelativeUrlWithoutBase,
        ));
    }
    // Some exporters escape twice.
    let typed = Typed::parse(&text.replace("&amp;", "&"))?;
    // What is imported must import again once it is exported.
    has_plausible_host(typed.address.expose().as_str())
        .then_some(typed)
        .ok_or(BadAddress::TooLong)
}

/// An OPML 2.0 document that [`read`] gives back with the same titles and folders.
pub fn write(title: &str, feeds: &[Outline]) -> String {
    let quoted = |text: &str| escape(text::line(text).unwrap_or_default()).into_owned();
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n  \
         <head>\n    <title>{}</title>\n  </head>\n  <body>\n",
        quoted(title)
    );
    let mut sorted: Vec<&Outline> = feeds.iter().collect();
    sorted.sort_by_key(|feed| &feed.folder);
    // A nested folder is written flat, under its whole name: most readers import only one level.
    for group in sorted.chunk_by(|a, b| a.folder == b.folder) {
        let folder = group[0].folder.as_deref().map(quoted);
        if let Some(name) = &folder {
            out.extend(["    <outline text=\"", name, "\" title=\"", name, "\">\n"]);
        }
        for feed in group {
            let indent = if folder.is_some() { "      " } else { "    " };
            let title = quoted(feed.title.as_deref().unwrap_or_default());
            out.extend([
                indent,
                "<outline type=\"rss\" text=\"",
                &title,
                "\" title=\"",
                &title,
            ]);
            out.extend(["\" xmlUrl=\"", &escape(feed.address.expose().as_str())]);
            if let Some(site) = &feed.site_url {
                out.extend(["\" htmlUrl=\"", &escape(site.as_str())]);
            }
            out.push_str("\"/>\n");
        }
        if folder.is_some() {
            out.push_str("    </outline>\n");
        }
    }
    out + "  </body>\n</opml>\n"
}

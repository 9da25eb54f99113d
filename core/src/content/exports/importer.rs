//! Gathers what each file of a move holds into one [`Export`].

use std::collections::BTreeMap;

use super::file::Fault;
use super::{Batch, Export, Filter, FilterKind, Item, Origin, Scope, Subscription, miniflux};
use crate::address::Address;
use crate::bot::records::UrlKey;
use crate::content::context::ParseContext;
use crate::content::format::draft::add_file;
use crate::content::html::image;
use crate::content::permalink;

/// Of one move.
pub(super) const MAX_ORIGINS: usize = 50_000;

/// The largest OPML upload: some tens of thousands of feeds. The command line takes longer lists.
pub const MAX_UPLOADED_LIST_BYTES: usize = 8 << 20;

const BATCH_ENTRIES: usize = 2_000;
const BATCH_BYTES: usize = 4 << 20;
/// Of one entry's labels or categories.
const MAX_LIST: usize = 100;

/// What one move may hold.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Of an OPML or CSV file.
    pub list_bytes: u64,
    pub feeds: usize,
    pub entries: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            list_bytes: super::MAX_FILE_BYTES,
            feeds: 10_000_000,
            entries: 2_000_000,
        }
    }
}

/// Reads the files of one move, in any order.
#[derive(Default)]
pub struct Importer {
    pub(super) limits: Limits,
    pub(super) filters: Vec<Filter>,
    pub(super) export: Export,
    pub(super) miniflux: miniflux::Notes,
    /// How many feeds, entries and settings were met, whether or not they were kept.
    pub(super) recognised: u64,
    feeds: BTreeMap<UrlKey, usize>,
    /// The index of each origin, by whatever its reader calls it.
    origins: BTreeMap<String, usize>,
    pending: Vec<Item>,
    pending_bytes: usize,
}

impl Importer {
    /// With tighter limits, for what any account may ask a server to read.
    pub fn for_uploads() -> Importer {
        let limits = Limits {
            list_bytes: MAX_UPLOADED_LIST_BYTES as u64,
            feeds: 200_000,
            entries: 500_000,
        };
        Importer {
            limits,
            ..Importer::default()
        }
    }

    pub(super) fn check_feeds(&self) -> Result<(), Fault> {
        let most = self.limits.feeds;
        let count = self.export.feeds.len().max(self.filters.len());
        (count <= most)
            .then_some(())
            .ok_or(Fault::TooManyFeeds(most))
    }

    pub fn finish(mut self) -> Export {
        self.flush();
        self.miniflux.settle(&mut self.export);
        let mut export = self.export;
        find_feeds_by_site(&mut export);
        super::filters::translate(self.filters, &mut export);
        export
    }

    /// Lists a feed, or adds to what another file said of it. Gives its index.
    pub(super) fn subscribe(&mut self, mut feed: Subscription) -> usize {
        self.recognised += 1;
        // Exporters give a feed's address for a title that they lack. Kept, it would hide the
        // feed's own title for good, and show any password in it wherever the feed is named.
        feed.title.take_if(|title| is_address(title, &feed.address));
        let feeds = &mut self.export.feeds;
        let index = *self.feeds.entry(feed.address.key()).or_insert(feeds.len());
        match feeds.get_mut(index) {
            None => feeds.push(feed),
            Some(known) => {
                known.title = known.title.take().or(feed.title);
                known.folder = known.folder.take().or(feed.folder);
                known.site_url = known.site_url.take().or(feed.site_url);
                known.paused |= feed.paused;
                known.keep_out_of_unread |= feed.keep_out_of_unread;
                known.full_text |= feed.full_text;
            }
        }
        index
    }

    pub(super) fn filter(&mut self, scope: Scope, kind: FilterKind, text: &str) {
        if !text.trim().is_empty() {
            let text = text.to_owned();
            self.filters.push(Filter { scope, kind, text });
        }
    }

    /// The index of an origin that is known by its own addresses and title.
    pub(super) fn origin(&mut self, origin: Origin) -> Result<usize, Fault> {
        let name = match (&origin.address, &origin.site_url, &origin.title) {
            (Some(address), ..) => format!("feed {address}"),
            (None, Some(site), _) => format!("site {site}"),
            (None, None, title) => format!("title {}", title.as_deref().unwrap_or_default()),
        };
        self.origin_named(name, origin)
    }

    /// The index of the origin with this name, which learns what `origin` adds.
    pub(super) fn origin_named(
        &mut self,
        name: String,
        mut origin: Origin,
    ) -> Result<usize, Fault> {
        if let Some(address) = origin.address.take() {
            origin.title.take_if(|title| is_address(title, &address));
            // Nothing is fetched from an origin, so its password has no use.
            origin.address = Address::new(address.public()).ok();
        }
        let origins = &mut self.export.origins;
        let index = *self.origins.entry(name).or_insert(origins.len());
        match origins.get_mut(index) {
            None if index == MAX_ORIGINS => return Err(Fault::TooManyOrigins),
            None => origins.push(origin),
            Some(known) => {
                known.address = known.address.take().or(origin.address);
                known.site_url = known.site_url.take().or(origin.site_url);
                known.title = known.title.take().or(origin.title);
            }
        }
        Ok(index)
    }

    /// Keeps an entry whose content is `html`.
    pub(super) fn keep(&mut self, mut item: Item, html: &str) -> Result<(), Fault> {
        self.recognised += 1;
        let (entry, html) = (&mut item.entry, html.trim());
        if entry.url.is_none()
            && entry.title.is_none()
            && html.is_empty()
            && entry.enclosures.is_empty()
        {
            let what = format!("entry {}", self.export.entries + 1);
            (self.export.omissions).skip(what, "it has no link, title or text");
            return Ok(());
        }
        if self.export.entries == self.limits.entries {
            return Err(Fault::TooManyEntries(self.limits.entries));
        }
        let site = self.export.origins[item.origin].site_url.as_ref();
        let nowhere = Address::erased();
        let base = entry.url.as_ref().or(site).unwrap_or(nowhere.expose());
        let picture = entry.enclosures.iter().find(|file| file.is("image"));
        entry.image = (entry.image.take().or(picture.map(|file| file.url.clone())))
            .or_else(|| image::first(html, base, &ParseContext::new(html.as_bytes())));
        if !html.is_empty() {
            entry.content = crate::content::Content::new(html, base);
        }
        item.labels.truncate(MAX_LIST);
        entry.categories.truncate(MAX_LIST);
        for file in std::mem::take(&mut entry.enclosures) {
            add_file(&mut entry.enclosures, Some(file));
        }
        self.export.entries += 1;
        self.export.starred += u64::from(item.starred);
        let names = item.labels.iter().chain(&entry.categories).map(String::len);
        let files = entry.enclosures.iter().map(|file| file.url.as_str().len());
        let id = entry.id.as_ref().map_or(0, String::len);
        self.pending_bytes += html.len() + id + names.chain(files).sum::<usize>();
        self.pending.push(item);
        if self.pending.len() == BATCH_ENTRIES || self.pending_bytes > BATCH_BYTES {
            self.flush();
        }
        Ok(())
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.pending.sort_by_key(|item| item.origin);
            self.export.batches.push(Batch::pack(&self.pending));
            self.pending.clear();
            self.pending_bytes = 0;
        }
    }
}

fn is_address(title: &str, address: &Address) -> bool {
    url::Url::parse(title).is_ok_and(|url| url == *address.expose())
}

/// Nextcloud News names an entry's site and not its feed. The list of feeds has both.
fn find_feeds_by_site(export: &mut Export) {
    if export.origins.iter().all(|origin| origin.address.is_some()) {
        return;
    }
    let mut by_site: BTreeMap<String, Vec<&Subscription>> = BTreeMap::new();
    for feed in &export.feeds {
        let site = feed.site_url.as_ref().unwrap_or(feed.address.expose());
        by_site.entry(permalink(site)).or_default().push(feed);
    }
    for origin in &mut export.origins {
        if let (None, Some(site)) = (&origin.address, &origin.site_url)
            && let Some([feed]) = by_site.get(&permalink(site)).map(Vec::as_slice)
        {
            origin.address = Address::new(feed.address.public()).ok();
        }
    }
}

//! Entries put together for one account: the body, the account's marks, the feed and the image.

use std::collections::{BTreeMap, btree_map};

use serene_core::address::fetchable;
use serene_core::bot::records::{AccountId, FeedId, UrlKey};
use serene_core::content::Content;
use url::Url;

use super::error::Result;
use super::feeds::title;
use super::model::{Arrivals, Article, Entry, EntryId};
use super::pack::{BodyReader, Location};
use super::schema::{FEEDS, PAGES, SUBSCRIPTIONS};
use super::shelf::LineReader;
use super::source::Sources;
use super::table::{Rows, Snapshot};

const EXCERPT_CHARS: usize = 240;
/// An answer takes no further article once it holds this much.
const ARTICLE_BYTES: usize = 32 << 20;
/// How many of everyone's entries one call for arrivals looks at.
const ARRIVALS_SCANNED: usize = 20_000;

/// How a feed is named beside its entries.
#[derive(Clone)]
struct Face {
    title: String,
    site_url: Option<Url>,
    icon: Option<UrlKey>,
}

struct Lens<'s> {
    rows: &'s Snapshot,
    account: AccountId,
    sources: Sources,
    faces: BTreeMap<FeedId, Face>,
    lines: LineReader,
    bodies: BodyReader,
}

impl<'s> Lens<'s> {
    fn new(rows: &'s Snapshot, account: AccountId) -> Lens<'s> {
        Lens {
            rows,
            account,
            sources: Sources::new(account),
            faces: BTreeMap::new(),
            lines: LineReader::default(),
            bodies: BodyReader::default(),
        }
    }

    /// `None` unless the account may open it.
    fn entry(&mut self, id: EntryId) -> Result<Option<(Entry, Content)>> {
        let rows = self.rows;
        let Some((at, source)) = self.sources.locate(rows, id)? else {
            return Ok(None);
        };
        let (feed, place) = (source.listed_as(), at.place());
        let (read, starred) = (source.is_read(place), source.stars.starred.contains(place));
        let face = self.face(feed)?;
        let body = self.bodies.get(rows, &at)?;
        let mut image = body.image;
        if image.is_none()
            && let Some(page) = body.url.clone().and_then(fetchable)
        {
            let page = rows.get(PAGES, UrlKey::of(&page))?;
            image = page.and_then(|page| page.image().cloned());
        }
        let entry = Entry {
            id,
            feed,
            feed_title: face.title,
            feed_site_url: face.site_url,
            feed_icon: face.icon,
            url: body.url,
            title: body.title,
            author: body.author,
            published: body.published,
            updated: body.updated,
            arrived: at.head.arrived.wall,
            date: self.lines.get(rows, at.head.feed, place)?.date,
            image,
            excerpt: body.content.excerpt(EXCERPT_CHARS),
            language: body.language,
            enclosures: body.enclosures,
            read,
            starred,
        };
        Ok(Some((entry, body.content)))
    }

    fn article(&mut self, id: EntryId) -> Result<Option<Article>> {
        Ok(self.entry(id)?.map(|(entry, content)| Article {
            content: content.sanitize_as(id.0),
            entry,
        }))
    }

    fn is_full(&self) -> bool {
        self.bodies.bytes_read >= ARTICLE_BYTES
    }

    fn face(&mut self, feed: FeedId) -> Result<Face> {
        Ok(match self.faces.entry(feed) {
            btree_map::Entry::Occupied(face) => face.get().clone(),
            btree_map::Entry::Vacant(face) => {
                let record = self.rows.need(FEEDS, feed)?;
                let row = self.rows.get(SUBSCRIPTIONS, (self.account, feed))?;
                let new = Face {
                    title: title(row.and_then(|row| row.filing.title), &record),
                    site_url: record.site_url,
                    icon: record.icon.shown,
                };
                face.insert(new).clone()
            }
        })
    }
}

impl Snapshot {
    /// Those of `ids` that the account may open.
    pub(crate) fn entries(&self, account: AccountId, ids: &[EntryId]) -> Result<Vec<Entry>> {
        let mut lens = Lens::new(self, account);
        let found = ids.iter().filter_map(|&id| lens.entry(id).transpose());
        found.map(|found| Ok(found?.0)).collect()
    }

    /// The same with their content, or only the first of them if they are very long.
    pub(crate) fn articles(&self, account: AccountId, ids: &[EntryId]) -> Result<Vec<Article>> {
        let (mut lens, mut articles) = (Lens::new(self, account), Vec::new());
        for &id in ids {
            articles.extend(lens.article(id)?);
            if lens.is_full() {
                break;
            }
        }
        Ok(articles)
    }

    pub(crate) fn arrivals(
        &self,
        account: AccountId,
        after: EntryId,
        limit: usize,
    ) -> Result<Arrivals> {
        let (mut lens, mut articles) = (Lens::new(self, account), Vec::new());
        let last = self.state().last_entry;
        let mut through = last;
        for (scanned, at) in (1..).zip(Location::after(self, after)?) {
            let at = at?;
            if lens
                .sources
                .get(self, at.head.feed)?
                .held
                .contains(at.place())
            {
                articles.extend(lens.article(at.id())?);
            }
            if articles.len() >= limit || scanned >= ARRIVALS_SCANNED || lens.is_full() {
                through = at.id();
                break;
            }
        }
        Ok(Arrivals {
            articles,
            through,
            more: through < last,
        })
    }
}

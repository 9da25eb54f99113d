//! JSON Feed 1.0 and 1.1.

use url::Url;

use super::draft::{self, Authors, EntryDraft, FeedDraft, Picture, Rank};
use super::json_cursor::Cursor;
use crate::content::context::ParseContext;
use crate::content::{Feed, FeedError, Format, text};

/// Where the address in `version` points.
pub const VERSION_HOST: &str = "jsonfeed.org";

pub fn opens_object(text: &str) -> bool {
    text.strip_prefix('{')
        .is_some_and(|rest| rest.trim_ascii_start().starts_with('"'))
}

pub fn read(source: &str, url: &Url, context: &ParseContext) -> Result<Feed, FeedError> {
    let mut braces = source.match_indices('{').map(|(at, _)| &source[at..]);
    let start = braces
        .find(|rest| opens_object(rest))
        .ok_or(FeedError::Unknown)?;
    let mut json = Cursor::new(start, context);
    let mut feed = FeedDraft::new(Format::Json, url, context);
    let (mut has_version, mut has_items) = (false, false);
    json.object(|json, key| match key {
        "version" => has_version = json.text().contains(VERSION_HOST),
        "title" => feed.title.offer(Rank::Own, text::line(&json.text())),
        "home_page_url" => feed.site_url.offer(Rank::Own, address(json, url)),
        "feed_url" => feed.feed.self_url = address(json, url),
        "hubs" => json.array(|json| feed.feed.hub = feed.feed.hub.take().or(read_hub(json, url))),
        "icon" => feed.icon_url.offer(Rank::Own, address(json, url)),
        "favicon" => feed.icon_url.offer(Rank::Second, address(json, url)),
        "language" => feed
            .language
            .offer(Rank::Own, text::language_tag(&json.text())),
        "authors" => read_authors(json, Rank::Own, &mut feed.authors),
        "author" => read_authors(json, Rank::Second, &mut feed.authors),
        "items" => {
            has_items = json.peek() == Some(b'[');
            json.array(|json| {
                let item = read_item(json, url);
                if json.stuck_at().is_none() {
                    feed.push(item);
                }
            });
        }
        _ => {}
    });
    let mut feed = feed.finish();
    feed.complete = json.stuck_at().is_none();
    match json.stuck_at() {
        Some(rest) if feed.entries.is_empty() && !rest.is_empty() => {
            let read = &source[..source.len() - rest.len()];
            let last_line = read.rsplit('\n').next().unwrap_or(read);
            Err(FeedError::Json {
                line: read.matches('\n').count() + 1,
                column: last_line.chars().count() + 1,
            })
        }
        _ if has_version || (has_items && feed.title.is_some()) => Ok(feed),
        _ => Err(FeedError::Unknown),
    }
}

fn read_item(json: &mut Cursor<'_>, url: &Url) -> EntryDraft {
    let mut entry = EntryDraft::default();
    let context = json.context;
    json.object(|json, key| match key {
        "id" => {
            let id = json.text();
            entry.id.offer(Rank::Own, draft::id(&id));
            entry.url.offer(Rank::LastResort, context.url(None, &id));
        }
        "url" => entry.url.offer(Rank::Own, address(json, url)),
        "external_url" => entry.url.offer(Rank::Second, address(json, url)),
        "title" => entry.title.offer(Rank::Own, text::line(&json.text())),
        "content_html" => entry.offer_content(Rank::Own, json.text(), None),
        "content_text" => entry.offer_content(Rank::Second, text::to_html(&json.text()), None),
        "summary" => entry.offer_summary(Rank::Own, text::to_html(&json.text()), None),
        "image" => entry.offer_image(Picture::Media { width: 0 }, address(json, url)),
        "banner_image" => entry.offer_image(Picture::Banner, address(json, url)),
        "date_published" => entry.published.offer(Rank::Own, context.date(&json.text())),
        "date_modified" => entry.updated.offer(Rank::Own, context.date(&json.text())),
        "authors" => read_authors(json, Rank::Own, &mut entry.authors),
        "author" => read_authors(json, Rank::Second, &mut entry.authors),
        "tags" => json.array(|json| entry.add_category(Some(json.text()))),
        "attachments" => json.array(|json| {
            let (mut file, mut media_type, mut length) = (None, None, None);
            json.object(|json, key| match key {
                "url" => file = address(json, url),
                "mime_type" => media_type = Some(json.text()),
                "size_in_bytes" => length = Some(json.text()),
                _ => {}
            });
            let length = length
                .as_deref()
                .map(|length| length.trim_end_matches(".0"));
            entry.enclose(draft::enclosure(file, media_type.as_deref(), length));
        }),
        _ => {}
    });
    entry
}

fn read_hub(json: &mut Cursor<'_>, base: &Url) -> Option<Url> {
    let (mut url, mut is_websub) = (None, false);
    json.object(|json, key| match key {
        "type" => is_websub = text::is_one_of(&json.text(), &["websub", "pubsubhubbub"]),
        "url" => url = address(json, base),
        _ => {}
    });
    url.filter(|_| is_websub)
}

/// A list of authors, one author, or a bare name.
fn read_authors(json: &mut Cursor<'_>, rank: Rank, authors: &mut Authors) {
    match json.peek() {
        Some(b'[') => json.array(|json| read_authors(json, rank, authors)),
        Some(b'{') => json.object(|json, key| {
            if key == "name" {
                authors.offer(rank, text::line(&json.text()));
            }
        }),
        _ => authors.offer(rank, text::line(&json.text())),
    }
}

fn address(json: &mut Cursor<'_>, base: &Url) -> Option<Url> {
    json.context.url(Some(base), &json.text())
}

//! Queueing pages to be read for their articles (A1). They then take their turn as any page does.

use url::Url;

use super::article::offer;
use crate::bot::command::{Answer, Reply};
use crate::bot::policy;
use crate::bot::protocol::FeedSummary;
use crate::bot::records::{
    ArticleState, FeedId, History, PageRecord, PageState, Redirects, UrlKey,
};
use crate::bot::runtime::{Cx, Stored};

/// The pages of one response whose articles a reader wants.
pub struct Articles(Vec<(Url, Stored<PageRecord>)>);

impl Articles {
    pub async fn load(cx: &Cx, summary: Option<&FeedSummary>) -> Articles {
        let is_on = |summary: &&FeedSummary| cx.policy.full_text || summary.owner_allows_articles;
        let links = summary
            .filter(is_on)
            .into_iter()
            .flat_map(|summary| &summary.articles);
        let links = links.take(policy::PAGES_PER_RESPONSE);
        let loads: Vec<_> = links
            .map(|url| (url.clone(), cx.load(UrlKey::of(url))))
            .collect();
        let mut pages = Vec::with_capacity(loads.len());
        for (url, load) in loads {
            pages.push((url, load.ready().await));
        }
        Articles(pages)
    }

    pub fn queue(self, cx: &Cx, feed: FeedId) {
        for (url, stored) in self.0 {
            want(cx, url, &stored, feed, false);
        }
    }
}

/// A reader asks for the article that an entry of `feed` links to.
pub async fn ask(cx: &Cx, url: Url, feed: FeedId) -> Answer {
    let stored: Stored<PageRecord> = cx.load(UrlKey::of(&url)).ready().await;
    want(cx, url, &stored, feed, true);
    Ok(Reply::Done)
}

/// Queues the page, unless it has been read for its article or is resting.
fn want(cx: &Cx, url: Url, stored: &Stored<PageRecord>, feed: FeedId, is_awaited: bool) {
    let now = cx.time();
    let known = stored.get().map(|page| page.clone());
    let image = known.as_ref().and_then(|page| page.image().cloned());
    let queued = PageState::Queued {
        due: now,
        failures: 0,
        throttle: None,
        // A page that counts as begun goes before those that only wait.
        redirects: is_awaited.then(|| Redirects::start(url.clone())),
    };
    let mut page = match known.clone() {
        Some(page) if matches!(page.article, ArticleState::Stored | ArticleState::NotFound) => {
            return;
        }
        Some(mut page) if page.queue_position().is_some() => {
            if is_awaited && matches!(page.queue_position(), Some((_, false, _))) {
                page.state = queued;
            }
            if page.is_queued_without(feed) {
                page.want(feed);
            }
            page
        }
        Some(page) if matches!(page.state, PageState::Resting { until, .. } if now < until) => {
            return;
        }
        earlier => {
            let (rests, history) =
                earlier.map_or((0, History::default()), |page| (page.rests, page.history));
            PageRecord {
                url,
                state: queued,
                rests,
                history,
                wanted_by: vec![feed],
                article: ArticleState::Unwanted,
            }
        }
    };
    page.article = ArticleState::Wanted { image };
    if Some(&page) != known.as_ref() {
        offer(cx, &stored.put(page));
    }
}

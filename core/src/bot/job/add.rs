//! Adding one feed, by its own address or by that of a page that leads to it (F9, I5).

use super::candidate::{self, Candidate, Quota, Rejection};
use super::deliver::{Source, deliver};
use super::feed::Feed;
use super::{alternatives, demand, icon};
use crate::address::{Address, Typed};
use crate::bot::command::{Answer, Refusal, Reply};
use crate::bot::lane::Lane;
use crate::bot::reason::Outcome;
use crate::bot::records::{Claim, FeedId, FeedState};
use crate::bot::runtime::Cx;

pub async fn add(cx: &Cx, typed: Typed, claim: Claim, offer_choices: bool) -> Answer {
    let _quota = Quota::take(cx)?;
    let Typed {
        mut address,
        fallback,
    } = candidate::prefer_known(cx, typed).await;
    let mut result = add_address(cx, &address, &claim).await;
    if let (Err(Rejection::Unreachable(_)), Some(plain)) = (&result, fallback) {
        address = plain;
        result = add_address(cx, &address, &claim).await;
    }
    if let Err(Rejection::Fault(fault)) = &mut result {
        if offer_choices && fault.links.len() > 1 {
            return Ok(Reply::Choices(std::mem::take(&mut fault.links)));
        }
        let feeds = alternatives::of_page(&address, fault);
        if let Some(added) = add_first(cx, &feeds, &claim).await {
            return Ok(Reply::Subscribed(vec![added?]));
        }
    }
    if let Err(Rejection::Fault(fault)) = &mut result
        && fault.outcome == Outcome::NotAFeed
    {
        fault.message += "; look on the site for its RSS or Atom link, and add that";
    }
    Ok(Reply::Subscribed(vec![result?]))
}

/// Adds the first of a page's feeds that works. If none does, the first one's failure is the answer.
async fn add_first(cx: &Cx, feeds: &[Address], claim: &Claim) -> Option<Result<FeedId, Refusal>> {
    let mut first_failure = None;
    for feed in feeds {
        let (fault, gives_way) = match add_address(cx, feed, claim).await {
            Ok(id) => return Some(Ok(id)),
            Err(Rejection::Fault(fault) | Rejection::Unreachable(fault)) => {
                let message = format!("the page leads to {feed}, which failed: {}", fault.message);
                (
                    Refusal::Failed(Some(fault.outcome), message),
                    !fault.asks_to_wait(),
                )
            }
            Err(Rejection::Refused(Refusal::Blocked)) => (Refusal::Blocked, true),
            Err(Rejection::Refused(refusal)) => (refusal, false),
        };
        // A feed that is only busy must not be passed over for, say, the feed of comments.
        if !gives_way {
            return Some(Err(fault));
        }
        first_failure.get_or_insert(fault);
    }
    first_failure.map(Err)
}

async fn add_address(cx: &Cx, address: &Address, claim: &Claim) -> Result<FeedId, Rejection> {
    let mut candidate = Candidate::reserve(cx, address.clone()).await;
    // An import may have subscribed to an address that has never been a feed.
    let needs_no_check = |feed: &&Feed| {
        feed.is_established()
            || (feed.is_subscribed() && feed.get().slot.state == FeedState::Blocked)
    };
    let lock = match candidate.feed.as_ref().filter(needs_no_check) {
        Some(_) => None,
        None => candidate.lock_feed(cx).await,
    };
    if let Some(feed) = candidate.feed.as_ref().filter(needs_no_check) {
        if feed.get().slot.state == FeedState::Blocked {
            return Err(Rejection::Refused(Refusal::Blocked));
        }
        demand::claim(cx, feed, claim.clone());
        return Ok(feed.id);
    }

    let (fetch, success) = candidate.check(cx, Lane::FirstAdd).await?;
    let known = candidate.feed.take().filter(|feed| !feed.is_erased());
    let source = known.map_or_else(|| Source::Address(address.clone()), Source::Feed);
    let feed = deliver(cx, source, &fetch, success).await;
    demand::claim(cx, &feed, claim.clone());
    drop((fetch, lock, candidate));
    icon::at_first_add(cx, &feed).await;
    Ok(feed.id)
}

//! Adding one feed, by its own address or by that of a page that declares it (F9, I5).

use super::candidate::{self, Candidate, Quota, Rejection};
use super::deliver::{Source, deliver};
use super::feed::Feed;
use super::{demand, icon};
use crate::address::{self, Address, Typed};
use crate::bot::command::{Answer, FeedLink, Refusal, Reply};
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
        if offer_choices && fault.declared.len() > 1 {
            return Ok(Reply::Choices(std::mem::take(&mut fault.declared)));
        }
        if let Some(feed) = fault
            .declared
            .first()
            .and_then(|link| declared_by(&address, link))
        {
            result = add_address(cx, &feed, &claim).await;
        }
    }
    if let Err(Rejection::Fault(fault)) = &mut result
        && fault.outcome == Outcome::NotAFeed
    {
        fault.message += "; look on the site for its RSS or Atom link, and add that";
    }
    Ok(Reply::Subscribed(vec![result?]))
}

/// The page's credentials go with a feed on its own origin. A page cannot supply any.
fn declared_by(page: &Address, link: &FeedLink) -> Option<Address> {
    let url = address::fetchable(link.url.clone())?;
    page.moved_to(&url).or_else(|| Address::new(url).ok())
}

async fn add_address(cx: &Cx, address: &Address, claim: &Claim) -> Result<FeedId, Rejection> {
    let mut candidate = Candidate::reserve(cx, address.clone()).await;
    let has_subscriber =
        |candidate: &Candidate| candidate.feed.as_ref().is_some_and(Feed::is_subscribed);
    let lock = if has_subscriber(&candidate) {
        None
    } else {
        candidate.lock_feed(cx).await
    };
    if let Some(feed) = candidate.feed.as_ref().filter(|feed| feed.is_subscribed()) {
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

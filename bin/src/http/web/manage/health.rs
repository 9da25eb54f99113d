//! Seeing why a feed is not well, and asking for it now (F10).

use crate::app::{ServiceError, Subscription};
use askama::Template;
use axum::extract::{Form, Path, Query};
use serene_core::bot::command::Explanation;
use serene_core::bot::reason::Outcome;
use serene_core::bot::records::FeedId;

use super::Cause;
use crate::http::web::guard::Onward;
use crate::http::web::language::bot::Words;
use crate::http::web::language::{Translate, t};
use crate::http::web::problem::{Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::{self, Pager, Plot, Rhythm, Spot, When};

/// Each takes a question to the bot.
const CHECKUPS_PER_PAGE: usize = 20;

#[derive(Template)]
#[template(path = "manage/health.html")]
struct Health<'a> {
    reader: &'a Reader,
    checkups: Vec<Checkup<'a>>,
    folders: Vec<&'a str>,
    pager: Pager,
}

/// One feed's trouble, next fetch and latest requests.
#[derive(Template)]
#[template(path = "manage/checkup.html")]
pub(super) struct Checkup<'a> {
    reader: &'a Reader,
    feed: &'a Subscription,
    cause: Option<Cause<'a>>,
    why: Explanation,
    plot: Plot,
}

impl<'a> Checkup<'a> {
    pub async fn of(reader: &'a Reader, feed: &'a Subscription) -> Result<Checkup<'a>> {
        let mut why = reader
            .service()
            .why(reader.id(), &feed.id.to_string())
            .await?;
        let mut attempts = std::mem::take(&mut why.history);
        // What robots.txt disallows is never sent, so it is no request.
        attempts.retain(|attempt| attempt.outcome != Outcome::Disallowed);
        Ok(Checkup {
            reader,
            feed,
            cause: Cause::new(feed, &attempts),
            why,
            plot: Plot { attempts },
        })
    }

    pub fn rhythm(&self) -> Option<Rhythm> {
        let forecast = self.why.forecast.clone()?;
        let hub = self.why.hub.clone();
        Some(Rhythm { forecast, hub })
    }

    fn is_due(&self) -> bool {
        self.why.next_fetch.is_some_and(|next| next <= view::now())
    }
}

pub async fn show(reader: Reader, Query(mut pager): Query<Pager>) -> Result {
    let feeds = reader.subscriptions().await?.iter();
    let troubled = pager.cut(
        feeds.filter(|feed| view::needs_attention(feed.state, feed.options)),
        CHECKUPS_PER_PAGE,
    );
    let mut checkups = Vec::new();
    for feed in troubled {
        checkups.push(Checkup::of(&reader, feed).await?);
    }
    let health = Health {
        reader: &reader,
        checkups,
        folders: reader.folders().await?,
        pager,
    };
    reader.show(t("health-title"), Spot::Feeds, &health).await
}

pub async fn retry(reader: Reader, Path(id): Path<FeedId>, Form(onward): Form<Onward>) -> Result {
    let notice = match reader.service().retry(reader.id(), id).await {
        Ok((attempt, _)) if attempt.outcome == Outcome::Disallowed => {
            t("refused-blocked").to_string()
        }
        Ok((attempt, None)) => t("fetched")
            .with("outcome", attempt.outcome.words())
            .to_string(),
        Ok((attempt, Some(_))) => t("cause-failed")
            .with("cause", attempt.outcome.words())
            .to_string(),
        Err(refusal @ ServiceError::Refused(_)) => Problem::from(refusal).detail,
        Err(error) => return Err(error.into()),
    };
    Ok(reader.done(onward.back, &notice))
}

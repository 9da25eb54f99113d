//! The bot's jobs, one life cycle to a file.

mod add;
mod alternatives;
mod article;
mod asked;
mod call;
mod candidate;
mod catalogue;
mod deliver;
mod demand;
mod erase;
mod explain;
mod feed;
mod full_text;
mod host;
mod hub;
mod icon;
mod outage;
mod outcome;
mod pass;
mod plan;
mod recover;
mod refresh;
mod sparing;

pub use self::pass::Passes;
pub use self::recover::recover;
use crate::bot::command::{Answer, Command, Reply};
use crate::bot::runtime::{Cx, Task};
use crate::bot::schedule::{Turn, Work};

/// The job whose turn has come, if any.
pub fn admit(cx: &Cx) -> Option<Task> {
    if let Some(task) = outage::admit(cx) {
        return Some(task);
    }
    let (turn, cx) = (Turn::take(cx)?, cx.clone());
    Some(match turn.work {
        Work::Feed(feed) => Box::pin(refresh::take_turn(cx, turn, feed)),
        Work::Icon(feed) => Box::pin(icon::take_turn(cx, turn, feed)),
        Work::Hub(feed) => Box::pin(hub::take_turn(cx, turn, feed)),
        Work::Page => Box::pin(article::take_turn(cx, turn)),
    })
}

/// Carries out a command. Whatever the answer speaks of is durable before it is given.
pub async fn answer(cx: &Cx, command: Command) -> Answer {
    let answer = match command {
        Command::Add {
            typed,
            claim,
            offer_choices,
        } => add::add(cx, typed, claim, offer_choices).await,
        Command::Import(feeds) => demand::import(cx, feeds).await,
        Command::Register(feeds) => demand::register(cx, feeds).await,
        Command::Reserve(feeds) => demand::reserve(cx, feeds),
        Command::Release => {
            demand::heed_releases(cx).await;
            return Ok(Reply::Done);
        }
        Command::Erase(feeds) => erase::erase(cx, feeds).await,
        Command::Prune(keys) => erase::prune(cx, keys).await,
        Command::Refresh(pass) => Ok(Reply::Refreshed(pass::run(cx, pass).await)),
        Command::Retry(feed) => asked::retry(cx, feed).await,
        Command::Hub(callback, call) => hub::answer(cx, callback, call).await,
        Command::Article { url, feed } => full_text::ask(cx, url, feed).await,
        Command::Preview(feed) => asked::preview(cx, feed).await,
        Command::Vet { typed, category } => catalogue::vet(cx, typed, category).await,
        Command::Unlist(feed) => catalogue::unlist(cx, feed).await,
        Command::Call(call) => call::call(cx, *call).await,
        Command::ChangeHost(name, change) => {
            host::change(cx, &name, change).await;
            Ok(Reply::Done)
        }
        // These change nothing, so they need not wait behind other jobs' commits.
        Command::ExplainFeed(feed) => return explain::feed(cx, feed).await,
        Command::ExplainUrl(url) => return explain::url(cx, url).await,
        Command::ExplainHost(name) => return Ok(Reply::Host(host::report(cx, &name).await.into())),
        Command::Status => return Ok(Reply::Status(explain::status(cx).await)),
        Command::Stop => unreachable!("the engine stops itself"),
    };
    cx.committed().await;
    answer
}

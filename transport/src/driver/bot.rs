//! The handle through which any thread asks things of the engine.

use serene_core::address::{Address, Typed};
use serene_core::bot::command::{
    Answer, BotStatus, Call, CallResponse, Command, Explanation, FeedLink, Pass, PassReport,
    Placeholder, Refusal, Reply,
};
use serene_core::bot::hosts::{HostChange, HostName, HostReport};
use serene_core::bot::reason::Attempt;
use serene_core::bot::records::{Claim, FeedId};
use serene_core::bot::websub::{Callback, HubCall, Secret};
use tokio::sync::{mpsc, oneshot};
use url::Url;

pub(crate) type Question = (Command, oneshot::Sender<Answer>);

/// The way to the engine. Each caller waits for its answer, and that bounds the queue.
#[derive(Clone)]
pub struct Bot(mpsc::UnboundedSender<Question>);

impl Bot {
    pub(crate) fn channel() -> (Bot, mpsc::UnboundedReceiver<Question>) {
        let (sender, questions) = mpsc::unbounded_channel();
        (Bot(sender), questions)
    }

    /// Answers [`Refusal::Stopping`] once the driver is gone. A command that was sent goes on
    /// even if its caller stops waiting.
    pub async fn ask(&self, command: Command) -> Answer {
        let (reply, answer) = oneshot::channel();
        drop(self.0.send((command, reply)));
        answer.await.unwrap_or(Err(Refusal::Stopping))
    }

    /// Stops cleanly, and ends when the driver has. Requests in flight get a few seconds; any
    /// that are left count as failed attempts at the next start (H5).
    pub async fn stop(&self) {
        drop(self.ask(Command::Stop).await);
        self.0.closed().await;
    }
}

/// What came of an add.
pub enum Added {
    Feed(FeedId),
    /// The page declares several feeds, and none was added.
    Choices(Vec<FeedLink>),
}

/// Gives each [`Command`] a method that returns its own kind of answer.
macro_rules! questions {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $answer:ty {
        $command:expr, $($reply:pat => $value:expr),+
    })*) => {
        impl Bot {$(
            pub async fn $name(&self, $($argument: $kind),*) -> Result<$answer, Refusal> {
                match self.ask($command).await? {
                    $($reply => Ok($value),)+
                    _ => unreachable!("the engine answers each command in its own way"),
                }
            }
        )*}
    };
}

questions! {
    fn add(typed: Typed, claim: Claim, offer_choices: bool) -> Added {
        Command::Add { typed, claim, offer_choices },
        Reply::Subscribed(feeds) => Added::Feed(feeds[0]),
        Reply::Choices(links) => Added::Choices(links)
    }
    fn import(feeds: Vec<(Typed, Claim)>) -> Vec<FeedId> {
        Command::Import(feeds), Reply::Subscribed(feeds) => feeds
    }
    fn register(feeds: Vec<(Address, Claim)>) -> Vec<FeedId> {
        Command::Register(feeds), Reply::Subscribed(feeds) => feeds
    }
    fn reserve(feeds: Vec<Placeholder>) -> Vec<FeedId> {
        Command::Reserve(feeds), Reply::Subscribed(feeds) => feeds
    }
    fn call(call: Box<Call>) -> CallResponse {
        Command::Call(call), Reply::Called(response) => response
    }
    fn release() -> () {
        Command::Release, Reply::Done => ()
    }
    fn refresh(pass: Pass) -> PassReport {
        Command::Refresh(pass), Reply::Refreshed(report) => report
    }
    fn retry(feed: FeedId) -> (Attempt, Option<String>) {
        Command::Retry(feed), Reply::Retried { attempt, error } => (attempt, error)
    }
    fn vet(typed: Typed, category: String) -> FeedId {
        Command::Vet { typed, category }, Reply::Listed(feed) => feed
    }
    fn unlist(feed: FeedId) -> () {
        Command::Unlist(feed), Reply::Done => ()
    }
    fn preview(feed: FeedId) -> () {
        Command::Preview(feed), Reply::Done => ()
    }
    fn explain_feed(feed: FeedId) -> Explanation {
        Command::ExplainFeed(feed), Reply::Explained(explanation) => explanation
    }
    fn explain_url(url: Url) -> Explanation {
        Command::ExplainUrl(url), Reply::Explained(explanation) => explanation
    }
    fn hub_calls(callback: Callback, call: HubCall) -> Option<Secret> {
        Command::Hub(callback, call), Reply::Secret(secret) => Some(secret), Reply::Done => None
    }
    fn host(name: HostName) -> HostReport {
        Command::ExplainHost(name), Reply::Host(report) => *report
    }
    fn change_host(name: HostName, change: HostChange) -> () {
        Command::ChangeHost(name, change), Reply::Done => ()
    }
    fn status() -> BotStatus {
        Command::Status, Reply::Status(status) => status
    }
}

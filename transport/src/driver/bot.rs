//! The handle through which any thread asks things of the engine.

use serene_core::bot::command::{Answer, Command, Refusal};
use tokio::sync::{mpsc, oneshot};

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

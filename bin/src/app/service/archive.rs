//! Moving out: the whole account as one zip, made a piece at a time.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use futures_util::{Stream, stream};
use serene_core::content::exports::archive::{FeedSettings, Settings, Writer};
use serene_core::library::export::Entries;
use serene_core::library::{AccountId, feeds, labels};
use serene_core::storage::{StoreError, Transaction};

use super::{Progress, Result, Service};
use crate::app::lock;

/// The next bytes of an archive.
pub struct Piece {
    pub bytes: Vec<u8>,
    pub progress: Progress,
    /// How many entries have been left out so far, because they are damaged.
    pub damaged: u64,
}

/// What the zip's writer has written, and nobody has taken yet.
#[derive(Clone, Default)]
struct Written(Arc<Mutex<Vec<u8>>>);

impl Write for Written {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Archive {
    writer: Writer<Written>,
    written: Written,
    entries: Entries,
    done: u64,
}

impl Archive {
    /// Gives itself back, unless this is the last piece.
    fn next(mut self, tx: &Transaction) -> Result<(Piece, Option<Archive>), StoreError> {
        let part = self.entries.next(tx)?;
        self.writer.entries(&part)?;
        self.done += part.len() as u64;
        let progress = Progress {
            done: self.done,
            total: self.entries.total.max(self.done),
        };
        let (written, damaged) = (self.written.clone(), self.entries.damaged);
        let rest = match part.is_empty() {
            true => self.writer.finish(damaged).map(|_| None)?,
            false => Some(self),
        };
        let bytes = std::mem::take(&mut *lock(&written.0));
        Ok((
            Piece {
                bytes,
                progress,
                damaged,
            },
            rest,
        ))
    }
}

impl Service {
    /// The account's feeds with their passwords, its entries, marks, labels, rules and settings.
    pub async fn archive(
        &self,
        account: AccountId,
    ) -> Result<impl Stream<Item = Result<Piece>> + use<>> {
        let opml = self.export(account).await?;
        let mut settings = self.read(account, move |tx| settings(tx, account)).await?;
        self.describe_rules(account, &mut settings).await?;
        let begin = move |tx: &Transaction| -> Result<_, StoreError> {
            let written = Written::default();
            Ok(Archive {
                writer: Writer::new(written.clone(), &opml, &settings)?,
                written,
                entries: Entries::new(tx, account)?,
                done: 0,
            })
        };
        let (archive, service) = (self.read(account, begin).await?, self.clone());
        Ok(stream::try_unfold(
            Some(archive),
            move |archive: Option<Archive>| {
                let service = service.clone();
                async move {
                    match archive {
                        Some(archive) => service
                            .read_content(account, move |tx| archive.next(tx))
                            .await
                            .map(Some),
                        None => Ok(None),
                    }
                }
            },
        ))
    }
}

fn settings(tx: &Transaction, account: AccountId) -> Result<Settings, StoreError> {
    let mut settings = Settings::default();
    for feed in feeds::subscriptions(tx, account, None, usize::MAX)? {
        settings.feeds.push(FeedSettings {
            url: feeds::address(tx, feed.id)?.expose().clone(),
            paused: feed.options.paused,
            keep_out_of_unread: feed.options.keep_out_of_unread,
            full_text: feed.options.full_text,
        });
    }
    settings.labels = labels::all(tx, account)?
        .into_iter()
        .map(|label| label.name)
        .collect();
    Ok(settings)
}

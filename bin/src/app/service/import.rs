//! Moving in: subscriptions, entries, marks and rules from another reader's export.

use std::io::Cursor;
use std::sync::Arc;

use axum::body::Bytes;
use serene_core::address::{Address, Typed};
use serene_core::bot::records::FeedId;
use serene_core::content::exports::{self, Export, ExportError, Importer};
use serene_core::library::feeds::{self, Access};
use serene_core::library::folders::Spellings;
use serene_core::library::imports::{self, Plan, Tally};
use serene_core::library::options::{FeedOptions, Terms};
use serene_core::library::{
    AccountId, LabelId, SubscriptionSettings, labels, rules, subscriptions,
};
use serene_core::storage::{StoreError, Transaction};
use serene_core::time::Wall;
use serene_transport::env::Pool;

use super::{ImportReport, Objection, Progress, Result, Service, ServiceError};

/// Large enough to be quick, and small enough to keep no refresh waiting long.
const FEEDS_PER_COMMIT: usize = 5_000;
/// Some thousands of feeds, which take milliseconds to read.
const QUICK_UPLOAD_BYTES: usize = 256 << 10;

impl From<ExportError> for ServiceError {
    fn from(error: ExportError) -> ServiceError {
        ServiceError::Invalid(Objection::File(error))
    }
}

impl Service {
    /// Reads the files that somebody sent over HTTP, each with its name.
    pub async fn read_uploads(&self, files: Vec<(String, Bytes)>) -> Result<Export> {
        let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        // Text cannot unpack to more, so a short list need not queue behind others' archives.
        let is_quick = bytes <= QUICK_UPLOAD_BYTES
            && files.iter().all(|(_, bytes)| str::from_utf8(bytes).is_ok());
        let read = move || -> Result<Export> {
            let mut importer = Importer::for_uploads();
            for (name, bytes) in files {
                importer.read(&name, Cursor::new(bytes))?;
            }
            Ok(importer.finish())
        };
        let pool = if is_quick { Pool::Read } else { Pool::Bulk };
        let read = self.store.env().run(pool, read).await;
        read.map_err(StoreError::from)?
    }

    /// Reads one file of any kind, and moves it in.
    pub async fn import(
        &self,
        account: AccountId,
        file: Vec<u8>,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<ImportReport> {
        let export = self
            .read_uploads(vec![("the body".into(), file.into())])
            .await?;
        self.move_in(account, export, false, progress).await
    }

    /// Sends no request. What the account has already stays as it is, so doing it again changes
    /// nothing, and finishes an import that was cut short. With `mark_read`, what the export's
    /// feeds have from before now is read, unless the export says otherwise.
    pub async fn move_in(
        &self,
        account: AccountId,
        mut export: Export,
        mark_read: bool,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<ImportReport> {
        let _alone = self.share(account).importing.lock_owned().await;
        let total = export.feeds.len() as u64 + export.entries;
        let mut done = 0;
        let mut advance = move |count: usize| {
            done += count as u64;
            progress(Progress { done, total });
        };
        advance(0);
        let now = mark_read.then(|| self.now().wall);
        let mut listed = std::mem::take(&mut export.feeds);
        listed
            .iter_mut()
            .for_each(|feed| feed.read_before = now.or(feed.read_before));
        let serial = self.read(account, subscriptions::last_serial).await?;
        let (new, known) = self
            .read(account, move |tx| sort_out(tx, account, listed))
            .await?;
        self.ensure_room(account, new.len()).await?;

        let mut report = ImportReport {
            already: known.len() as u64,
            paused: new.iter().filter(|feed| feed.paused).count() as u64,
            starts_unread: new
                .iter()
                .any(|feed| !feed.paused && feed.read_before.is_none()),
            omissions: std::mem::take(&mut export.omissions),
            ..ImportReport::default()
        };
        advance(known.len());
        if !self.full_text_is_on().await? {
            report.full_text_waiting = new.iter().filter(|feed| feed.full_text).count() as u64;
        }
        let asked = new.len() as u64;
        report.added = self
            .subscribe_all(account, new, serial, &mut advance)
            .await?;
        report.already += asked - report.added;
        if report.added > 0 {
            self.write(account, move |tx| imports::note_latest(tx, account, serial))
                .await?;
        }

        let own = std::mem::take(&mut export.own);
        self.make_labels(account, own.labels.clone(), &mut report)
            .await?;
        let older = known
            .into_iter()
            .filter_map(|(feed, before)| Some((feed, before?)))
            .collect();
        let export = Arc::new(export);
        report.entries = (self.store_entries(
            account,
            export,
            serial,
            (older, mark_read),
            &mut report,
            advance,
        ))
        .await?;
        self.carry_rules(account, own, &mut report).await?;
        if self
            .read(account, move |tx| rules::has_any(tx, account))
            .await?
        {
            self.catch_up(account).await?;
        }
        Ok(report)
    }

    /// Says how many subscriptions it made.
    async fn subscribe_all(
        &self,
        account: AccountId,
        feeds: Vec<exports::Subscription>,
        serial: u64,
        advance: &mut (impl FnMut(usize) + Send),
    ) -> Result<u64> {
        let (mut feeds, mut added) = (feeds.into_iter().peekable(), 0);
        let spellings = self.read(account, move |tx| Spellings::of(tx, account));
        let mut spellings = spellings.await?;
        while feeds.peek().is_some() {
            let (mut wanted, mut paused) = (Vec::new(), Vec::new());
            for feed in feeds.by_ref().take(FEEDS_PER_COMMIT) {
                let settings = SubscriptionSettings {
                    title: feed.title,
                    folder: feed.folder.map(|name| spellings.spell(&name)),
                };
                let terms = Terms {
                    options: FeedOptions {
                        paused: feed.paused,
                        keep_out_of_unread: feed.keep_out_of_unread,
                        full_text: feed.full_text,
                    },
                    read_before: feed.read_before,
                    replaces: None,
                };
                let claim = subscriptions::claim_on(account, settings, terms)?;
                let (address, fallback) = (feed.address, feed.fallback);
                match feed.paused {
                    true => paused.push((address, claim)),
                    false => wanted.push((Typed { address, fallback }, claim)),
                }
            }
            let mut ids = self.bot.import(wanted).await?;
            ids.extend(self.bot.register(paused).await?);
            advance(ids.len());
            added += self
                .read(account, move |tx| {
                    subscriptions::count_made_after(tx, account, &ids, serial)
                })
                .await?;
        }
        Ok(added)
    }

    /// `older` has the subscriptions from before this import whose older entries are read, and
    /// says whether the reader asked for that.
    async fn store_entries(
        &self,
        account: AccountId,
        export: Arc<Export>,
        serial: u64,
        (mut older, is_asked): (Vec<(FeedId, Wall)>, bool),
        report: &mut ImportReport,
        mut advance: impl FnMut(usize) + Send,
    ) -> Result<Tally> {
        self.catch_up(account).await?;
        let all = Arc::clone(&export);
        let mut plan = self
            .read(account, move |tx| Plan::new(tx, account, &all, serial))
            .await?;
        let tally = plan.tally();
        if is_asked || tally.entries > 0 {
            older.extend(plan.read_before());
            let parcel = plan.mark_older(older);
            self.write(account, move |tx| parcel.store(tx)).await?;
        }
        if export.entries == 0 {
            return Ok(tally);
        }
        let labels = self
            .make_labels(account, plan.labels().to_vec(), report)
            .await?;
        plan.use_feeds(self.bot.reserve(plan.placeholders()).await?);
        let mut first = 0;
        for batch in 0..export.batches.len() {
            let (export, labels) = (Arc::clone(&export), labels.clone());
            let pack = move || {
                let items = export.batches[batch].items();
                Ok((items.len(), plan.parcel(first, items, &labels)?, plan))
            };
            let (count, parcel);
            (count, parcel, plan) = self.compute(pack).await?;
            self.write(account, move |tx| parcel.store(tx)).await?;
            first += count;
            advance(count);
        }
        let latecomers = self.read(account, move |tx| plan.latecomers(tx)).await?;
        self.write(account, move |tx| latecomers.replace_twins(tx))
            .await?;
        Ok(tally)
    }

    /// One for each name, unless it cannot be made.
    async fn make_labels(
        &self,
        account: AccountId,
        names: Vec<String>,
        report: &mut ImportReport,
    ) -> Result<Vec<Option<LabelId>>> {
        let mut ids = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let label = match super::labels::label_name(name) {
                Ok(name) if at < labels::MAX_LABELS => {
                    self.write(account, move |tx| {
                        labels::find_or_create(tx, account, &name)
                    })
                    .await?
                }
                _ => None,
            };
            if label.is_none() {
                let why = format!(
                    "its name is too long, or there are {} labels already",
                    labels::MAX_LABELS
                );
                report.omissions.skip(format!("the label {name:.60}"), why);
            }
            ids.push(label.map(|label| label.id));
        }
        Ok(ids)
    }

    /// The feeds that the account's latest import of any has subscribed it to.
    pub async fn latest_imported(&self, account: AccountId) -> Result<Vec<FeedId>> {
        self.read(account, move |tx| imports::latest(tx, account))
            .await
    }

    pub(super) async fn feed_at(
        &self,
        account: AccountId,
        address: Address,
    ) -> Result<Option<FeedId>> {
        let found = self.read(account, move |tx| {
            feeds::at(tx, Access::Subscribed(account), &address)
        });
        Ok(found.await?.pop())
    }
}

type Known = Vec<(FeedId, Option<Wall>)>;

/// Parts the feeds that are new to the account from those that it has.
fn sort_out(
    tx: &Transaction,
    account: AccountId,
    mut listed: Vec<exports::Subscription>,
) -> Result<(Vec<exports::Subscription>, Known)> {
    if !subscriptions::has_any(tx, account, &serene_core::library::Scope::All)? {
        return Ok((listed, Vec::new()));
    }
    let (mut is_new, mut known) = (Vec::new(), Vec::new());
    for feed in &listed {
        let id = feeds::at(tx, Access::Subscribed(account), &feed.address)?.pop();
        is_new.push(id.is_none());
        known.extend(id.map(|id| (id, feed.read_before)));
    }
    // A long list takes too much memory to copy.
    let mut is_new = is_new.into_iter();
    listed.retain(|_| is_new.next() == Some(true));
    Ok((listed, known))
}

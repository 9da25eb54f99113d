//! `import`.

use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::pin::pin;

use anyhow::{Context as _, Result, bail};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::{Deserialize, Serialize};
use serene_core::content::exports::{Export, Importer, MAX_FILE_BYTES};
use tokio::sync::watch;

use super::control::{Progress, Role};
use super::{Context, Who, input, show, terminal};
use crate::app::{self, ImportReport, ServiceError};

/// Move in from another reader, with your stars, read marks, labels and rules
///
/// Each file is known by its content: OPML, YouTube's subscriptions.csv, our own `export --all`, or
/// an export of FreshRSS, Miniflux, Inoreader, Feedly, Feedbin, Tiny Tiny RSS, NewsBlur or Nextcloud
/// News, zipped or not. If one is damaged, nothing changes. Importing again changes nothing either.
///
/// No publisher is asked anything. New feeds are due at once, and `serve` or `refresh` fetches them.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene import subscriptions.opml starred.json --mark-read
  serene import freshrss_export.zip
  serene import --from miniflux https://miniflux.example < token.txt
  serene export --all | serene import - --user ann")]
pub struct Import {
    /// The files, or - for standard input; with --from, the reader's address
    #[arg(value_name = "FILE", required = true)]
    #[serde(skip)]
    files: Vec<PathBuf>,
    /// Read from a running reader, whose API token is prompted for or read from standard input
    #[arg(long, value_name = "READER")]
    from: Option<Source>,
    /// Mark what these feeds published before now as read, unless the export lists it as unread
    #[arg(long)]
    mark_read: bool,
    #[command(flatten)]
    who: Who,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
enum Source {
    Miniflux,
}

impl Import {
    pub fn sends_requests(&self) -> bool {
        self.from.is_some()
    }

    /// The files are read here, by the command's own process, and only what they hold is passed on.
    pub fn input(&self) -> Result<Vec<u8>> {
        match (self.from, &self.files[..]) {
            (Some(Source::Miniflux), [url]) => {
                let token = input::secret("API token")?;
                Ok(serde_json::to_vec(&(url.to_string_lossy(), token))?)
            }
            (Some(_), _) => bail!("--from takes the address of one reader, and no files"),
            (None, files) => {
                let mut importer = Importer::default();
                files
                    .iter()
                    .try_for_each(|path| read(&mut importer, path))?;
                Ok(importer.finish().to_bytes())
            }
        }
    }

    pub async fn run(self, cx: &mut Context, input: Vec<u8>) -> Result<()> {
        let (service, account) = (cx.service.clone(), self.who.account(cx).await?);
        let export = match self.from {
            Some(Source::Miniflux) => {
                let (url, token): (String, String) = serde_json::from_slice(&input)?;
                let read = |progress| service.read_miniflux(account, &url, &token, progress);
                follow(cx, "entries read from Miniflux", read).await?
            }
            None => tokio::task::spawn_blocking(move || Export::from_bytes(&input))
                .await?
                .context("another build of serene holds the data; restart it")?,
        };
        let what = if export.entries > 0 {
            "feeds and entries"
        } else {
            "feeds"
        };
        let move_in = |progress| service.move_in(account, export, self.mark_read, progress);
        let report = follow(cx, what, move_in).await?;
        summarise(cx, "Imported", &report).await?;
        if report.starts_unread {
            let offer = "All that the new feeds list starts as unread. To mark what is older than \
                         this move as read, run the same command with --mark-read.";
            cx.note(offer).await?;
        }
        if report.added > report.paused && cx.role == Role::Command {
            cx.note("Run `serene serve` or `serene refresh` to fetch new feeds.")
                .await?;
        }
        Ok(())
    }
}

fn read(importer: &mut Importer, path: &Path) -> Result<()> {
    let name = if path == "-" {
        "standard input".into()
    } else {
        path.to_string_lossy()
    };
    let file = (path != "-" && path.is_file()).then(|| File::open(path));
    let Some(Ok(file)) = file else {
        // A pipe can be read only once, and a zip's directory is at its end.
        let bytes = input::read_whole(path, MAX_FILE_BYTES as usize)?;
        return Ok(importer.read(&name, Cursor::new(bytes))?);
    };
    let style = ProgressStyle::with_template("{bar:28} {bytes}/{total_bytes} {wide_msg}")?;
    let bar = ProgressBar::new(file.metadata()?.len()).with_style(style);
    let bar = bar.with_message(terminal::plain(&name).into_owned());
    Ok(importer.read(
        &name,
        bar.with_finish(ProgressFinish::AndClear).wrap_read(file),
    )?)
}

/// Runs long work, and shows how far it is.
pub async fn follow<T, Work: Future<Output = Result<T, ServiceError>>>(
    cx: &mut Context,
    what: &str,
    start: impl FnOnce(Box<dyn FnMut(app::Progress) + Send>) -> Work,
) -> Result<T> {
    let (sender, mut latest) = watch::channel(app::Progress::default());
    let mut work = pin!(start(Box::new(move |progress| {
        sender.send_replace(progress);
    })));
    loop {
        tokio::select! {
            outcome = &mut work => return Ok(outcome?),
            Ok(()) = latest.changed() => {
                let app::Progress { done, total } = *latest.borrow_and_update();
                cx.progress(Progress { done, total, detail: what.into() }).await?;
            }
        }
    }
}

/// Says what came on standard output, and what did not on standard error.
pub async fn summarise(cx: &mut Context, verb: &str, report: &ImportReport) -> Result<()> {
    let (omissions, entries) = (&report.omissions, report.entries);
    for skipped in &omissions.skipped {
        cx.note(format!("Skipped {}: {}", skipped.what, skipped.reason))
            .await?;
    }
    for (setting, count) in &omissions.lacking {
        let times = show::count(*count, "time");
        cx.note(format!(
            "Left out {setting} ({times}): SereneReader has nothing like it"
        ))
        .await?;
    }
    if omissions.cut_short {
        cx.note("warning: the file ends early, so feeds may be missing; export it again")
            .await?;
    }
    if omissions.garbled {
        cx.note("warning: the file is not all in the encoding that its first line states, so some names hold �")
            .await?;
    }
    let line = |count, noun, details: &[(u64, &str)]| match show::tally(details) {
        details if details.is_empty() => format!("{verb} {}", show::count(count, noun)),
        details => format!("{verb} {} ({details})", show::count(count, noun)),
    };
    let feeds = [
        (report.paused, "paused"),
        (report.already, "already there"),
        (omissions.skipped_count, "skipped"),
    ];
    cx.line(line(report.added, "feed", &feeds)).await?;
    if entries.entries + entries.already > 0 {
        let marks = [
            (entries.starred, "starred"),
            (entries.unread, "unread"),
            (entries.labelled, "labelled"),
            (entries.already, "already there"),
        ];
        cx.line(line(entries.entries, "entry", &marks)).await?;
    }
    for (count, noun) in [(report.rules, "rule"), (report.searches, "saved search")] {
        if count > 0 {
            cx.line(line(count, noun, &[])).await?;
        }
    }
    if entries.waiting > 0 {
        let waiting = show::count(entries.waiting, "entry");
        cx.note(format!("{waiting} without a star will show once you subscribe to the feed; import your OPML too."))
            .await?;
    }
    if report.full_text_waiting > 0 {
        let feeds = show::count(report.full_text_waiting, "feed");
        cx.note(format!("Full articles are asked for on {feeds}, but are off here; the owner can set full_text = \"on\"."))
            .await?;
    }
    Ok(())
}

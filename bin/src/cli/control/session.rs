//! The holder's end of one command.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use serene_transport::node::Node;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio_util::sync::CancellationToken;

use super::DataDir;
use super::wire::{Ask, Block, Event, Greeting, HandedOver, Progress, Request, Role, VERSION};
use crate::app::Service;
use crate::cli::terminal::{self, Screen};
use crate::config::{Given, Setting, Settings};

/// A command sends its request as soon as it is greeted.
const REQUEST_TIME_LIMIT: Duration = Duration::from_secs(30);
const OUTPUT_BLOCK_BYTES: usize = 64 << 10;

/// What a task runs with: the node, and the way back to whoever typed the command.
pub struct Context {
    pub node: Node,
    pub service: Service,
    /// The holder's.
    pub settings: Arc<Settings>,
    pub role: Role,
    /// Cancelled when the holder is told to stop.
    pub shutdown: CancellationToken,
    /// Cancelled when `serve` asks for the data, which it gets once no task is left.
    pub handover: CancellationToken,
    pub screen: Screen,
    stream: UnixStream,
    output: Vec<u8>,
}

pub async fn serve(
    stream: UnixStream,
    (node, service): (Node, Service),
    settings: Arc<Settings>,
    role: Role,
    shutdown: CancellationToken,
    handover: CancellationToken,
) {
    let mut cx = Context {
        node,
        service,
        settings,
        role,
        shutdown,
        handover,
        screen: Screen::default(),
        stream,
        output: Vec::new(),
    };
    let last = match cx
        .run()
        .await
        .map_err(anyhow::Error::downcast::<HandedOver>)
    {
        Ok(()) => Event::End(Ok(())),
        Err(Ok(handed)) => Event::HandedOver(handed),
        Err(Err(error)) => Event::End(Err(format!("{error:#}"))),
    };
    // This fails only if the command has gone, and then there is nobody to tell.
    let _ = cx.tell(&last).await;
}

impl Context {
    async fn run(&mut self) -> Result<()> {
        let greeting = Greeting {
            version: VERSION.to_owned(),
            pid: std::process::id(),
            role: self.role,
        };
        Block::message(&greeting)?.send(&mut self.stream).await?;
        let block = tokio::time::timeout(REQUEST_TIME_LIMIT, Block::receive(&mut self.stream));
        let ask: Ask<Request> = (block.await??.decode())
            .with_context(|| format!("{greeting} is another build of serene; restart it"))?;
        let Ask::Run(request) = ask else {
            if self.role == Role::Command {
                self.handover.cancel();
            }
            return Ok(());
        };
        let mut input = Vec::new();
        let mut rest = (&mut self.stream).take(request.input_bytes);
        rest.read_to_end(&mut input).await?;
        ensure!(
            rest.limit() == 0,
            "the command ended before it had sent its input"
        );
        self.screen = request.screen;
        self.check_database(&request.given, &greeting)?;
        if request.task.sends_requests() {
            self.check_settings(&request.given, &greeting).await?;
        }
        request.task.run(self, input).await
    }

    /// A command that names a database must not be run on another.
    fn check_database(&self, given: &[Given], holder: &Greeting) -> Result<()> {
        let Some(wish) = given.iter().rfind(|given| given.name == "database_url") else {
            return Ok(());
        };
        let mut wished = Settings::clone(&self.settings);
        wished.apply(wish)?;
        ensure!(
            wished == *self.settings,
            "{holder} holds this data directory and does not use the database_url of {}; \
             use another data directory, or restart that with the setting",
            wish.source
        );
        Ok(())
    }

    /// Requests leave with the holder's settings, so a command that asks for others is told.
    async fn check_settings(&mut self, given: &[Given], holder: &Greeting) -> Result<()> {
        for (index, wish) in given.iter().enumerate() {
            let is_overridden = given[index + 1..]
                .iter()
                .any(|later| later.name == wish.name);
            let mut wished = Settings::clone(&self.settings);
            wished.apply(wish)?;
            let Given { name, source, .. } = wish;
            if is_overridden || wished == *self.settings || !Setting::named(name)?.shapes_requests {
                continue;
            }
            let remedy = match self.role {
                Role::Daemon => "restart that with the setting",
                Role::Command => "wait until that has ended",
            };
            // The file is shared, and the holder may rightly override it.
            if !wish.in_file {
                bail!(
                    "{source} cannot take effect, because {holder} sends the requests and has \
                     another {name}; {remedy}, or leave the setting out"
                );
            }
            let warning =
                format!("warning: {holder} does not use the {name} in {source}; {remedy}");
            self.note(warning).await?;
        }
        Ok(())
    }

    /// What the database takes on disk.
    pub async fn database_bytes(&self) -> Result<u64> {
        match self.node.store.remote_size().await? {
            Some(bytes) => Ok(bytes),
            None => Ok(DataDir::database_in(&self.settings.data_dir)
                .metadata()?
                .len()),
        }
    }

    /// To standard output, as it is. It waits while the command's reader lags, and fails once
    /// the command has gone.
    pub async fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        for part in bytes.as_ref().chunks(OUTPUT_BLOCK_BYTES) {
            self.output.extend_from_slice(part);
            if self.output.len() >= OUTPUT_BLOCK_BYTES {
                self.flush().await?;
            }
        }
        Ok(())
    }

    /// One line to standard output. Anyone's text may be in it.
    pub async fn line(&mut self, text: impl AsRef<str>) -> Result<()> {
        self.write(&*terminal::plain(text.as_ref())).await?;
        self.write("\n").await
    }

    /// HTML or XML to standard output, with its lines and its meaning kept.
    pub async fn markup(&mut self, markup: &str) -> Result<()> {
        for line in markup.lines() {
            self.line(terminal::plain_xml(line)).await?;
        }
        Ok(())
    }

    /// One line to standard error. Anyone's text may be in it.
    pub async fn note(&mut self, text: impl Into<String>) -> Result<()> {
        self.tell(&Event::Note(text.into())).await
    }

    pub async fn progress(&mut self, progress: Progress) -> Result<()> {
        self.tell(&Event::Progress(progress)).await
    }

    async fn tell(&mut self, event: &Event) -> Result<()> {
        self.flush().await?;
        Ok(Block::message(event)?.send(&mut self.stream).await?)
    }

    async fn flush(&mut self) -> Result<()> {
        if !self.output.is_empty() {
            let block = Block::Output(std::mem::take(&mut self.output));
            block.send(&mut self.stream).await?;
        }
        Ok(())
    }
}

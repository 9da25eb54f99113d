//! The command line: one file per topic, each with its arguments, its help and its work.

mod article;
mod backup;
mod catalog;
mod check;
pub mod control;
mod edit;
mod entries;
mod export;
mod extract;
mod feeds;
mod flags;
mod host;
mod import;
mod input;
mod inspect;
mod key;
mod label;
mod mark;
mod private;
mod refresh;
mod rule;
mod search;
mod settings;
mod share;
mod show;
mod status;
mod subscribe;
mod table;
pub mod terminal;
mod token;
mod user;
mod verify;
mod webhook;
mod why;

use std::io;
use std::path::PathBuf;

use crate::app::OWNER;
use crate::app::limit::MAX_OPML_BYTES;
use anyhow::{Context as _, Result};
use clap::{Args, Parser, Subcommand};
use serde::{Deserialize, Serialize};
use serene_core::library::AccountId;

pub use crate::cli::control::Context;
use crate::cli::terminal::print;
use crate::demo;
use crate::http::daemon;

/// A feed reader whose bot keeps exact, tested promises to publishers
#[derive(Parser)]
#[command(
    name = "serene",
    version,
    max_term_width = 100,
    after_help = "\
Getting started:
  serene import subscriptions.opml    bring your feeds from another reader
  serene add blog.example             or add them one by one
  serene serve                        keep them fresh, and read at http://127.0.0.1:8080

Every command works whether or not `serve` is running. `serene help COMMAND` has examples, and
`serene help serve` lists the settings. Exit status: 0 done, 1 refused or failed, 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the bot, the web reader, the API and the bot pages, until SIGTERM or Ctrl-C
    #[command(after_help = "\
A flag beats an environment variable (SERENE_LISTEN for --listen), which beats serene.toml in the
data directory (listen = \"...\"). Every command takes these settings.

Examples:
  serene serve
  serene serve --listen 127.0.0.1:9000 --allow-networks 192.168.1.0/24")]
    Serve,
    /// Try the reader on throwaway data, with built-in publishers and no network
    Demo,
    #[command(flatten)]
    Task(Task),
    Restore(backup::Restore),
    Parse(inspect::Parse),
    Extract(extract::Extract),
    Robots(inspect::Robots),
    Verify(verify::Verify),
    /// Print a completion script for your shell
    #[command(after_help = "\
Examples:
  serene completions bash > ~/.local/share/bash-completion/completions/serene
  serene completions fish > ~/.config/fish/completions/serene.fish")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Write a manual page for each command into a folder
    #[command(after_help = "\
Example:
  serene manual ~/.local/share/man/man1")]
    Manual {
        folder: PathBuf,
    },
}

// A command that needs the data. It runs in whichever process holds that.
#[derive(Subcommand, Serialize, Deserialize)]
pub enum Task {
    Add(subscribe::Add),
    Remove(subscribe::Remove),
    Edit(edit::Edit),
    Import(import::Import),
    Export(export::Export),
    Refresh(refresh::Refresh),
    Retry(refresh::Retry),
    Feeds(feeds::Feeds),
    Entries(entries::Entries),
    Article(article::Article),
    Mark(mark::Mark),
    #[command(subcommand)]
    Rule(rule::Rule),
    #[command(subcommand)]
    Label(label::Label),
    #[command(subcommand)]
    Search(search::Search),
    #[command(subcommand)]
    Webhook(webhook::Webhook),
    #[command(subcommand)]
    Share(share::Share),
    Why(why::Why),
    Host(host::Host),
    Status(status::Status),
    #[command(subcommand)]
    Catalog(catalog::Catalog),
    #[command(subcommand)]
    User(user::User),
    #[command(subcommand)]
    Token(token::Token),
    #[command(subcommand)]
    Key(key::Key),
    Check(check::Check),
    Backup(backup::Backup),
    Settings(settings::Show),
}

pub fn run() -> Result<()> {
    let (command, flags) = flags::parse();
    match command {
        Command::Serve => daemon::serve(flags.sources()?.settings()?),
        Command::Demo => demo::run(&flags.sources()?),
        Command::Task(Task::Backup(backup)) => backup.save(flags.sources()?),
        Command::Task(Task::Check(check)) => check.start(flags.sources()?),
        Command::Task(Task::Settings(show)) => show.start(flags.sources()?),
        Command::Task(task) => {
            let (sources, input) = (flags.sources()?, task.input()?);
            if let Task::Export(export) = &task {
                export.check_output()?;
                private::restrict_output("any feed passwords");
            }
            control::run(task, input, sources, io::stdout())
        }
        Command::Restore(restore) => restore.run(&flags.sources()?.settings()?),
        Command::Parse(parse) => parse.run(),
        Command::Extract(extract) => extract.run(),
        Command::Robots(robots) => robots.run(),
        Command::Verify(verify) => verify.run(),
        Command::Manual { folder } => clap_mangen::generate_to(flags::grammar(), &folder)
            .with_context(|| format!("cannot write to {}", folder.display())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut flags::grammar(), "serene", &mut script);
            print(script)
        }
    }
}

impl Task {
    /// The file or password that only the command's own process can read.
    fn input(&self) -> Result<Vec<u8>> {
        match self {
            Task::Import(import) => import.input(),
            Task::Edit(edit) => edit.input(),
            Task::Catalog(catalog::Catalog::Import { file }) => {
                input::read_whole(file, MAX_OPML_BYTES)
            }
            Task::User(user::User::Add { name } | user::User::Passwd { name }) => {
                user::ask_password(name).map(String::into_bytes)
            }
            _ => Ok(Vec::new()),
        }
    }

    pub fn sends_requests(&self) -> bool {
        use catalog::Catalog::{Add, Import, Preview};
        matches!(self, Task::Import(import) if import.sends_requests())
            || matches!(self, Task::Host(host) if host.reread_robots)
            || matches!(self, Task::Edit(edit) if edit.sends_requests())
            || matches!(
                self,
                Task::Add(_)
                    | Task::Article(_)
                    | Task::Refresh(_)
                    | Task::Retry(_)
                    | Task::Webhook(webhook::Webhook::Test { .. })
                    | Task::Catalog(Add { .. } | Import { .. } | Preview { .. })
            )
    }

    /// Whether an answer about a database made on the spot would mislead. A directory that is
    /// named by a flag or variable may be mistyped.
    pub fn needs_stored_data(&self, dir_is_named: bool) -> bool {
        match self {
            Task::Check(_) | Task::Backup(_) => true,
            Task::Export(_) => dir_is_named,
            _ => false,
        }
    }

    pub async fn run(self, cx: &mut Context, input: Vec<u8>) -> Result<()> {
        match self {
            Task::Add(add) => add.run(cx).await,
            Task::Remove(remove) => remove.run(cx).await,
            Task::Edit(edit) => edit.run(cx, input).await,
            Task::Import(import) => import.run(cx, input).await,
            Task::Export(export) => export.run(cx).await,
            Task::Refresh(refresh) => refresh.run(cx).await,
            Task::Retry(retry) => retry.run(cx).await,
            Task::Feeds(feeds) => feeds.run(cx).await,
            Task::Entries(entries) => entries.run(cx).await,
            Task::Article(article) => article.run(cx).await,
            Task::Mark(mark) => mark.run(cx).await,
            Task::Rule(rule) => rule.run(cx).await,
            Task::Label(label) => label.run(cx).await,
            Task::Search(search) => search.run(cx).await,
            Task::Webhook(webhook) => webhook.run(cx).await,
            Task::Share(share) => share.run(cx).await,
            Task::Why(why) => why.run(cx).await,
            Task::Host(host) => host.run(cx).await,
            Task::Status(status) => status.run(cx).await,
            Task::Catalog(catalog) => catalog.run(cx, input).await,
            Task::User(user) => user.run(cx, input).await,
            Task::Token(token) => token.run(cx).await,
            Task::Key(key) => key.run(cx).await,
            Task::Check(check) => check.run(cx).await,
            Task::Backup(backup) => backup.run(cx).await,
            Task::Settings(show) => show.run(cx).await,
        }
    }
}

#[derive(Args, Serialize, Deserialize)]
pub struct Who {
    /// Act for this account instead of the owner's
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
}

impl Who {
    /// Without `serve`, nothing else applies the account's rules to the entries that have arrived.
    async fn account(&self, cx: &Context) -> Result<AccountId> {
        let account = match &self.user {
            Some(name) => cx.service.account_named(name).await?.id,
            None => OWNER,
        };
        cx.service.catch_up(account).await?;
        Ok(account)
    }
}

//! A command's end of the socket: sends the request, and shows what comes back.

use std::io::{self, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::wire::{Ask, Block, Event, Greeting, Progress, Request, Role, VERSION};
use crate::cli::terminal;

/// A connection that the holder has greeted.
pub struct Connection {
    stream: UnixStream,
    pub holder: Greeting,
}

impl Connection {
    pub fn open(mut stream: UnixStream, patience: Option<Duration>) -> io::Result<Connection> {
        stream.set_read_timeout(patience)?;
        let holder = Block::read(&mut stream)?.decode()?;
        stream.set_read_timeout(None)?;
        Ok(Connection { stream, holder })
    }

    pub fn run(mut self, request: &Request, input: Vec<u8>, output: &mut dyn Write) -> Result<()> {
        ensure!(
            self.holder.version == VERSION,
            "{} is version {}, and this is {VERSION}; restart it, so that they match",
            self.holder,
            self.holder.version
        );
        let request = Block::message(&Ask::Run(request))?;
        // If this fails, the holder has refused or gone, and the answer says which.
        let _ = (request.write(&mut self.stream)).and_then(|()| self.stream.write_all(&input));
        drop(input);
        self.show(output)
    }

    /// A holder that does not hear this is ending anyway, or is asked again.
    pub fn ask_to_hand_over(&mut self) {
        let ask = Block::message(&Ask::<Request>::HandOver);
        let _ = ask.and_then(|ask| ask.write(&mut self.stream));
    }

    fn show(&self, output: &mut dyn Write) -> Result<()> {
        let mut from = BufReader::new(&self.stream);
        let mut bar = Bar::default();
        loop {
            let block = Block::read(&mut from).map_err(|_| {
                anyhow!(
                    "{} stopped before this command was done; see what took effect, and run it again",
                    self.holder
                )
            })?;
            match block {
                Block::Output(bytes) => {
                    bar.clear();
                    let written = output.write_all(&bytes).and_then(|()| output.flush());
                    written.context("cannot write the output")?;
                }
                message => match message.decode()? {
                    Event::Note(line) => {
                        bar.clear();
                        terminal::note(&line);
                    }
                    Event::Progress(progress) => bar.show(progress),
                    Event::End(outcome) => return outcome.map_err(anyhow::Error::msg),
                    Event::HandedOver(handed) => bail!(handed),
                },
            }
        }
    }
}

impl std::fmt::Display for Greeting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = match self.role {
            Role::Daemon => "`serene serve`",
            Role::Command => "the serene command that holds the data",
        };
        write!(f, "{name} (process {})", self.pid)
    }
}

/// Drawn on standard error, if that is a terminal.
#[derive(Default)]
struct Bar(Option<ProgressBar>);

impl Bar {
    fn show(&mut self, progress: Progress) {
        let bar = self.0.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:28} {human_pos}/{human_len} {wide_msg}");
            ProgressBar::no_length().with_style(style.expect("the template is sound"))
        });
        bar.update(|state| {
            state.set_len(progress.total);
            state.set_pos(progress.done);
        });
        bar.set_message(terminal::plain(&progress.detail).into_owned());
    }

    fn clear(&mut self) {
        if let Some(bar) = self.0.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}

//! The daemon's log: one line an event, on standard error.

use std::io::{self, Write};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::cli::terminal;
use crate::config::{LogFormat, Settings};

/// redb panics at a damaged page, and the store turns that into an error which names the remedy.
/// The panic's own lines would only bury it.
pub fn hide_database_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|at| at.file().contains("/redb-"))
        {
            usual(panic);
        }
    }));
}

pub fn start(settings: &Settings) {
    // Libraries log headers and bodies at their finer levels, so only their warnings pass.
    let filter = Targets::new()
        .with_default(settings.log_level.min(LevelFilter::WARN))
        .with_target("serene", settings.log_level);
    let format = settings.log_format;
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(move || Line(format))
        .with_ansi(false)
        .with_target(false);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    let _ = tracing_subscriber::registry()
        .with(lines)
        .with(filter)
        .try_init();
}

/// Takes a whole event in each write, so that nothing quoted in one can forge another.
struct Line(LogFormat);

impl Write for Line {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(event);
        let line = match self.0 {
            LogFormat::Text => terminal::plain(text.trim_end()),
            LogFormat::Json => terminal::plain_json(text.trim_end()),
        };
        // A log that cannot be written is no reason to stop.
        let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! The `serene` binary.

mod api;
mod app;
mod body;
mod bot;
mod cli;
mod config;
mod control;
mod daemon;
mod demo;
mod greader;
mod limit;
mod log;
mod plural;
mod search;
mod terminal;
mod web;

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        // As after `| head`: the reader has all that it wants.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

//! The `serene` binary.

mod allocator;
mod app;
mod cli;
mod config;
mod demo;
mod descriptors;
mod http;
mod log;

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    descriptors::make_room();
    allocator::tune();
    log::hide_database_panics();
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        // As after `| head`: the reader has all that it wants.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            cli::terminal::note(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

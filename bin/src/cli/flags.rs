//! The settings as flags, which every command takes.

use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, ValueHint, value_parser};

use super::{Cli, Command};
use crate::cli::terminal;
use crate::config::{SETTINGS, Sources};

pub struct Flags(ArgMatches);

impl Flags {
    pub fn sources(&self) -> Result<Sources> {
        let config = self.0.get_one::<PathBuf>("config").cloned();
        // After `edit`, `--full-text` is the feed's switch and not the setting.
        let is_edit = self.0.subcommand_name() == Some("edit");
        Sources::read(config, |name| {
            let value = self.0.get_one::<String>(name).cloned();
            value.filter(|_| !(is_edit && name == "full_text"))
        })
    }
}

/// Exits after printing help, or on wrong usage.
pub fn parse() -> (Command, Flags) {
    let parsed = grammar().try_get_matches().and_then(|matches| {
        let command = Cli::from_arg_matches(&matches)?.command;
        Ok((command, Flags(matches)))
    });
    parsed.unwrap_or_else(|error| {
        if !error.use_stderr()
            || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        {
            error.exit();
        }
        // The message quotes what was typed, which may be an address with a password.
        error.to_string().lines().for_each(terminal::note);
        std::process::exit(error.exit_code())
    })
}

/// Only `serve` shows every setting in its help, where they would drown a command's own options.
pub fn grammar() -> clap::Command {
    let config = Arg::new("config")
        .long("config")
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .value_hint(ValueHint::FilePath)
        .help("Read this file instead of the data directory's serene.toml");
    let settings = SETTINGS.iter().map(|setting| {
        Arg::new(setting.name)
            .long(&*setting.flag().leak())
            .value_name(setting.value_name)
            .help(format!("{} [default: {}]", setting.help, setting.default))
    });
    let flags: Vec<Arg> = (std::iter::once(config).chain(settings))
        .map(|flag| flag.global(true).help_heading("Settings"))
        .collect();
    let briefly = flags.iter().cloned().map(|flag| {
        let is_common = ["config", "data_dir"].contains(&flag.get_id().as_str());
        flag.hide(!is_common)
    });
    (Cli::command().args(briefly)).mut_subcommands(|command| match command.get_name() {
        "serve" => command.args(&flags),
        _ => command,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_grammar_is_consistent() {
        super::grammar().debug_assert();
    }
}

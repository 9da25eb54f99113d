//! The real binary, run as its users run it, against publishers on loopback.

mod harness;

mod accounts;
mod backup;
mod browser;
mod catalog;
mod concurrency;
mod durability;
mod feeds;
mod output;
mod politeness;
mod previews;
mod reader;
mod serve;
mod settings;

//! The real binary, run as its users run it, against publishers on loopback.

mod accounts;
mod api;
mod backends;
mod backup;
mod browser;
mod catalog;
mod cluster;
mod concurrency;
mod demo;
mod durability;
mod feed_settings;
mod feeds;
mod harness;
mod hosts;
mod identity;
mod moving;
mod output;
mod politeness;
mod previews;
mod promises;
mod reader;
mod schedule;
mod serve;
mod settings;

//! The rules of `docs/bot.md`, on the engine alone, in injected time.

mod adding;
mod alternatives;
mod cadence;
mod calls;
mod controls;
mod discover;
mod erasing;
mod feeds;
mod hosts;
mod hubs;
mod icons;
mod limits;
mod moves;
mod outage;
mod pace;
mod pages;
mod passes;
mod planning;
mod properties;
mod reach;
mod robots;
mod script;
mod sparing;
mod status;
mod world;

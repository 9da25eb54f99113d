//! The coming week of a feed: when it is likely to post, and when we plan to ask.

use askama::Template;
use serene_core::bot::cadence::{Forecast, Habit};
use serene_core::bot::websub::{HubState, HubStatus};
use serene_core::time::Wall;

use super::{When, words};
use crate::http::web::language::{Message, Translate, t};

/// The plot's width for one hour. Its requests lie under its bars.
const HOUR_WIDTH: u64 = 6;
const BAR_HEIGHT: u32 = 44;

#[derive(Template)]
#[template(path = "parts/rhythm.html")]
pub struct Rhythm {
    pub forecast: Forecast,
    pub hub: Option<HubStatus>,
}

impl Rhythm {
    fn habit(&self) -> Message {
        match self.forecast.habit {
            Habit::Unknown => t("habit-unknown"),
            Habit::Silent(time) => t("habit-silent").with("span", words::span(time)),
            Habit::Weekly(at) => {
                (t("habit-weekly").with("day", When::weekday(at))).with("time", When::time(at))
            }
            Habit::AtTime(at) => t("habit-at-time").with("time", When::time(at)),
            Habit::Every(gap) => t("habit-every").with("span", words::span(gap)),
        }
    }

    fn hub(&self) -> Option<Message> {
        let hub = self.hub.as_ref()?;
        let message = match hub.state {
            HubState::Off => return None,
            HubState::Waiting => t("hub-waiting"),
            HubState::Reliable => t("hub-reliable"),
            HubState::Unreliable => t("hub-unreliable"),
        };
        Some(message.with("host", &hub.host))
    }

    /// Each bar's left edge and height. Even an unlikely hour shows as a line.
    fn bars(&self) -> impl Iterator<Item = (u64, u32)> {
        let height = |percent: &u8| (u32::from(*percent) * BAR_HEIGHT / 100).max(1);
        let edges = (0..).map(|hour| hour * HOUR_WIDTH);
        edges.zip(self.forecast.posting.iter().map(height))
    }

    fn ticks(&self) -> impl Iterator<Item = u64> {
        let edge = |at: &Wall| at.since(self.forecast.start).as_secs() * HOUR_WIDTH / 3600;
        self.forecast.requests.iter().map(edge)
    }

    /// The likeliest hour on each day, and where it is as a percentage of the width. We do not know
    /// when the reader's days begin, so these labels stand in for them.
    fn labels(&self) -> impl Iterator<Item = (usize, When, When)> {
        let Forecast { posting, start, .. } = &self.forecast;
        let peak = (0..24).max_by_key(|&hour| posting.iter().skip(hour).step_by(24).max());
        (peak.unwrap_or(0)..posting.len()).step_by(24).map(|hour| {
            let at = Wall::from_seconds(start.seconds() + hour as i64 * 3600);
            let centre = (hour * 100 + 50) / posting.len();
            (centre.clamp(4, 96), When::weekday(at), When::time(at))
        })
    }
}

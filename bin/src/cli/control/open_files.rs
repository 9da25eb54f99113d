//! Sharing out the files that the process may have open.

use std::time::Duration;

/// The pause after a failed accept, which usually means that files have run out.
pub const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// More than the bot and the web server can put to use.
const WANTED: u64 = 32_768;
/// For the database, the search index, name look-ups and the runtimes.
const RESERVE: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct OpenFiles {
    pub bot: usize,
    pub web: usize,
    pub commands: usize,
}

impl OpenFiles {
    /// Raises the soft limit as far as is useful and allowed.
    pub fn claim() -> OpenFiles {
        let limit = rlimit::increase_nofile_limit(WANTED)
            .or_else(|_| rlimit::Resource::NOFILE.get_soft())
            .unwrap_or(256);
        OpenFiles::within(limit.min(WANTED) as usize)
    }

    fn within(limit: usize) -> OpenFiles {
        let spare = limit - RESERVE.min(limit / 2);
        let (web, commands) = ((spare / 4).max(1), (spare / 16).max(2));
        OpenFiles {
            bot: spare.saturating_sub(web + commands).max(1),
            web,
            commands,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shares_fit_the_limit_with_room_to_spare() {
        for limit in [32, 64, 100, 256, 1024, 16_384] {
            let OpenFiles { bot, web, commands } = OpenFiles::within(limit);
            assert!(bot + web + commands + 16 <= limit, "at {limit}");
            assert!(bot >= limit / 4, "at {limit}");
        }
    }
}

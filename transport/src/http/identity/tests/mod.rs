mod rejections;
mod rotation;
mod vectors;

use std::convert::Infallible;
use std::time::Duration;

use serene_core::time::{Time, Wall};

use super::*;

const HOST: &str = "example.com";

/// Both clocks, this long after the first key was made.
fn after(elapsed: Duration) -> Now {
    let time = Time(0) + elapsed;
    let wall = Wall::from_seconds(1_800_000_000);
    Now {
        time,
        wall: Now {
            time: Time(0),
            wall,
        }
        .wall_at(time),
    }
}

fn hour(hours: u64) -> Now {
    after(Duration::from_hours(hours))
}

async fn discard(_blob: Vec<u8>) -> Result<(), Infallible> {
    Ok(())
}

fn identity(agent_form: AgentForm) -> Identity {
    Identity {
        public_url: policy::DEFAULT_PUBLIC_URL.parse().ok(),
        agent_form,
    }
}

fn keyring(agent_form: AgentForm) -> Keyring {
    Keyring::open(identity(agent_form), &Keyring::first_keys(hour(0)).unwrap()).unwrap()
}

async fn public_keys(ring: &Keyring, now: Now) -> PublicKeys {
    PublicKeys::parse(&ring.directory(now).await.body).unwrap()
}

fn signed(ring: &Keyring, url: &str, now: Now) -> http::HeaderMap {
    ring.sign_request(&url.parse().unwrap(), now)
        .unwrap()
        .into_iter()
        .collect()
}

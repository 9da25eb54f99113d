//! The network between a browser and the daemon. A test makes it as slow as it likes by holding
//! requests back, so that nothing depends on how fast the machine is.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use crate::harness::Daemon;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Open,
    /// Requests wait.
    Held,
    /// Requests are lost, with those that waited.
    Down,
}

pub struct Link {
    pub origin: String,
    state: Arc<(Mutex<State>, Condvar)>,
}

impl Link {
    pub fn to(daemon: &Daemon) -> Link {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let link = Link {
            origin: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::new((Mutex::new(State::Open), Condvar::new())),
        };
        let (state, address) = (link.state.clone(), daemon.origin.replace("http://", ""));
        thread::spawn(move || {
            for browser in listener.incoming().flatten() {
                let (state, address) = (state.clone(), address.clone());
                thread::spawn(move || carry(&browser, &TcpStream::connect(address)?, &state));
            }
        });
        link
    }

    pub fn set(&self, state: State) {
        *self.state.0.lock().unwrap() = state;
        self.state.1.notify_all();
    }
}

fn carry(
    mut browser: &TcpStream,
    mut daemon: &TcpStream,
    (state, changed): &(Mutex<State>, Condvar),
) -> io::Result<()> {
    thread::scope(|scope| {
        scope.spawn(move || {
            let _ = io::copy(&mut daemon, &mut browser);
            browser.shutdown(Shutdown::Both)
        });
        let mut bytes = [0; 1 << 14];
        while let Ok(length @ 1..) = browser.read(&mut bytes) {
            let held = changed.wait_while(state.lock().unwrap(), |state| *state == State::Held);
            let is_down = *held.unwrap() == State::Down;
            if is_down || daemon.write_all(&bytes[..length]).is_err() {
                break;
            }
        }
        daemon.shutdown(Shutdown::Both)
    })
}

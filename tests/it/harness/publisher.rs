//! A web site on loopback that serves what it is told to, and remembers what it was asked.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Instant;

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

impl Reply {
    pub fn status(status: u16) -> Reply {
        Reply {
            status,
            headers: Vec::new(),
            body: Vec::new(),
        }
    }

    pub fn ok(content_type: &str, body: impl Into<Vec<u8>>) -> Reply {
        let body = body.into();
        Reply {
            body,
            ..Reply::status(200)
        }
        .header("Content-Type", content_type)
    }

    /// A reply with an `ETag` becomes a 304 for a request that has that tag.
    pub fn header(mut self, name: &str, value: &str) -> Reply {
        self.headers.push((name.into(), value.into()));
        self
    }
}

/// An RSS feed titled `Blog`.
pub fn feed(items: &[String]) -> Reply {
    let items = items.concat();
    let xml = format!("<rss version=\"2.0\"><channel><title>Blog</title>{items}</channel></rss>");
    Reply::ok("application/rss+xml", xml)
}

/// A feed of about 4 MB that does not compress to less than half.
pub fn heavy_feed() -> Reply {
    let mut state = 1_u64;
    let mut word = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        format!("{:08x} ", state >> 32)
    };
    let entry = |number| {
        let text: String = std::iter::repeat_with(&mut word).take(10_000).collect();
        item(&format!("heavy {number}")).replace("All about", &text)
    };
    feed(&(0..48).map(entry).collect::<Vec<_>>())
}

/// An entry with `name` as its id and title, and no link.
pub fn item(name: &str) -> String {
    linked_item(name, "")
}

pub fn linked_item(name: &str, link: &str) -> String {
    format!(
        "<item><guid isPermaLink=\"false\">{name}</guid><title>{name}</title><link>{link}</link>\
         <description>All about {name}.</description></item>"
    )
}

/// A page with this preview image.
pub fn article(image: &str) -> Reply {
    let html = format!("<!doctype html><head><meta property=\"og:image\" content=\"{image}\">");
    Reply::ok("text/html", html)
}

/// One transparent pixel.
pub fn png() -> Reply {
    let bytes = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89\
                  \0\0\0\nIDATx\x9cc\0\x01\0\0\x05\0\x01\r\n-\xb4\0\0\0\0IEND\xaeB`\x82";
    Reply::ok("image/png", bytes.as_slice())
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    pub at: Instant,
    /// What it was answered with.
    pub status: u16,
}

#[derive(Default)]
struct Site {
    replies: BTreeMap<String, Reply>,
    log: Vec<Request>,
    stalled: Option<String>,
    is_closed: bool,
}

pub struct Publisher {
    address: SocketAddr,
    shared: Arc<(Mutex<Site>, Condvar)>,
}

impl Publisher {
    /// At 127.0.0.1. The bot takes every publisher there for one host, whatever its port.
    pub fn start() -> Publisher {
        Publisher::on_host(1)
    }

    /// At 127.0.0.`host`.
    pub fn on_host(host: u8) -> Publisher {
        let listener = TcpListener::bind((Ipv4Addr::new(127, 0, 0, host), 0)).unwrap();
        let publisher = Publisher {
            address: listener.local_addr().unwrap(),
            shared: Arc::default(),
        };
        let shared = Arc::clone(&publisher.shared);
        std::thread::spawn(move || {
            let streams = listener.incoming().flatten();
            for stream in streams.take_while(|_| !shared.0.lock().unwrap().is_closed) {
                let shared = Arc::clone(&shared);
                std::thread::spawn(move || answer(stream, &shared));
            }
        });
        publisher
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Answers `path` with `reply` from now on, and gives its address. Other paths get a 404.
    pub fn serve(&self, path: &str, reply: Reply) -> String {
        self.site().replies.insert(path.into(), reply);
        self.url(path)
    }

    pub fn robots(&self, text: &str) {
        self.serve("/robots.txt", Reply::ok("text/plain", text));
    }

    /// Logs requests for paths that start with `prefix`, but answers none until `resume`.
    pub fn stall(&self, prefix: &str) {
        self.site().stalled = Some(prefix.into());
    }

    pub fn resume(&self) {
        self.site().stalled = None;
        self.shared.1.notify_all();
    }

    /// Those for paths that start with `prefix`, oldest first.
    pub fn requests(&self, prefix: &str) -> Vec<Request> {
        let mut log = self.site().log.clone();
        log.retain(|request| request.path.starts_with(prefix));
        log
    }

    pub fn count(&self, prefix: &str) -> usize {
        self.requests(prefix).len()
    }

    fn site(&self) -> MutexGuard<'_, Site> {
        self.shared.0.lock().unwrap()
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        self.site().is_closed = true;
        self.resume();
        // Wakes the listener, so that it sees that.
        let _ = TcpStream::connect(self.address);
    }
}

fn answer(mut stream: TcpStream, (site, resumed): &(Mutex<Site>, Condvar)) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let mut lines = lines.take_while(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let ["GET" | "POST", path, ..] = first.split(' ').collect::<Vec<_>>()[..] else {
        return Ok(());
    };
    let header = |line: String| {
        let (name, value) = line.split_once(':')?;
        Some((name.to_lowercase(), value.trim().to_owned()))
    };
    let headers: BTreeMap<String, String> = lines.filter_map(header).collect();
    let length = headers.get("content-length").and_then(|it| it.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;

    let mut site = site.lock().unwrap();
    let mut reply = site
        .replies
        .get(path)
        .cloned()
        .unwrap_or(Reply::status(404));
    let known = headers.get("if-none-match");
    if (reply.headers.iter()).any(|(name, tag)| name == "ETag" && Some(tag) == known) {
        (reply.status, reply.body) = (304, Vec::new());
    }
    site.log.push(Request {
        path: path.into(),
        headers,
        body,
        at: Instant::now(),
        status: reply.status,
    });
    let is_stalled = |site: &mut Site| site.stalled.as_ref().is_some_and(|it| path.starts_with(it));
    drop(resumed.wait_while(site, is_stalled));

    let mut head = format!("HTTP/1.1 {} Status\r\nConnection: close\r\n", reply.status);
    head.extend(
        reply
            .headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n")),
    );
    head += &format!("Content-Length: {}\r\n\r\n", reply.body.len());
    stream.write_all(&[head.as_bytes(), &reply.body].concat())
}

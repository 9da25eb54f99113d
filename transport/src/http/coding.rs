//! `Content-Encoding`: undoing it, without ever making more than a limit allows.

use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use http::{HeaderMap, HeaderValue, header};

/// `deflate` is read but not asked for: servers disagree on what it means.
pub(super) const ACCEPTED: HeaderValue = HeaderValue::from_static("gzip, br, zstd");
/// A proxy may compress a second time. More layers than this stay on, and the body is unreadable.
const MAX_LAYERS: usize = 3;
/// No body that we accept is larger than this window, 64 MiB.
const ZSTD_WINDOW_BITS: u32 = 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
}

impl Coding {
    /// A response's codings, in the order in which to undo them. Other words, such as `UTF-8` or
    /// `none`, are mistakes that browsers ignore too.
    pub(super) fn of(headers: &HeaderMap) -> Vec<Coding> {
        let lines = headers.get_all(header::CONTENT_ENCODING).iter().rev();
        let words = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let coding = |word: &[u8]| match &*word.trim_ascii().to_ascii_lowercase() {
            b"gzip" | b"x-gzip" => Some(Coding::Gzip),
            b"deflate" => Some(Coding::Deflate),
            b"br" => Some(Coding::Brotli),
            b"zstd" => Some(Coding::Zstd),
            _ => None,
        };
        words.filter_map(coding).take(MAX_LAYERS).collect()
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Coding::Gzip => "gzip",
            Coding::Deflate => "deflate",
            Coding::Brotli => "brotli",
            Coding::Zstd => "zstd",
        }
    }

    /// Decodes at most `cap` bytes. After an error, the output is what came before it.
    pub(super) fn undo(self, mut input: &[u8], cap: usize) -> (Vec<u8>, io::Result<()>) {
        let mut output = Vec::with_capacity(input.len().saturating_mul(4).min(cap));
        let mut drain = |decoder: &mut dyn Read| {
            let room = (cap - output.len()) as u64;
            decoder.take(room).read_to_end(&mut output).map(drop)
        };
        let outcome = match (self, input) {
            (_, []) => Ok(()),
            // A gzip body may have several members. Other bytes after one are a script's stray output.
            (Coding::Gzip, _) => loop {
                let (before, member) = (input.len(), drain(&mut GzDecoder::new(&mut input)));
                if member.is_err() || input.len() == before || !input.starts_with(&[0x1f, 0x8b]) {
                    break member;
                }
            },
            (Coding::Deflate, [method, ..]) if method & 0x0f == 8 => {
                drain(&mut ZlibDecoder::new(input))
            }
            (Coding::Deflate, _) => drain(&mut DeflateDecoder::new(input)),
            // This marks an extension outside RFC 7932, whose window can be a gigabyte.
            (Coding::Brotli, [0x11, ..]) => Err(io::Error::other("its window is too large")),
            (Coding::Brotli, _) => drain(&mut brotli_decompressor::Decompressor::new(input, 8192)),
            (Coding::Zstd, _) => zstd::Decoder::with_buffer(input).and_then(|mut decoder| {
                decoder.window_log_max(ZSTD_WINDOW_BITS)?;
                drain(&mut decoder)
            }),
        };
        (output, outcome)
    }
}

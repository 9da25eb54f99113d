//! `Content-Encoding`: undoing it, without ever making more than a limit allows.

use std::io::{self, Read};

use http::{HeaderMap, HeaderValue, header};
use sirocco::Format;
use sirocco::inflate::{Decoder, Error};

/// `deflate` is read but not asked for: servers disagree on what it means.
pub(super) const ACCEPTED: HeaderValue = HeaderValue::from_static("gzip, br, zstd");
/// A proxy may compress a second time. More layers than this stay on, and the body is unreadable.
const MAX_LAYERS: usize = 3;
/// No body that we accept is larger than this window, 64 MiB.
const ZSTD_WINDOW_BITS: u32 = 26;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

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

    /// Decodes at most `cap` bytes. If the input is cut short, the output is what came before that.
    pub(super) fn undo(self, input: &[u8], cap: usize) -> (Vec<u8>, io::Result<()>) {
        let mut output = Vec::with_capacity(input.len().saturating_mul(4).min(cap));
        let mut drain =
            |decoder: &mut dyn Read| decoder.take(cap as u64).read_to_end(&mut output).map(drop);
        let outcome = match (self, input) {
            (_, []) => Ok(()),
            (Coding::Gzip, _) => inflate(Format::Gzip, input, cap, &mut output),
            (Coding::Deflate, [method, ..]) if method & 0x0f == 8 => {
                inflate(Format::Zlib, input, cap, &mut output)
            }
            (Coding::Deflate, _) => inflate(Format::Deflate, input, cap, &mut output),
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

/// A gzip body may have several members. Other bytes after one are a script's stray output.
fn inflate(format: Format, mut input: &[u8], cap: usize, output: &mut Vec<u8>) -> io::Result<()> {
    let mut decoder = Decoder::new(format);
    let (mut member_start, mut length) = (0, 0);
    let outcome = loop {
        if length == cap {
            break Ok(());
        } else if length == output.len() {
            // Room that is cleared takes memory, so it grows by small steps.
            output.resize(cap.min(length + length / 4 + (64 << 10)), 0);
        }
        let step = match decoder.decompress(input, &mut output[member_start..], false) {
            Ok(step) => step,
            Err(error) => break Err(error),
        };
        (input, length) = (&input[step.consumed..], length + step.output.len());
        match step.done {
            true if format == Format::Gzip && input.starts_with(&GZIP_MAGIC) => {
                member_start = length
            }
            true => break Ok(()),
            false if !step.full => break Err(Error::Truncated),
            false => {}
        }
    };
    output.truncate(length);
    Ok(outcome?)
}

#[cfg(test)]
mod tests {
    use sirocco::deflate::Level;

    use super::*;

    #[test]
    fn gzip_is_undone_wherever_a_member_the_input_or_the_cap_ends() {
        let text = Vec::from_iter((0..40_000_u32).flat_map(|number| (number * 7).to_le_bytes()));
        let gzip = |part| sirocco::compress(Format::Gzip, Level::DEFAULT, part);
        for at in [0, 1, (64 << 10) - 1, 64 << 10, (64 << 10) + 1, text.len()] {
            let body = [gzip(&text[..at]), gzip(&[]), gzip(&text[at..])].concat();
            for cap in [1, 64 << 10, text.len(), text.len() + 1] {
                let (output, outcome) = Coding::Gzip.undo(&body, cap);
                assert!(outcome.is_ok(), "{at}, {cap}: {outcome:?}");
                assert!(output == text[..cap.min(text.len())], "{at}, {cap}");
            }
            let (output, outcome) = Coding::Gzip.undo(&body[..body.len() * 3 / 4], usize::MAX);
            assert!(outcome.is_err() && output.len() > text.len() / 2, "{at}");
            assert!(text.starts_with(&output), "{at}");
        }
    }
}

//! Images and videos that load only when the reader asks.

use serene_core::content::SafeHtml;
use url::Url;

/// The address of YouTube's player, if `page` is that of a video there.
pub fn player(page: &Url) -> Option<String> {
    let host = page.host_str()?;
    let host = host.trim_start_matches("www.").trim_start_matches("m.");
    let path: Vec<_> = page.path_segments()?.collect();
    let video = match (host, path.as_slice()) {
        ("youtube.com", ["watch"]) => page.query_pairs().find(|(name, _)| name == "v")?.1,
        ("youtube.com", ["shorts" | "live", video]) | ("youtu.be", [video]) => (*video).into(),
        _ => return None,
    };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    (!video.is_empty() && video.bytes().all(is_plain))
        .then(|| format!("https://www.youtube-nocookie.com/embed/{video}?autoplay=1"))
}

/// The same HTML with no address that loads an image. Their `alt` texts show instead.
///
/// The sanitiser writes every attribute in double quotes, and escapes `<`, `>` and `"` inside it,
/// so the text can be cut at those.
pub fn without_images(html: &SafeHtml) -> String {
    let pieces = html.as_str().split_inclusive(['<', '>']).map(|piece| {
        let loading: &[&str] = match piece.split_once(' ') {
            Some(("img", _)) if piece.ends_with('>') => &["src", "srcset"],
            Some(("source" | "video", _)) if piece.ends_with('>') => &["srcset", "poster"],
            _ => &[],
        };
        loading.iter().fold(piece.to_owned(), |tag, name| {
            tag.replace(&format!(" {name}=\""), &format!(" data-{name}=\""))
        })
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_video_on_youtube_has_a_player() {
        let player = |page| player(&Url::parse(page).unwrap());
        for page in [
            "https://www.youtube.com/watch?t=4&v=a-B_3",
            "https://m.youtube.com/shorts/a-B_3",
            "https://youtu.be/a-B_3",
        ] {
            assert!(player(page).unwrap().contains("/embed/a-B_3?"), "{page}");
        }
        for page in [
            "https://www.youtube.com/@channel",
            "https://www.youtube.com/watch?v=../x",
            "https://youtube.com.blog.example/watch?v=a",
        ] {
            assert_eq!(player(page), None, "{page}");
        }
    }
}

//! What is left of a link once everything that does not name the article is taken away.

use url::Url;

use super::text;

/// The parameters that mailers, advertisers and social sites add to follow a reader.
const TRACKERS: [&str; 38] = [
    "__hsfp",
    "__hssc",
    "__hstc",
    "__s",
    "_bhlid",
    "_branch_match_id",
    "_branch_referrer",
    "_ga",
    "_gl",
    "_hsenc",
    "_hsmi",
    "_openstat",
    "cmpid",
    "dclid",
    "fb_action_ids",
    "fb_action_types",
    "fb_ref",
    "fb_source",
    "fbclid",
    "gbraid",
    "gclid",
    "gclsrc",
    "hsctatracking",
    "igshid",
    "mc_cid",
    "mc_eid",
    "mc_tc",
    "mkt_tok",
    "msclkid",
    "oly_anon_id",
    "oly_enc_id",
    "sc_cid",
    "srsltid",
    "twclid",
    "vero_id",
    "wbraid",
    "yclid",
    "ysclid",
];
const TRACKER_PREFIXES: [&str; 5] = ["utm_", "mtm_", "pk_", "itm_", "at_"];

/// Two links with the same permalink lead to the same article. It has no scheme, `www.`, final
/// slash or tracking parameter, and the other parameters are sorted. A fragment stays, since many
/// posts may share one page.
///
/// ```
/// use serene_core::content::permalink;
///
/// let link = "http://www.blog.example/tides/?utm_source=rss&p=2".parse()?;
/// assert_eq!(permalink(&link), "blog.example/tides?p=2");
/// # Ok::<(), url::ParseError>(())
/// ```
pub fn permalink(link: &Url) -> String {
    let host = link.host_str().unwrap_or_default();
    let host = host.strip_prefix("www.").unwrap_or(host);
    let mut name = String::with_capacity(link.as_str().len());
    name += host;
    if let Some(port) = link.port() {
        name.extend([":", &port.to_string()]);
    }
    name += link.path().trim_end_matches('/');
    // Ghost marks every outgoing link with `ref=` and its own host, but `ref=main` is a branch.
    let is_referrer = |key: &str, value: &str| {
        key == "ref" && (value == host || text::is_one_of(value, &["rss", "feed", "atom"]))
    };
    let mut kept: Vec<_> = link
        .query_pairs()
        .filter(|(key, value)| !is_tracker(key) && !is_referrer(key, value))
        .collect();
    if !kept.is_empty() {
        kept.sort();
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        name.extend(["?", &query.extend_pairs(kept).finish()]);
    }
    let is_anchor = |fragment: &&str| {
        let key = fragment.split('=').next().unwrap_or_default();
        !(key.is_empty() || key == "xtor" || is_tracker(key) && fragment.contains('='))
    };
    if let Some(fragment) = link.fragment().filter(is_anchor) {
        name.extend(["#", fragment]);
    }
    name
}

fn is_tracker(key: &str) -> bool {
    text::is_one_of(key, &TRACKERS)
        || TRACKER_PREFIXES
            .iter()
            .any(|prefix| text::starts_with(key, prefix))
}

//! Which hub a feed declares, and under which address the hub knows it.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::address;
use crate::bot::http::Head;
use crate::bot::protocol::FeedSummary;

/// Both addresses are rewritten with the feed's row at every refresh.
const MAX_URL_BYTES: usize = 2048;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubLink {
    pub hub: Url,
    /// The feed's `rel=self`. The address that a reader gave may hold a private token.
    pub topic: Url,
}

impl HubLink {
    /// `Link` headers go before the document's own links, as the standard says.
    pub(crate) fn declared(head: &Head, summary: &FeedSummary, base: &Url) -> Option<HubLink> {
        let in_header = |relation| base.join(target(head.link.as_deref()?, relation)?).ok();
        let hub = in_header("hub").or_else(|| summary.hub.clone())?;
        let topic = in_header("self").or_else(|| summary.self_url.clone())?;
        let has_credentials = !topic.username().is_empty() || topic.password().is_some();
        let hub = address::fetchable(hub)?;
        let is_short = hub.as_str().len().max(topic.as_str().len()) <= MAX_URL_BYTES;
        (is_short && !has_credentials).then_some(HubLink { hub, topic })
    }
}

/// The first link with this relation in a header such as `<https://hub.example/>; rel="hub"`.
fn target<'a>(header: &'a str, relation: &str) -> Option<&'a str> {
    header.split('<').skip(1).find_map(|link| {
        let (target, parameters) = link.split_once('>')?;
        let mut parameters = parameters
            .split([';', ','])
            .filter_map(|it| it.split_once('='));
        let (_, relations) =
            parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))?;
        let is_wanted = (relations.split([' ', '"'])).any(|it| it.eq_ignore_ascii_case(relation));
        Some(target.trim()).filter(|target| is_wanted && !target.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_header_names_the_hub_and_the_topic() {
        let header = r#"</a,b>; title=x; REL="alternate self", <https://hub.example/>;rel=hub"#;
        assert_eq!(target(header, "self"), Some("/a,b"));
        assert_eq!(target(header, "hub"), Some("https://hub.example/"));
        assert_eq!(target("<>; rel=self, </x>; rel=selfish, <y", "self"), None);
    }
}

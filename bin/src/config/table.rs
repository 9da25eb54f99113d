//! Every setting, once: its flag, variable and key all follow from its name.

use anyhow::{Result, anyhow};

use super::{AgentForm, LogFormat, NodeRole, Settings, value};

pub struct Setting {
    /// Its key in `serene.toml`.
    pub name: &'static str,
    pub value_name: &'static str,
    pub help: &'static str,
    /// The default, in words.
    pub default: &'static str,
    /// Whether it changes which requests the bot sends, or how.
    pub shapes_requests: bool,
    pub(super) set: fn(&mut Settings, &str) -> Result<()>,
}

impl Setting {
    pub fn named(name: &str) -> Result<&'static Setting> {
        let found = SETTINGS.iter().find(|setting| setting.name == name);
        found.ok_or_else(|| {
            let likeness = |setting: &&Setting| strsim::jaro(setting.name, &name.to_lowercase());
            let nearest = (SETTINGS.iter().filter(|setting| likeness(setting) > 0.8))
                .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            match nearest {
                Some(near) => anyhow!("unknown setting `{name}`; did you mean `{}`?", near.name),
                None => anyhow!("unknown setting `{name}`; `serene serve --help` lists them all"),
            }
        })
    }

    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    pub fn variable(&self) -> String {
        format!("SERENE_{}", self.name.to_uppercase())
    }
}

macro_rules! settings {
    ($($name:ident $value_name:literal, $help:literal, default: $default:expr,
        shapes_requests: $shapes:literal, $parse:expr;)*) => {
        &[$(Setting {
            name: stringify!($name),
            value_name: $value_name,
            help: $help,
            default: $default,
            shapes_requests: $shapes,
            set: |settings, text| {
                settings.$name = $parse(text)?;
                Ok(())
            },
        }),*]
    };
}

pub const SETTINGS: &[Setting] = settings! {
    data_dir "DIR", "Where the database, the keys and serene.toml are kept",
        default: "the platform's data directory", shapes_requests: false, value::path;
    listen "ADDRESS", "Where `serve` listens",
        default: "127.0.0.1:8080", shapes_requests: false, value::socket_address;
    database_url "URL", "A PostgreSQL database that several nodes share, in place of the directory's own",
        default: "none", shapes_requests: false, value::optional(value::database_url);
    node_listen "ADDRESS", "With database_url, where `serve` listens for the other nodes",
        default: "none", shapes_requests: false, value::optional(value::socket_address);
    node_address "HOST:PORT", "Where the other nodes reach this one, if that is not node_listen",
        default: "node_listen", shapes_requests: false, value::optional(value::host_and_port);
    node_role "ROLE", "With database_url, whether this node does `web`, `fetch` or `both`",
        default: "both", shapes_requests: false,
        value::one_of(&NodeRole::ALL.map(|role| (role.name(), role)));
    reader_url "ORIGIN", "Where readers reach this server, if through a reverse proxy",
        default: "none", shapes_requests: false, value::optional(value::origin);
    trusted_proxies "CIDRS", "Reverse proxies whose X-Forwarded-For is believed",
        default: "127.0.0.1,::1", shapes_requests: false, value::list(value::network);
    public_url "ORIGIN", "The bot's identity: the origin in its User-Agent link; it turns signing on",
        default: "none", shapes_requests: true, value::optional(value::origin);
    contact "ADDRESS", "The email or web address that the bot page gives publishers",
        default: "none", shapes_requests: false, value::optional(value::contact);
    signature_form "FORM", "Signature-Agent as a `string` (Cloudflare) or a `dictionary` (the IETF draft)",
        default: "string", shapes_requests: true,
        value::one_of(&[("string", AgentForm::String), ("dictionary", AgentForm::Dictionary)]);
    allow_networks "CIDRS", "Private networks that the bot may fetch from",
        default: "none", shapes_requests: true, value::list(value::network);
    egress_scheduled "IPS", "Source addresses of scheduled requests",
        default: "the system chooses", shapes_requests: true, value::list(value::ip);
    egress_first_add "IPS", "Source addresses of the check when a feed is first added",
        default: "the system chooses", shapes_requests: true, value::list(value::ip);
    egress_admin "IPS", "Source addresses for vetting catalogue feeds",
        default: "the system chooses", shapes_requests: true, value::list(value::ip);
    egress_published "IPS", "The addresses that the bot page lists, where NAT makes them differ",
        default: "those of egress_scheduled", shapes_requests: false, value::list(value::ip);
    previews "on|off", "Whether article pages are read for a preview image",
        default: "on", shapes_requests: true, value::switch;
    full_text "on|off", "Whether readers may have pages read for their full articles",
        default: "off", shapes_requests: true, value::switch;
    websub "on|off", "Whether to subscribe at feeds' WebSub hubs, which then learn reader_url",
        default: "off", shapes_requests: true, value::switch;
    host_concurrency "HOST=N,...", "Hosts that may have more than one request in flight",
        default: "none", shapes_requests: true, value::host_limits;
    retention "PERIOD", "How long entries are kept, such as 90d; starred ones always stay",
        default: "forever", shapes_requests: false, value::retention;
    max_feeds "N", "How many feeds an account may have; the owner has no limit",
        default: "10000", shapes_requests: false, value::count;
    log_level "LEVEL", "What `serve` logs: off, error, warn, info, debug or trace",
        default: "info", shapes_requests: false, value::log_level;
    log_format "FORMAT", "Log lines as `text` or `json`",
        default: "text", shapes_requests: false,
        value::one_of(&[("text", LogFormat::Text), ("json", LogFormat::Json)]);
};

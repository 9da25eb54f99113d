//! The operator's settings. A flag beats an environment variable, which beats `serene.toml`.

mod file;
mod table;
mod value;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use serene_transport::cluster::NodeRole;
use serene_transport::db::postgres::DatabaseUrl;
use serene_transport::http::identity::{AgentForm, Identity};
use url::Url;

pub use self::file::FILE_NAME;
pub use self::table::{SETTINGS, Setting};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub data_dir: PathBuf,
    pub listen: SocketAddr,
    /// With this, the data directory holds only what is derived.
    pub database_url: Option<DatabaseUrl>,
    pub node_listen: Option<SocketAddr>,
    /// As given; see [`Settings::node_address`].
    pub node_address: Option<String>,
    pub node_role: NodeRole,
    /// Where browsers and apps reach this server, if through a proxy. Always a bare origin.
    pub reader_url: Option<Url>,
    /// Peers whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// The bot's identity, which is not the reader's address. Always a bare origin. Without one,
    /// requests are not signed.
    pub public_url: Option<Url>,
    pub contact: Option<String>,
    pub signature_form: AgentForm,
    pub allow_networks: Vec<IpNet>,
    pub egress_scheduled: Vec<IpAddr>,
    pub egress_first_add: Vec<IpAddr>,
    pub egress_admin: Vec<IpAddr>,
    /// As given; see [`Settings::published_addresses`].
    pub egress_published: Vec<IpAddr>,
    pub previews: bool,
    pub full_text: bool,
    /// As given; see [`Settings::websub_url`].
    pub websub: bool,
    /// By host name, as [`Url::host_str`] gives it.
    pub host_concurrency: BTreeMap<String, usize>,
    pub retention: Option<Duration>,
    pub max_feeds: usize,
    pub log_level: tracing::level_filters::LevelFilter,
    pub log_format: LogFormat,
    /// What these were made from, weakest first.
    pub given: Vec<Given>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogFormat {
    Text,
    Json,
}

/// A setting's value as someone wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Given {
    pub name: String,
    pub text: String,
    /// The flag, the variable or the file.
    pub source: String,
    pub in_file: bool,
}

/// Everything that this process was told, weakest first.
#[derive(Clone, Debug)]
pub struct Sources {
    pub data_dir: PathBuf,
    pub given: Vec<Given>,
}

impl Sources {
    /// `flag` gives the value of a setting's flag, by the setting's name.
    pub fn read(config: Option<PathBuf>, flag: impl Fn(&str) -> Option<String>) -> Result<Sources> {
        let mut explicit = Vec::new();
        for setting in SETTINGS {
            let variable = setting.variable();
            let from_environment = match std::env::var_os(&variable) {
                Some(text) if !text.is_empty() => Some(
                    (text.into_string()).map_err(|_| anyhow!("{variable} is not valid UTF-8"))?,
                ),
                _ => None,
            };
            let from_flag = (flag(setting.name), format!("--{}", setting.flag()));
            for (text, source) in [(from_environment, variable), from_flag] {
                explicit.extend(text.map(|text| Given {
                    name: setting.name.to_owned(),
                    text,
                    source,
                    in_file: false,
                }));
            }
        }
        let named_dir = |given: &[Given]| {
            let last = given.iter().rfind(|given| given.name == "data_dir");
            last.map(|given| PathBuf::from(&given.text))
        };
        let mut given = match config {
            Some(path) => file::read(&path)?,
            None => file::read_in(&named_dir(&explicit).map_or_else(platform_data_dir, Ok)?)?,
        };
        given.append(&mut explicit);
        let data_dir = named_dir(&given).map_or_else(platform_data_dir, Ok)?;
        Ok(Sources { data_dir, given })
    }

    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::defaults(self.data_dir.clone());
        for given in &self.given {
            settings.apply(given)?;
        }
        settings.given.clone_from(&self.given);
        Ok(settings)
    }

    /// What decides the setting, unless its default does.
    pub fn winner(&self, name: &str) -> Option<&Given> {
        self.given.iter().rfind(|given| given.name == name)
    }
}

fn platform_data_dir() -> Result<PathBuf> {
    let dirs = directories::ProjectDirs::from("", "", "serenereader")
        .context("there is no home directory to keep data in; set SERENE_DATA_DIR")?;
    Ok(dirs.data_dir().to_owned())
}

impl Settings {
    pub fn defaults(data_dir: PathBuf) -> Settings {
        Settings {
            data_dir,
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            database_url: None,
            node_listen: None,
            node_address: None,
            node_role: NodeRole::Both,
            reader_url: None,
            trusted_proxies: vec![
                IpAddr::from(Ipv4Addr::LOCALHOST).into(),
                IpAddr::from(Ipv6Addr::LOCALHOST).into(),
            ],
            public_url: None,
            contact: None,
            signature_form: AgentForm::String,
            allow_networks: Vec::new(),
            egress_scheduled: Vec::new(),
            egress_first_add: Vec::new(),
            egress_admin: Vec::new(),
            egress_published: Vec::new(),
            previews: true,
            full_text: false,
            websub: false,
            host_concurrency: BTreeMap::new(),
            retention: None,
            max_feeds: 10_000,
            log_level: tracing::level_filters::LevelFilter::INFO,
            log_format: LogFormat::Text,
            given: Vec::new(),
        }
    }

    /// The error does not repeat the value, which may hold a password.
    pub fn apply(&mut self, given: &Given) -> Result<()> {
        let setting = Setting::named(&given.name)?;
        (setting.set)(self, given.text.trim()).map_err(|problem| match given.in_file {
            true => anyhow!("{} in {}: {problem}", given.name, given.source),
            false => anyhow!("{}: {problem}", given.source),
        })
    }

    /// Where the other nodes reach this daemon.
    pub fn node_address(&self) -> Result<String> {
        let listen = self.node_listen.context(
            "with database_url, `serve` must listen for the other nodes; \
             set node_listen to an address such as 10.0.0.1:8081",
        )?;
        ensure!(
            self.node_address.is_some() || !listen.ip().is_unspecified() && listen.port() != 0,
            "other nodes cannot connect to {listen}; set node_address to where they reach this one"
        );
        Ok((self.node_address.clone()).unwrap_or_else(|| listen.to_string()))
    }

    /// Where a browser finds the reader that listens at `address`.
    pub fn reader_origin(&self, mut address: SocketAddr) -> String {
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        match &self.reader_url {
            Some(url) => url.origin().ascii_serialization(),
            None => format!("http://{address}"),
        }
    }

    /// A cluster's fetching nodes have no pages for readers.
    pub fn serves_readers(&self) -> bool {
        self.database_url.is_none() || self.node_role.serves_readers()
    }

    /// Where hubs reach this server, if it uses them.
    pub fn websub_url(&self) -> Option<&Url> {
        self.reader_url.as_ref().filter(|_| self.websub)
    }

    pub fn identity(&self) -> Identity {
        Identity {
            public_url: self.public_url.clone(),
            agent_form: self.signature_form,
        }
    }

    /// I4: the addresses that publishers see scheduled requests come from.
    pub fn published_addresses(&self) -> &[IpAddr] {
        match self.egress_published.as_slice() {
            [] => &self.egress_scheduled,
            published => published,
        }
    }
}

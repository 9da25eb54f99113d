//! What the simulated web holds, and the address of each thing in it.

use std::fmt;
use std::ops::Range;

use url::{Position, Url};

use crate::time::{DAY, HOUR, Millis};

/// The name and password of every private feed.
pub const CREDENTIALS: (&str, &str) = ("ann", "open-sesame");

/// Where browsers look for a site's icon, in order.
pub const WELL_KNOWN_ICONS: [&str; 3] = [
    "/favicon.ico",
    "/apple-touch-icon.png",
    "/apple-touch-icon-precomposed.png",
];

/// These hosts share one registrable domain, as the blogs of a platform do.
pub const PLATFORM: Range<usize> = 2..5;

/// A site that shares another's host listens on this port plus its own number.
const SHARED_HOST_PORTS: usize = 8000;

#[derive(Clone, Debug, Default)]
pub struct Web {
    pub sites: Vec<Site>,
    pub feeds: Vec<Feed>,
}

/// One origin.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The site whose host name it uses: its own number, unless it is a second port on a host.
    pub host: usize,
    pub protocol: Protocol,
    /// Which of [`WELL_KNOWN_ICONS`] it has.
    pub icon: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Http,
    /// Closes the connection after each response.
    HttpClose,
    Https,
    Http2,
}

#[derive(Clone, Debug)]
pub struct Feed {
    pub site: usize,
    /// The feed whose posts it lists: itself, unless it is a mirror.
    pub blog: usize,
    /// The time between posts.
    pub period: Millis,
    pub habit: Habit,
    /// How many posts it lists.
    pub window: u32,
    /// The site of its article pages. Without one, each post has an image of its own.
    pub articles: Option<usize>,
    pub declares_icon: bool,
    pub private: bool,
    pub etag: bool,
    pub last_modified: bool,
    pub freshness: Option<(Freshness, Millis)>,
    /// Whether each new post rewrites the older ones, and flips their ids between http and https.
    pub restless: bool,
}

/// When a feed posts, and what its dates say of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    /// Each post is dated one period before it comes out.
    Backdated,
    Punctual,
    /// Its first posts are over a year old, and it lets this many periods pass before it is punctual.
    Silent(u32),
}

/// How a feed says that it stays fresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    MaxAge,
    Expires,
    Ttl,
    /// A `max-age` of a week more, of which a cache has used that week.
    Aged,
    /// A `max-age` that `no-cache` cancels.
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Post {
    pub blog: usize,
    pub number: u32,
}

/// Something that the bot may have a reason to request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Feed(usize),
    /// The web page that declares this feed, after an old one.
    Home(usize),
    /// An address that this feed's page still declares, and that answers 404.
    OldFeed(usize),
    Article(Post),
    /// The icon that this blog's feeds declare.
    DeclaredIcon(usize),
    SiteIcon {
        site: usize,
        rank: usize,
    },
    Robots(usize),
    /// What readers may call on this site, such as a webhook.
    Service(usize),
}

/// An address on one of the sites.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub site: usize,
    /// The path and query.
    pub target: String,
}

/// The query of an address that a redirect leads to, which lets any site carry the chain on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Via {
    /// The number of the fault that redirected.
    pub fault: usize,
    pub hop: usize,
    /// The site where the chain began.
    pub from: usize,
}

impl Site {
    pub fn is_tls(&self) -> bool {
        matches!(self.protocol, Protocol::Https | Protocol::Http2)
    }
}

impl Feed {
    /// A well-behaved feed, which will be number `number`.
    pub fn plain(number: usize, site: usize) -> Feed {
        Feed {
            site,
            blog: number,
            period: 5 * HOUR,
            habit: Habit::Backdated,
            window: 3,
            articles: None,
            declares_icon: false,
            private: false,
            etag: true,
            last_modified: false,
            freshness: None,
            restless: false,
        }
    }

    /// The numbers of the posts that it lists at `now`.
    pub fn listing(&self, now: Millis) -> Range<u32> {
        let periods = u32::try_from(now / self.period).expect("runs are short");
        let oldest = periods.saturating_sub(self.silent_periods());
        oldest..oldest + self.window
    }

    /// When a post comes out, which for the first ones is before the run begins.
    pub fn published(&self, number: u32) -> i64 {
        let periods = i64::from(number) + 1 - i64::from(self.window);
        let pause = match self.habit {
            Habit::Silent(_) if periods <= 0 => -(400 * DAY).cast_signed(),
            _ => (u64::from(self.silent_periods()) * self.period).cast_signed(),
        };
        periods * self.period.cast_signed() + pause
    }

    /// The date that a post shows, on the same scale.
    pub fn date(&self, number: u32) -> i64 {
        let is_backdated = self.habit == Habit::Backdated;
        self.published(number) - i64::from(is_backdated) * self.period.cast_signed()
    }

    fn silent_periods(&self) -> u32 {
        match self.habit {
            Habit::Silent(periods) => periods,
            Habit::Backdated | Habit::Punctual => 0,
        }
    }
}

impl Post {
    /// Whether its article page names an `og:image`. Half of them do.
    pub fn has_preview(self) -> bool {
        self.number.is_multiple_of(2)
    }

    pub fn from_title(title: &str) -> Option<Post> {
        let (blog, number) = title.strip_prefix("Post ")?.split_once('.')?;
        Some(Post {
            blog: blog.parse().ok()?,
            number: number.parse().ok()?,
        })
    }
}

impl fmt::Display for Post {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Post {}.{}", self.blog, self.number)
    }
}

impl Resource {
    pub fn is_feed(self) -> bool {
        matches!(
            self,
            Resource::Feed(_) | Resource::Home(_) | Resource::OldFeed(_)
        )
    }

    pub fn is_page(self) -> bool {
        matches!(self, Resource::Article(_))
    }

    pub fn is_icon(self) -> bool {
        matches!(self, Resource::DeclaredIcon(_) | Resource::SiteIcon { .. })
    }

    pub fn is_service(self) -> bool {
        matches!(self, Resource::Service(_))
    }

    pub fn is_robots(self) -> bool {
        matches!(self, Resource::Robots(_))
    }
}

impl Place {
    pub fn path(&self) -> &str {
        (self.target.split_once('?')).map_or(&self.target, |(path, _)| path)
    }

    pub fn via(&self) -> Option<Via> {
        let (_, via) = self.target.split_once("?via=")?;
        let mut numbers = via.split('-').map(|number| number.parse().ok());
        Some(Via {
            fault: numbers.next()??,
            hop: numbers.next()??,
            from: numbers.next()??,
        })
    }

    /// The same path on `site`, as a step in a chain of redirects.
    pub fn onward(&self, site: usize, Via { fault, hop, from }: Via) -> Place {
        let target = format!("{}?via={fault}-{hop}-{from}", self.path());
        Place { site, target }
    }
}

pub fn is_on_platform(host: usize) -> bool {
    PLATFORM.contains(&host)
}

pub fn host_name(host: usize) -> String {
    let platform = if is_on_platform(host) {
        ".platform"
    } else {
        ""
    };
    format!("site{host}{platform}.example")
}

pub fn host_named(name: &str) -> Option<usize> {
    let (number, domain) = name.strip_prefix("site")?.split_once('.')?;
    domain.ends_with("example").then(|| number.parse().ok())?
}

impl Web {
    pub fn host(&self, site: usize) -> usize {
        self.sites[site].host
    }

    pub fn authority(&self, site: usize) -> String {
        match self.host(site) {
            host if host == site => host_name(host),
            host => format!("{}:{}", host_name(host), SHARED_HOST_PORTS + site),
        }
    }

    pub fn url(&self, place: &Place) -> String {
        let secure = if self.sites[place.site].is_tls() {
            "s"
        } else {
            ""
        };
        let authority = self.authority(place.site);
        format!("http{secure}://{authority}{}", place.target)
    }

    /// The site that listens on this port of a host.
    pub fn site_at(&self, host: usize, port: u16) -> Option<usize> {
        let shared = usize::from(port).checked_sub(SHARED_HOST_PORTS);
        let number = shared.unwrap_or(host);
        let site = self.sites.get(number).filter(|site| site.host == host)?;
        (shared.is_some() || port == if site.is_tls() { 443 } else { 80 }).then_some(number)
    }

    pub fn locate(&self, url: &Url) -> Option<Place> {
        let host = host_named(url.host_str()?)?;
        Some(Place {
            site: self.site_at(host, url.port_or_known_default()?)?,
            target: url[Position::BeforePath..Position::AfterQuery].to_owned(),
        })
    }

    /// Where a resource is, until it is redirected.
    pub fn place(&self, resource: Resource) -> Place {
        let (site, target) = match resource {
            Resource::Feed(feed) => (self.feeds[feed].site, format!("/feeds/{feed}")),
            Resource::Home(feed) => (self.feeds[feed].site, format!("/blogs/{feed}")),
            Resource::OldFeed(feed) => (self.feeds[feed].site, format!("/old/{feed}")),
            Resource::Article(Post { blog, number }) => {
                let feed = &self.feeds[blog];
                let site = feed.articles.unwrap_or(feed.site);
                (site, format!("/posts/{blog}/{number}"))
            }
            Resource::DeclaredIcon(blog) => (self.feeds[blog].site, format!("/icons/{blog}")),
            Resource::SiteIcon { site, rank } => (site, WELL_KNOWN_ICONS[rank].to_owned()),
            Resource::Robots(site) => (site, "/robots.txt".to_owned()),
            Resource::Service(site) => (site, "/hook".to_owned()),
        };
        Place { site, target }
    }

    /// What an address stands for, wherever redirects have taken it.
    pub fn resource(&self, place: &Place) -> Option<Resource> {
        let path = place.path();
        let site = place.via().map_or(place.site, |via| via.from);
        if path == "/robots.txt" {
            return Some(Resource::Robots(site));
        }
        if path == "/hook" {
            return Some(Resource::Service(site));
        }
        if let Some(rank) = WELL_KNOWN_ICONS.iter().position(|icon| *icon == path) {
            return Some(Resource::SiteIcon { site, rank });
        }
        let mut segments = path.split('/').skip(1);
        let folder = segments.next()?;
        let feed = segments.next()?.parse().ok();
        let feed = feed.filter(|&feed| feed < self.feeds.len())?;
        match (folder, segments.next()) {
            _ if segments.next().is_some() => None,
            ("feeds", None) => Some(Resource::Feed(feed)),
            ("blogs", None) => Some(Resource::Home(feed)),
            ("old", None) => Some(Resource::OldFeed(feed)),
            ("icons", None) => Some(Resource::DeclaredIcon(feed)),
            ("posts", Some(number)) => Some(Resource::Article(Post {
                blog: feed,
                number: number.parse().ok()?,
            })),
            _ => None,
        }
    }

    /// The places where a feed's icon may be, best first.
    pub fn icons(&self, feed: usize) -> impl Iterator<Item = Resource> + use<> {
        let blog = self.feeds[feed].blog;
        let Feed {
            site,
            declares_icon,
            ..
        } = self.feeds[blog];
        let well_known =
            (0..WELL_KNOWN_ICONS.len()).map(move |rank| Resource::SiteIcon { site, rank });
        (declares_icon
            .then_some(Resource::DeclaredIcon(blog))
            .into_iter())
        .chain(well_known)
    }
}

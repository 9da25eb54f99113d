//! S1: which addresses may be connected to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

/// What keeps us from `address`, such as "loopback", unless `allowed` covers it.
pub(super) fn objection(address: IpAddr, allowed: &[IpNet]) -> Option<&'static str> {
    let address = address.to_canonical();
    if allowed.iter().any(|network| network.contains(&address)) {
        return None;
    }
    match address {
        IpAddr::V4(address) => special_v4(address),
        IpAddr::V6(address) => special_v6(address),
    }
}

/// The ranges of IANA's special-purpose registry that are not globally reachable.
fn special_v4(address: Ipv4Addr) -> Option<&'static str> {
    Some(match address.octets() {
        [0, ..] => "unspecified",
        [127, ..] => "loopback",
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => "private",
        [100, 64..=127, ..] => "carrier-grade NAT",
        [169, 254, ..] => "link-local",
        [192, 0, 2, _] | [198, 51, 100, _] | [203, 0, 113, _] => "documentation",
        [224..=239, ..] => "multicast",
        [192, 0, 0, _] | [192, 88, 99, _] | [198, 18..=19, ..] | [240..=255, ..] => "reserved",
        _ => return None,
    })
}

/// Only 2000::/3 is public, and an address that carries an IPv4 one is judged by that.
fn special_v6(address: Ipv6Addr) -> Option<&'static str> {
    let embedded = |high: u16, low: u16| {
        special_v4(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
    };
    Some(match address.segments() {
        [0, 0, 0, 0, 0, 0, 0, 0] => "unspecified",
        [0, 0, 0, 0, 0, 0, 0, 1] => "loopback",
        // NAT64 and 6to4.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low)?,
        [0x2001, 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => "documentation",
        // Protocol assignments, Teredo among them.
        [0x2001, 0..=0x1ff, ..] => "reserved",
        // ISATAP.
        [0x2000..=0x3fff, _, _, _, 0 | 0x200, 0x5efe, high, low] => embedded(high, low)?,
        [0x2000..=0x3fff, ..] => return None,
        [0xfc00..=0xfdff | 0xfec0..=0xfeff, ..] => "private",
        [0xfe80..=0xfebf, ..] => "link-local",
        [0xff00..=0xffff, ..] => "multicast",
        _ => "reserved",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(address: &str, allowed: &[&str]) -> Option<&'static str> {
        let allowed: Vec<IpNet> = allowed.iter().map(|it| it.parse().unwrap()).collect();
        objection(address.parse().unwrap(), &allowed)
    }

    #[test]
    fn every_special_range_is_refused_from_end_to_end() {
        for (class, addresses) in [
            ("unspecified", "0.0.0.0 0.255.255.255 :: ::ffff:0.0.0.0"),
            ("loopback", "127.0.0.0 127.255.255.255 ::1 ::ffff:127.0.0.1"),
            ("loopback", "64:ff9b::127.0.0.1 2002:7f00:1::"),
            (
                "private",
                "10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255",
            ),
            (
                "private",
                "192.168.0.0 192.168.255.255 fc00:: fdff::1 fec0::1",
            ),
            (
                "private",
                "::ffff:10.0.0.1 2002:c0a8:101::1 2a00::5efe:10.0.0.1",
            ),
            ("carrier-grade NAT", "100.64.0.0 100.127.255.255"),
            ("link-local", "169.254.0.0 169.254.255.255 fe80::1 febf::1"),
            (
                "link-local",
                "64:ff9b::169.254.1.1 2a00::200:5efe:169.254.1.1",
            ),
            ("multicast", "224.0.0.0 239.255.255.255 ff02::1"),
            ("documentation", "192.0.2.1 198.51.100.1 203.0.113.1"),
            ("documentation", "2001:db8::1 3fff::1"),
            (
                "reserved",
                "192.0.0.8 198.18.0.0 198.19.255.255 255.255.255.255",
            ),
            (
                "reserved",
                "::127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b:1::1 100::1",
            ),
            (
                "reserved",
                "2001::1 2001:2::1 5f00::1 240.0.0.0 192.88.99.1",
            ),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(judge(address, &[]), Some(class), "{address}");
            }
        }
    }

    #[test]
    fn the_neighbours_of_those_ranges_are_public() {
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 \
            128.0.0.0 169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.0.1.0 \
            192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255 \
            2001:200::1 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2002:b00:1::";
        for address in public.split_whitespace() {
            assert_eq!(judge(address, &[]), None, "{address}");
        }
    }

    #[test]
    fn an_allowed_network_exempts_only_itself() {
        let allowed = ["10.1.0.0/16", "fd00::/64"];
        for address in ["10.1.2.3", "::ffff:10.1.2.3", "fd00::5"] {
            assert_eq!(judge(address, &allowed), None, "{address}");
        }
        for address in ["10.2.0.1", "fd00:1::5", "64:ff9b::10.1.2.3"] {
            assert_eq!(judge(address, &allowed), Some("private"), "{address}");
        }
    }
}

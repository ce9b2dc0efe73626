//! The addresses under which this server may be reached. Refusing all others stops a foreign site that points
//! its own name at this machine.

use std::{net::Ipv4Addr, str::FromStr};

use anyhow::{Context, Error, Result, bail, ensure};
use axum::http::Uri;
use nix::{
    ifaddrs::{InterfaceAddress, getifaddrs},
    net::if_::InterfaceFlags,
    unistd::gethostname,
};

/// Where a proxy shows the page.
#[derive(Clone)]
pub(crate) struct PublicUrl {
    host: String,
    /// As a browser writes it: in lower case, and without the scheme's usual port.
    origin: String,
    /// Without a slash at its end.
    path: String,
}

impl FromStr for PublicUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<PublicUrl> {
        let url: Uri = text.parse().context("it is no URL")?;
        let (scheme, usual_port, authority) = match (url.scheme_str(), url.authority()) {
            (Some("http"), Some(authority)) => ("http", ":80", authority),
            (Some("https"), Some(authority)) => ("https", ":443", authority),
            _ => bail!("it must begin with http:// or https://"),
        };
        ensure!(
            !text.contains(['?', '#']) && !authority.as_str().contains('@'),
            "it can hold only a host, a port and a path"
        );
        let origin = format!("{scheme}://{authority}").to_lowercase();
        Ok(PublicUrl {
            host: authority.host().to_owned(),
            origin: origin.strip_suffix(usual_port).unwrap_or(&origin).to_owned(),
            path: url.path().trim_end_matches('/').to_owned(),
        })
    }
}

impl PublicUrl {
    pub(super) fn base(&self) -> String {
        format!("{}{}", self.origin, self.path)
    }
}

pub(super) struct Names {
    own: Vec<String>,
    public: Option<PublicUrl>,
}

impl Names {
    pub(super) fn new(lan: bool, public: Option<PublicUrl>) -> Names {
        let mut own = ["127.0.0.1", "localhost", "[::1]"].map(String::from).to_vec();
        if lan {
            own.extend(lan_addresses().iter().map(Ipv4Addr::to_string));
            if let Some(name) = gethostname().ok().and_then(|name| name.into_string().ok()) {
                own.extend([format!("{name}.local"), name]);
            }
        }
        Names { own, public }
    }

    /// The origins that a request with this Host header may have; none if the host is not ours. Any port will
    /// do, since an SSH tunnel may change it. A proxy may pass the browser's Host on, or put in ours.
    pub(super) fn origins(&self, host: &str) -> Vec<String> {
        let split = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let is_named = |ours: &String| ours.eq_ignore_ascii_case(split.map_or(host, |(name, _)| name));
        let own = self.own.iter().any(is_named).then(|| format!("http://{host}"));
        let public = self.public.iter().filter(|public| own.is_some() || is_named(&public.host));
        public.map(|public| public.origin.clone()).chain(own.clone()).collect()
    }
}

/// The addresses of this machine's connected interfaces, in the kernel's order, which has real ones first.
pub(super) fn lan_addresses() -> Vec<Ipv4Addr> {
    getifaddrs().into_iter().flatten().filter_map(lan_address).collect()
}

/// WSL gives the loopback interface an ordinary address too, which no other device can reach.
fn lan_address(interface: InterfaceAddress) -> Option<Ipv4Addr> {
    let has = |flag| interface.flags.contains(flag);
    let address = interface.address?.as_sockaddr_in()?.ip();
    (has(InterfaceFlags::IFF_RUNNING) && !has(InterfaceFlags::IFF_LOOPBACK)).then_some(address)
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddrV4;

    use super::*;

    #[test]
    fn no_address_of_the_loopback_interface_is_advertised() {
        let address = Ipv4Addr::new(10, 255, 255, 254);
        let interface = |flags| InterfaceAddress {
            interface_name: String::new(),
            flags: InterfaceFlags::IFF_RUNNING | flags,
            address: Some(SocketAddrV4::new(address, 0).into()),
            netmask: None,
            broadcast: None,
            destination: None,
        };
        assert_eq!(lan_address(interface(InterfaceFlags::IFF_LOOPBACK)), None);
        assert_eq!(lan_address(interface(InterfaceFlags::IFF_BROADCAST)), Some(address));
    }
}

//! The names under which this server may be reached. Refusing all others stops a foreign site that points
//! its own name at this machine.

use std::net::Ipv4Addr;

use nix::{ifaddrs::getifaddrs, net::if_::InterfaceFlags, unistd::gethostname};

pub(super) struct Names(Vec<String>);

impl Names {
    pub(super) fn new(lan: bool) -> Names {
        let mut names = ["127.0.0.1", "localhost", "[::1]"].map(String::from).to_vec();
        if lan {
            names.extend(lan_addresses().iter().map(Ipv4Addr::to_string));
            if let Some(name) = gethostname().ok().and_then(|name| name.into_string().ok()) {
                names.extend([format!("{name}.local"), name]);
            }
        }
        Names(names)
    }

    /// Whether a Host header is one of ours. Any port will do, since an SSH tunnel may change it.
    pub(super) fn include(&self, host: &str) -> bool {
        let split = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = split.map_or(host, |(name, _)| name);
        self.0.iter().any(|ours| ours.eq_ignore_ascii_case(name))
    }
}

/// The addresses of this machine's connected interfaces, in the kernel's order, which has real ones first.
pub(super) fn lan_addresses() -> Vec<Ipv4Addr> {
    let interfaces = getifaddrs().into_iter().flatten();
    interfaces
        .filter(|interface| interface.flags.contains(InterfaceFlags::IFF_RUNNING))
        .filter_map(|interface| Some(interface.address?.as_sockaddr_in()?.ip()))
        .filter(|address| !address.is_loopback())
        .collect()
}

//! The unguessable part of a link.

use std::fmt;

use subtle::ConstantTimeEq;

#[derive(Clone)]
pub(super) struct Secret(String);

impl Secret {
    pub(super) fn new() -> Secret {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the kernel supplies random bytes");
        Secret(format!("{:032x}", u128::from_le_bytes(bytes)))
    }

    /// Takes as long wherever the first difference is.
    pub(super) fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

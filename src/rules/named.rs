//! Enumerations that users write by name.

use std::fmt::Display;

use thiserror::Error;

/// A word that is none of those expected.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("expected {expected}, found {found:?}")]
pub struct ParseError {
    expected: &'static str,
    found: String,
}

impl ParseError {
    const SHOWN_CHARACTERS: usize = 40;

    pub(crate) fn new(expected: &'static str, found: &str) -> ParseError {
        ParseError { expected, found: found.chars().take(Self::SHOWN_CHARACTERS).collect() }
    }

    /// The choice that prints as `text`, in any letter case.
    pub(crate) fn choose<T: Copy + Display>(
        text: &str,
        choices: &[T],
        expected: &'static str,
    ) -> Result<T, ParseError> {
        let named = |choice: &T| choice.to_string().eq_ignore_ascii_case(text.trim());
        choices.iter().copied().find(named).ok_or_else(|| ParseError::new(expected, text))
    }
}

/// Defines an enumeration with `ALL`, `Display`, and a `FromStr` that takes any letter case.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident, $expected:literal { $($(#[$meta:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$meta])* $variant,)+
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[$name] = &[$($name::$variant),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(match self {
                    $($name::$variant => $text,)+
                })
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::rules::ParseError;

            fn from_str(text: &str) -> Result<$name, Self::Err> {
                $crate::rules::ParseError::choose(text, $name::ALL, $expected)
            }
        }
    };
}
pub(crate) use named_enum;

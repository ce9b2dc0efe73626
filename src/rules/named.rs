//! Enumerations that users write by name.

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

//! Vector instructions, chosen at run time. Every level computes exactly what the portable one does.

mod batch;
mod kernels;
#[cfg(target_arch = "aarch64")]
mod neon;
mod operation;
mod windows;
#[cfg(target_arch = "x86_64")]
mod x86;
#[cfg(target_arch = "x86_64")]
mod x86_batch;

pub(crate) use batch::Batch;
pub(crate) use kernels::{Portable, SHORTEST_RUN, TILE, Value, Vector};
use operation::Operation;
pub(crate) use operation::{EVERY_BYTE, LANES};
pub(crate) use windows::{Rows, Windows};

/// One of the levels that this processor has.
#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Level {
    Portable(Portable),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Level {
    /// Every level that runs here, narrowest first.
    pub(crate) fn available() -> Vec<Level> {
        let levels = [
            Some(Level::Portable(Portable)),
            #[cfg(target_arch = "aarch64")]
            Some(Level::Neon(neon::Neon)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Level::Avx512),
        ];
        levels.into_iter().flatten().collect()
    }

    pub(crate) fn widest() -> Level {
        Level::available().pop().unwrap_or(Level::Portable(Portable))
    }
}

/// Evaluates `$body` with `$vector` bound to the [`Vector`] of a [`Level`].
macro_rules! with_vector {
    ($level:expr, $vector:ident => $body:expr) => {
        match $level {
            $crate::system::vector::Level::Portable($vector) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::system::vector::Level::Neon($vector) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::system::vector::Level::Avx2($vector) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::system::vector::Level::Avx512($vector) => $body,
        }
    };
}
pub(crate) use with_vector;

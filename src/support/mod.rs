//! Plumbing that the library and both programs share. It knows nothing of Kalah.

pub mod atomic_file;
pub mod encoding;
#[cfg(feature = "referee")]
pub mod manual;
pub mod usage;
pub mod work_queue;

//! Every system call that the standard library lacks. `posix` and `ps` serve on any Unix; `linux`, `perf`,
//! `procfs` and `tracer` do better on Linux.

#[cfg(not(target_os = "linux"))]
mod elsewhere;
#[cfg(target_os = "linux")]
mod linux;
mod member;
#[cfg(target_os = "linux")]
mod perf;
mod posix;
mod process_list;
mod procfs;
mod ps;
mod socket;
mod spawn;
#[cfg(target_os = "linux")]
mod tracer;

#[cfg(not(target_os = "linux"))]
pub(crate) use elsewhere::*;
pub(crate) use member::Member;
pub(crate) use posix::*;
pub(crate) use process_list::ProcessList;
pub(crate) use socket::{receive_with, send_with};
pub(crate) use spawn::{HeldProgram, Streams};
#[cfg(target_os = "linux")]
pub(crate) use {
    linux::*,
    perf::TaskClock,
    tracer::{Tracer, forbid_untraced_children},
};

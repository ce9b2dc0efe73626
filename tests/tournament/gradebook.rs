//! The files for course sites.

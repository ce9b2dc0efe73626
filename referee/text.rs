//! Keeps untrusted text harmless.

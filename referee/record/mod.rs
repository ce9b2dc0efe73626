//! A game on file.

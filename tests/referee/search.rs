//! `check --depth`: bugs in a search.

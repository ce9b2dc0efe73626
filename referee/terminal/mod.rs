//! Games with a person at the keyboard.

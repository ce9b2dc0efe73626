//! The tests in a browser are in `page.test.js`.

//! Findings as the `results.json` of a Gradescope autograder.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::findings::{Findings, Status};
use crate::support::files::replace_file;

#[derive(Serialize)]
struct Results {
    score: f64,
    output: String,
    /// The details quote the player, so they must not be taken for HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    output: String,
}

/// A fit player gets all the `points`, and any other none.
pub(crate) fn write_gradescope(findings: &Findings, points: f64, file: &Path) -> Result<()> {
    let tests = findings.shown().map(|check| {
        let (status, remark) = match check.status {
            Status::Ok => (Some("passed"), ""),
            Status::Warning => (Some("passed"), " (warning)"),
            Status::Failed => (Some("failed"), ""),
            Status::Untested => (None, " (untested)"),
        };
        Test { name: format!("{}{remark}", check.name), status, output: check.detail.clone() }
    });
    let strength = findings.strength.iter().map(|strength| format!("\nStrength: {strength}"));
    let results = Results {
        score: if findings.fit { points } else { 0.0 },
        output: [findings.heading()].into_iter().chain(strength).collect(),
        output_format: "text",
        test_output_format: "text",
        tests: tests.collect(),
    };
    replace_file(file, &serde_json::to_vec_pretty(&results)?)
}

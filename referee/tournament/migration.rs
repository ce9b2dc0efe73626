//! Turns the manifest of a folder of version 1 into today's. No other code knows of that version.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{
    grading::proven_perfect,
    manifest::{Manifest, draw_secret},
    run::{GAMES, Run},
    schedule::salt_of,
};
use crate::{game::Options, player::Status};

pub(super) fn from_version_1(mut manifest: Value, folder: &Path) -> Result<Manifest> {
    let game: Options = serde_json::from_value(manifest["game"].clone())?;
    manifest["version"] = 2.into();
    manifest["salt"] = salt_of(&game).into();
    // A report writes no manifest, so this must come out alike each time. A journal's name is partly random.
    let journals = fs::read_dir(folder.join(GAMES)).into_iter().flatten().flatten();
    let first = journals.map(|journal| journal.file_name().to_string_lossy().into_owned()).min();
    manifest["alias_key"] = first.map_or_else(|| draw_secret().map(|key| key.to_string()), Ok)?.into();
    let plan = manifest["plan"].as_object_mut().context("it has no plan")?;
    plan.entry("grade_rounds").or_insert(1.into());
    manifest["marking"] = json!({"seed": game.seed, "full_share": 2.0 / 3.0});
    for player in manifest["players"].as_array_mut().context("it has no players")? {
        let status = match (player["failure"].as_str(), player["missing_tool"].as_str()) {
            (Some(reason), Some(tool)) => Status::held(reason, format!("Install {tool}, and add --update.")),
            (failure, _) => failure.map_or(Status::Ready, Status::failed),
        };
        player.as_object_mut().context("a player is no object")?.insert("status".to_owned(), json!(status));
    }
    let mut manifest = Manifest::of(manifest)?;
    if !manifest.exams().is_empty() {
        // Play that was proven perfect had 100, whatever its share.
        manifest.marking.full_marks = proven_perfect(&Run::with(folder, manifest.clone())?)?;
    }
    Ok(manifest)
}

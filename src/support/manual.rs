//! Man pages and shell completions, made from a command's own help.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use clap_complete::Shell;

/// Writes them under `folder`, in `man` and `completions`.
pub fn write(mut command: clap::Command, folder: &Path) -> Result<()> {
    let name = command.get_name().to_owned();
    let subfolder = |path: &str| {
        let path = folder.join(path);
        fs::create_dir_all(&path).with_context(|| format!("cannot create {}", path.display())).map(|()| path)
    };
    clap_mangen::generate_to(command.clone(), subfolder("man")?).context("cannot write the man pages")?;
    for (shell, file) in
        [(Shell::Bash, name.clone()), (Shell::Zsh, format!("_{name}")), (Shell::Fish, format!("{name}.fish"))]
    {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, &name, &mut script);
        let path = subfolder(&format!("completions/{shell}"))?.join(file);
        fs::write(&path, script).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

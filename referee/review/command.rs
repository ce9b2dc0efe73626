#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!(crate::usage::Usage::new("this command is not built yet"))
}

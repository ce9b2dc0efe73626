//! The job that puts a program in a seat: its command, variables, limits, log and copy.

use std::fs::{self, File};

use anyhow::{Context, Result};
use kalah::{Side, tools::protocol::Protocol};

use super::{interface::Seating, options::Options};
use crate::{
    process::{
        link::{self, Launch, Link},
        sandbox::{self, Sandbox},
        wire::{Job, Limits, Place},
    },
    submission::{Private, Program, files::Belongings},
    support::usage::Usage,
};

const LOG_BYTES: u64 = 1 << 20;

pub(crate) fn limits(options: &Options) -> Limits {
    Limits {
        cpu: Some(options.cpu_limit()),
        memory_mib: Some(options.memory),
        tasks: options.sandbox.then_some(sandbox::MOST_TASKS),
    }
}

pub(crate) fn launch(
    program: &Program,
    &Seating { side, began_as, options, opponent }: &Seating,
) -> Result<Launch> {
    let mut env = options.variables(options.start()?, program.protocol);
    env.extend(program.env.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));
    let side = (program.protocol == Protocol::Course).then(|| side.to_string());
    let mut job = Job {
        argv: [&program.argv[..], side.as_slice()].concat(),
        folder: program.folder.clone(),
        env,
        place: Place::Original,
        limits: limits(options),
        is_build: false,
        port_variable: (program.protocol == Protocol::Kgp).then(|| "KGP_PORT".to_owned()),
        log_bytes: LOG_BYTES,
        meter: link::chosen_meter()?,
    };
    let log = open_log(options, began_as)?;
    let (mut parcel, mut sandbox) = (None, None);
    if options.sandbox || program.private != Private::No {
        if let Err(why) = program.executable() {
            return Ok(Err(why));
        }
        let belongings = Belongings::of(program, opponent, options.logs.as_deref())?;
        let packed = match belongings.pack() {
            Ok(packed) => parcel.insert(packed),
            Err(why) => return Ok(Err(why)),
        };
        sandbox = options.sandbox.then(|| Sandbox::for_player(packed, &belongings));
        job.place = if options.sandbox { Place::Sandbox } else { Place::TemporaryCopy };
        job.folder = Some(belongings.working_folder);
    }
    Link::launch(&job, log.as_ref(), parcel.as_ref(), sandbox.as_ref())
}

fn open_log(options: &Options, side: Side) -> Result<Option<File>> {
    let Some(folder) = &options.logs else { return Ok(None) };
    let path = folder.join(format!("{side}.log"));
    let file = fs::create_dir_all(folder).and_then(|()| File::create(&path));
    file.map(Some).with_context(|| Usage::new(format!("cannot write {}", path.display())))
}

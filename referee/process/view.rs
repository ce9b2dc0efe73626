//! What a sandboxed program sees of the machine's files.
//!
//! Shown and hidden paths may lie inside each other to any depth, and the innermost decides.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    fs, mem,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{LazyLock, Once},
};

use super::{Job, Settings, executable::search_path, files::FileList, os};
use crate::support::{progress::say, text};

const ALWAYS: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/etc",
    "/opt",
    "/nix/store",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];
const OUR_PROGRAMS: [&str; 2] = ["player", "referee"];
/// What builds and programs are likely to call.
const TOOLS: &str = "python3 python pypy3 java javac node cc c++ gcc g++ clang clang++ make cmake";
/// What an installation needs of its prefix. The rest may be anything, as when a course's folder is a virtualenv.
const PARTS: &str = "bin sbin lib lib32 lib64 libexec include share conf jre opt Cellar pyvenv.cfg";

/// The folders that the sandbox shows and hides for every program, each by its given name and by its real path.
pub(crate) struct SystemFolders {
    shown: Vec<PathBuf>,
    hidden: Vec<PathBuf>,
}

impl SystemFolders {
    pub(crate) fn new(settings: &Settings) -> SystemFolders {
        let both = |path: PathBuf| Some([path.canonicalize().ok()?, path]);
        let added = settings.readable.iter().filter(|folder| folder.is_absolute()).cloned();
        let shown = Vec::from_iter(ALWAYS.iter().map(PathBuf::from).chain(added).filter_map(both).flatten());
        // The temporary folder holds what is unpacked, and cargo's holds more copies of our programs.
        let own = env::current_exe().unwrap_or_default();
        let projects = own.ancestors().filter(|folder| folder.join("Cargo.toml").is_file());
        let ours = projects.map(|folder| folder.join("target")).chain([env::temp_dir()]).filter_map(both);
        let ours = ours.filter(|[real, _]| innermost(&shown, real).is_some_and(|around| around != real));
        let hidden = settings.hidden.iter().cloned().filter_map(both).chain(ours);
        let hidden = hidden.filter(|[real, _]| !is_essential(real)).flatten().collect();
        SystemFolders { shown, hidden }
    }

    /// Whether a folder is the system's, and not a user's that happens to lie within it, as `/opt/course` may.
    pub(crate) fn owns(&self, folder: &Path) -> bool {
        const NAMES: [&str; 9] = ["bin", "sbin", "lib", "lib64", "libexec", "share", "etc", "nix", "sys"];
        let has_system_name = || folder.iter().any(|part| NAMES.iter().any(|name| part == *name));
        let is_owned = |system: &Path| system == folder || is_essential(folder) || has_system_name();
        !self.hides(folder) && innermost(&self.shown, folder).is_some_and(is_owned)
    }

    fn hides(&self, path: &Path) -> bool {
        innermost(&self.hidden, path).is_some_and(|hidden| Some(hidden) >= innermost(&self.shown, path))
    }

    /// The real paths of the referee, and of each `player` and `referee` where an installation would put one.
    pub(crate) fn our_programs(&self) -> Vec<PathBuf> {
        let own = env::current_exe().unwrap_or_default();
        let called = env::args_os().next().map(PathBuf::from).filter(|file| file.iter().count() > 1);
        let beside = called.iter().chain([&own]).filter_map(|file| Some(file.parent()?.to_owned()));
        let on_path = Vec::from_iter(env::var_os("PATH").iter().flat_map(env::split_paths));
        let tops = self.shown.iter().filter(|folder| **folder == *"/usr" || !is_essential(folder));
        let prefixes = tops.flat_map(|folder| contents(folder).chain([folder.clone()]));
        // A student's link must not choose what is hidden from the others.
        let installed = prefixes.flat_map(|prefix| [prefix.join("bin"), prefix]).filter(|it| !self.hides(it));
        let folders = beside.chain(on_path).chain(installed);
        let files =
            folders.flat_map(|folder| OUR_PROGRAMS.map(|name| folder.join(name))).chain([own.clone()]);
        let files = files.filter(|file| file.is_file()).filter_map(|file| file.canonicalize().ok());
        files.filter(|file| *file == own || !is_essential(file)).collect()
    }
}

/// Whether programs could not run without this real path, so that it is never hidden.
fn is_essential(path: &Path) -> bool {
    let is_prefix = |folder: &Path| ["/", "/usr", "/usr/local"].iter().any(|prefix| folder == *prefix);
    let is_system_part = |folder: &Path| folder.parent().is_some_and(is_prefix) && is_part(folder);
    let is_command = path.parent().is_some_and(|folder| is_system_part(folder) && folder.ends_with("bin"));
    let is_ours = || OUR_PROGRAMS.iter().any(|name| path.to_string_lossy().contains(name));
    let holds_system = ALWAYS.iter().any(|folder| Path::new(folder).starts_with(path));
    (is_prefix(path) || is_system_part(path) || holds_system) && path != "/opt"
        || is_command && path.is_file() && !is_ours()
}

fn is_part(path: &Path) -> bool {
    // Compilers keep their own parts in a folder such as x86_64-conda-linux-gnu.
    PARTS.split(' ').any(|part| path.ends_with(part)) || path.as_os_str().as_bytes().ends_with(b"-linux-gnu")
}

fn innermost<'a>(folders: &'a [PathBuf], path: &Path) -> Option<&'a Path> {
    folders.iter().map(PathBuf::as_path).filter(|folder| path.starts_with(folder)).max()
}

fn contents(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The folders above `path` that root's sandbox, which runs as `nobody`, cannot enter. The outermost comes last.
pub(super) fn closed_folders(path: &Path) -> impl Iterator<Item = &Path> {
    let is_closed = |found: fs::Metadata| found.mode() & 0o001 == 0 && found.uid() != os::NOBODY;
    let is_root = os::is_root();
    path.ancestors().skip(1).filter(move |folder| is_root && folder.metadata().is_ok_and(is_closed))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mount {
    /// The original, read-only.
    Show,
    /// An empty folder.
    Cover,
    /// A file that cannot be opened.
    Mask,
}

/// One program's sandbox. Nothing can be mounted on a link, so each mount goes at its real path, and the links to it
/// are made again.
#[derive(Default)]
pub(super) struct View {
    /// Outer ones first.
    pub mounts: BTreeMap<PathBuf, Mount>,
    /// Empty ones, for links to lead to.
    pub folders: Vec<PathBuf>,
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// Those that lead to the tools.
    pub variables: Vec<(&'static str, OsString)>,
    /// The real paths at which the program's copy is written.
    copied: Vec<PathBuf>,
}

impl View {
    /// The program does not see the originals of the `private` folders.
    pub(super) fn of(job: &Job, files: &FileList, private: &[PathBuf]) -> View {
        let (system, tools) = (SystemFolders::new(&job.settings), Tools::of(job.is_build));
        let copied = real_paths(files.roots.iter().chain(&job.folder));
        let mut view = View { variables: tools.variables.clone(), copied, ..View::default() };

        // The files that the user's command names stay, but not those to which a student's link leads.
        let first = job.argv.first().map_or("", String::as_str);
        let on_path = (!first.contains('/')).then(|| search_path(first, Some(&tools.search_path))).flatten();
        let named = job.argv.iter().map(|word| job.folder.clone().unwrap_or_default().join(word));
        let named = named.filter(|file| file.is_file() && file.parent().is_some_and(|it| !system.hides(it)));
        let named = real_paths(named.chain(on_path.clone()));

        let is_installed = |file: &PathBuf| {
            file.is_absolute() && !job.is_build && !files.roots.iter().any(|root| file.starts_with(root))
        };
        let command = on_path.or(Some(first.into())).filter(is_installed);
        let command = command.iter().flat_map(|file| installation(file)).filter(|path| can_be_shown(path));
        let shown = system.shown.iter().chain(&tools.shown).cloned().chain(command);
        let shown = Vec::from_iter(shown.filter_map(|path| view.resolve(&path)));

        let mut hidden = [real_paths(&system.hidden), system.our_programs()].concat();
        hidden.retain(|path| !named.contains(path));
        for folder in private.iter().filter(|folder| folder.is_dir() && !system.owns(folder)) {
            let Some(real) = folder.canonicalize().ok().filter(|real| !system.owns(real)) else { continue };
            if real != *folder && innermost(&system.shown, folder).is_some() {
                view.resolve(folder);
                view.folders.push(real.clone());
            }
            hidden.push(real);
        }
        view.mount(&shown, &hidden);
        view
    }

    /// Makes only the mounts that change what is seen. So none is made on a build's folder inside a hidden run,
    /// where folders come and go.
    fn mount(&mut self, shown: &[PathBuf], hidden: &[PathBuf]) {
        // Bubblewrap could not get past a closed folder to mount anything, and no program could see into it.
        let closed = shown.iter().chain(hidden).flat_map(|path| closed_folders(path));
        let hidden = hidden.iter().map(PathBuf::as_path).chain(closed);
        let hidden = hidden.map(|path| (path, if path.is_dir() { Mount::Cover } else { Mount::Mask }));
        let shown = shown.iter().map(|path| (path.as_path(), Mount::Show));
        // Of two at one path, the later counts.
        let mut wanted = BTreeMap::new();
        wanted.extend(shown.chain(hidden));
        for (path, mount) in wanted {
            if self.shows(path) != (mount == Mount::Show) {
                self.mounts.insert(path.to_owned(), mount);
            }
        }
        self.links = mem::take(&mut self.links).into_iter().filter(|(link, _)| !self.shows(link)).collect();
    }

    fn shows(&self, path: &Path) -> bool {
        path.ancestors().find_map(|folder| self.mounts.get(folder)) == Some(&Mount::Show)
    }

    /// Whether some of the program's copy goes into this folder.
    pub(super) fn needs_room(&self, folder: &Path) -> bool {
        self.copied.iter().any(|copy| copy.starts_with(folder) || folder.starts_with(copy))
    }

    /// The real path of `path`. Each link on the way there is noted, by its own real path.
    fn resolve(&mut self, path: &Path) -> Option<PathBuf> {
        // Once this has worked, the links are known to form no circle.
        let real = path.canonicalize().ok()?;
        for step in path.components().collect::<PathBuf>().ancestors().take_while(|_| real != path) {
            if let Ok(target) = fs::read_link(step) {
                let folder = step.parent()?.canonicalize().ok()?;
                self.resolve(&folder.join(&target));
                self.links.insert(folder.join(step.file_name()?), target);
            }
        }
        Some(real)
    }
}

fn real_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
}

/// The interpreters and compilers that the user's `PATH` names. Were they hidden, a program would get another
/// version, without the course's libraries, and fail for it.
struct Tools {
    shown: Vec<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
    /// `PATH` without the folders whose commands cannot work in the sandbox.
    search_path: OsString,
}

impl Tools {
    fn of(is_build: bool) -> &'static Tools {
        static PYTHON: LazyLock<Option<StandIn>> = LazyLock::new(|| {
            let question = "import os, sys; print(os.path.dirname(sys.executable)); print(sys.base_prefix)";
            StandIn::ask("python3", &["-c", question], "")
        });
        static RUST: LazyLock<Option<StandIn>> =
            LazyLock::new(|| StandIn::ask("rustc", &["--print", "sysroot"], "bin"));
        static FOR_PROGRAMS: LazyLock<Tools> = LazyLock::new(|| Tools::find(&[&PYTHON]));
        static FOR_BUILDS: LazyLock<Tools> = LazyLock::new(|| Tools::find(&[&PYTHON, &RUST]));
        if is_build { &FOR_BUILDS } else { &FOR_PROGRAMS }
    }

    fn find(stand_ins: &[&Option<StandIn>]) -> Tools {
        let mut path =
            Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or("/usr/bin:/bin".into())));
        let mut shown = Vec::new();
        for StandIn { folder, real, prefixes } in stand_ins.iter().copied().flatten() {
            let at =
                path.iter().position(|it| it == folder).filter(|_| real != folder && !is_essential(real));
            at.into_iter().for_each(|at| path.insert(at, real.clone()));
            shown.extend(prefixes.iter().flat_map(|prefix| parts_of(prefix)));
        }
        let works = |it: &&PathBuf| it.is_absolute() && !it.ends_with("shims") && **it != *"/snap/bin";
        let working_path = env::join_paths(path.iter().filter(works)).unwrap_or_default();
        let found = TOOLS.split(' ').filter_map(|tool| search_path(tool, Some(&working_path)));
        shown.extend(found.flat_map(|file| installation(&file)));
        let mut variables = Vec::from_iter(env::join_paths(path).ok().map(|path| ("PATH", path)));

        // What `pip install --user` has installed.
        if let Some(base) = env::home_dir().map(|home| home.join(".local")).filter(|base| base.is_absolute())
        {
            let libraries = contents(&base.join("lib")).map(|folder| folder.join("site-packages"));
            let libraries = Vec::from_iter(libraries.filter(|folder| folder.is_dir()));
            variables.extend((!libraries.is_empty()).then(|| ("PYTHONUSERBASE", base.into())));
            shown.extend(libraries);
        }
        // A cluster's modules find their libraries so.
        if let Some(libraries) = env::var_os("LD_LIBRARY_PATH") {
            let is_library =
                |it: &PathBuf| it.is_absolute() && (it.ends_with("lib") || it.ends_with("lib64"));
            shown.extend(env::split_paths(&libraries).filter(is_library));
            variables.push(("LD_LIBRARY_PATH", libraries));
        }
        shown.sort();
        shown.dedup();
        if let Some(closed) = shown.extract_if(.., |path| !can_be_shown(path)).last() {
            static WARNING: Once = Once::new();
            let closed = text::escape_path(&closed);
            WARNING.call_once(|| {
                say(&format!("warning: the sandbox runs as nobody, who cannot reach {closed}"))
            });
        }
        Tools { shown, variables, search_path: working_path }
    }
}

/// What pyenv, rustup and their like put on `PATH` in the place of a tool.
struct StandIn {
    folder: PathBuf,
    /// The folder of the tool itself.
    real: PathBuf,
    prefixes: Vec<PathBuf>,
}

impl StandIn {
    /// The tool prints a folder, in which `programs` is its own, and then any other prefixes that it needs.
    fn ask(tool: &str, question: &[&str], programs: &str) -> Option<StandIn> {
        let file = search_path(tool, None).filter(|file| file.is_absolute() && !is_essential(file))?;
        // Not from the current folder, where a submission's files could choose what runs.
        let answer =
            Command::new(&file).args(question).current_dir("/").stdin(Stdio::null()).output().ok()?;
        let lines =
            answer.stdout.split(|&byte| byte == b'\n').map(|line| PathBuf::from(OsStr::from_bytes(line)));
        let mut folders = lines.filter(|folder| answer.status.success() && folder.is_absolute());
        let real: PathBuf = folders.next()?.join(programs).components().collect();
        let prefixes = folders.chain(real.parent().map(Path::to_owned)).collect();
        Some(StandIn { folder: file.parent()?.to_owned(), real, prefixes })
    }
}

/// A program, with what it needs of the prefix in which it is named and of that in which it really lies.
fn installation(file: &Path) -> Vec<PathBuf> {
    let Some(real) = file.canonicalize().ok().filter(|real| real.is_file()) else { return Vec::new() };
    let folders = [file, &real].into_iter().filter_map(Path::parent).filter(|folder| folder.ends_with("bin"));
    folders.filter_map(Path::parent).flat_map(parts_of).chain([file.to_owned()]).collect()
}

/// Nothing of the system's own prefixes, or of the user's, whose `bin` and `share` are private.
fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    let real = prefix.canonicalize().unwrap_or_default();
    let homes = real_paths(env::home_dir().into_iter().flat_map(|home| [home.join(".local"), home]));
    if is_essential(&real) || homes.iter().any(|home| home.starts_with(&real)) || !prefix.join("lib").is_dir()
    {
        return Vec::new();
    }
    contents(prefix).filter(|path| is_part(path)).collect()
}

fn can_be_shown(path: &Path) -> bool {
    real_paths([path]).iter().all(|real| closed_folders(real).next().is_none() || os::may_mount())
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use super::*;

    #[test]
    fn what_programs_need_of_the_system_is_never_hidden() {
        for (path, is_hidden) in [
            ("/", false),
            ("/usr", false),
            ("/bin", false),
            ("/etc", false),
            ("/usr/bin/env", false),
            ("/dev", true),
        ] {
            let settings = Settings { hidden: vec![path.into()], ..Settings::default() };
            assert_eq!(SystemFolders::new(&settings).hides(Path::new(path)), is_hidden, "{path}");
        }
    }
}

//! What compiled Java says of itself: class files (chapter 4 of the JVM's specification) and jars.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use zip::ZipArchive;

use crate::support::encoding;

const MOST_BYTES: u64 = 4 << 20;

pub(super) struct Class {
    /// With its package, as in `bot/Main`.
    pub name: String,
    /// The name of the file that it was compiled from.
    pub source: Option<String>,
    pub has_main: bool,
}

pub(super) struct Jar {
    /// As in `bot/Main`.
    pub main: Option<String>,
    /// Named likewise, without inner classes.
    pub classes: Vec<String>,
}

impl Class {
    pub(super) fn read(path: &Path) -> Option<Class> {
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        Class::parse(&mut Reader(bytes.strip_prefix(b"\xca\xfe\xba\xbe")?))
    }

    fn parse(file: &mut Reader) -> Option<Class> {
        file.take(4)?;
        let (count, mut constants) = (file.number(2)?, vec![&[][..]]);
        while constants.len() < count {
            let tag = file.number(1)?;
            let size = match tag {
                1 => file.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                5 | 6 => 8,
                _ => 4,
            };
            constants.push(file.take(size)?);
            // A long or a double has two places.
            constants.extend(matches!(tag, 5 | 6).then_some(&[][..]));
        }
        let constant = |reader: &mut Reader| constants.get(reader.number(2)?).copied();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        file.take(2)?;
        let name = text(constant(&mut Reader(constant(file)?))?);
        file.take(2)?;
        let interfaces = file.number(2)?;
        file.take(2 * interfaces)?;
        let mut has_main = false;
        // The fields, and then the methods. Since Java 25, main need not be static or take arguments.
        for _ in 0..2 {
            for _ in 0..file.number(2)? {
                file.take(2)?;
                has_main |= matches!(
                    (constant(file)?, constant(file)?),
                    (b"main", b"([Ljava/lang/String;)V" | b"()V")
                );
                for _ in 0..file.number(2)? {
                    file.take(2).and_then(|_| file.attribute())?;
                }
            }
        }
        let mut source = None;
        for _ in 0..file.number(2)? {
            if let (b"SourceFile", mut value) = (constant(file)?, file.attribute()?) {
                source = constant(&mut value).map(text);
            }
        }
        Some(Class { name, source, has_main })
    }

    /// The folder that must be on the class path for this class, which lies at `path`.
    pub(super) fn root(&self, path: &Path) -> Option<PathBuf> {
        let root = path.ancestors().nth(self.name.split('/').count())?;
        path.ends_with(format!("{}.class", self.name)).then(|| root.to_owned())
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The value that follows an attribute's name.
    fn attribute(&mut self) -> Option<Reader<'a>> {
        self.number(4).and_then(|size| self.take(size)).map(Reader)
    }
}

impl Jar {
    pub(super) fn read(path: &Path) -> Option<Jar> {
        let mut zip = ZipArchive::new(File::open(path).ok()?).ok()?;
        let mut manifest = Vec::new();
        if let Ok(file) = zip.by_name("META-INF/MANIFEST.MF") {
            file.take(MOST_BYTES).read_to_end(&mut manifest).ok()?;
        }
        // A long line goes on after a space on the next.
        let manifest = encoding::decode(&manifest).replace("\n ", "");
        let main = manifest.lines().find_map(|line| line.strip_prefix("Main-Class:"));
        let classes =
            zip.file_names().flatten().filter_map(|name| Some(name.strip_suffix(".class")?.to_owned()));
        let classes = classes.filter(|name| !name.contains('$')).collect();
        Some(Jar { main: main.map(|main| main.trim().replace('.', "/")), classes })
    }
}

//! Gradescope's export: a folder for each submission, and YAML that names its authors.
//!
//! The YAML also holds the autograder's output for every attempt. It is read as a stream, of which little is kept, and
//! an alias shares its anchor's value instead of copying it.

use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{BufRead, BufReader, Read},
    iter,
    path::Path,
    rc::Rc,
};

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::{Event, parser::Parser, scanner::TScalarStyle};

use crate::{
    player::{Site, Student},
    support::{encoding, text, usage::Usage},
};

pub(in crate::entry) const METADATA: &str = "submission_metadata.yml";
const MOST_MIB: u64 = 256;
const MOST_DEPTH: usize = 64;
const MOST_KEPT: usize = 200_000;
const MOST_STUDENTS: usize = 50_000;
/// The parser holds one scalar in memory, or all of a list in brackets. There a comma costs as much as many letters.
const MOST_HELD_BYTES: usize = 16 << 20;
const TOKEN_BYTES: usize = 128;
const SUBMITTERS: &str = ":submitters";

#[derive(Default)]
struct Node {
    text: String,
    /// A mapping's values by key, or a list's items.
    children: Vec<(String, Rc<Node>)>,
    height: usize,
}

struct Reader<'a, T> {
    parser: Parser<T>,
    held_bytes: &'a Cell<usize>,
    anchors: HashMap<usize, Rc<Node>>,
    kept: usize,
}

/// The authors of each submission, by the name of its folder.
pub(in crate::entry) fn authors(metadata: &Path) -> Result<BTreeMap<String, Vec<Student>>> {
    read(metadata).with_context(|| Usage::new(format!("cannot read {}", text::escape_path(metadata))))
}

fn read(metadata: &Path) -> Result<BTreeMap<String, Vec<Student>>> {
    let mut file = BufReader::new(File::open(metadata)?);
    ensure!(file.get_ref().metadata()?.len() <= MOST_MIB << 20, "it is too big: the most is {MOST_MIB} MiB");
    let (held_bytes, mut failure) = (Cell::new(0), None);
    let lines = iter::from_fn(|| {
        let mut line = Vec::new();
        failure = file.by_ref().take(1 << 16).read_until(b'\n', &mut line).err();
        (failure.is_none() && !line.is_empty()).then(|| Vec::from_iter(encoding::decode(&line).chars()))
    });
    let letters = lines.fuse().flatten().take_while(|&c| {
        held_bytes.set(held_bytes.get() + if ",[{".contains(c) { TOKEN_BYTES } else { 1 });
        held_bytes.get() <= MOST_HELD_BYTES
    });
    let documents =
        Reader { parser: Parser::new(letters), held_bytes: &held_bytes, anchors: HashMap::new(), kept: 0 }
            .documents();
    failure.map_or(Ok(()), Err)?;

    let (mut authors, mut count) = (BTreeMap::new(), 0);
    for (folder, facts) in documents?.iter().flat_map(|document| &document.children) {
        let Some(submitters) = facts.get(SUBMITTERS) else { continue };
        count += submitters.children.len().max(1);
        ensure!(count <= MOST_STUDENTS, "it has more than 50,000 students");
        authors
            .insert(folder.clone(), submitters.children.iter().map(|(_, facts)| facts.student()).collect());
    }
    Ok(authors)
}

impl Node {
    /// The keys that matter are among the first.
    fn get(&self, key: &str) -> Option<&Node> {
        self.children.iter().take(100).find(|(name, _)| name == key).map(|(_, node)| &**node)
    }

    fn student(&self) -> Student {
        let [name, id, email] = [":name", ":sid", ":email"]
            .map(|key| self.get(key).map(|node| node.text.clone()).unwrap_or_default());
        Student {
            site: Site::Gradescope,
            name,
            id,
            late: false,
            email: Some(email).filter(|it| !it.is_empty()),
        }
    }
}

impl<T: Iterator<Item = char>> Reader<'_, T> {
    fn documents(mut self) -> Result<Vec<Rc<Node>>> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                Event::StreamEnd => return Ok(documents),
                Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
                first => documents.push(self.node(first, 0, true)?),
            }
        }
    }

    fn next(&mut self) -> Result<Event> {
        let event = self.parser.next_token();
        ensure!(self.held_bytes.replace(0) <= MOST_HELD_BYTES, "one of its values is too long");
        Ok(event?.0)
    }

    /// Reads the value that begins with `first`. Unless it `is_wanted` or has an anchor, it comes back empty.
    fn node(&mut self, first: Event, depth: usize, is_wanted: bool) -> Result<Rc<Node>> {
        ensure!(depth <= MOST_DEPTH, "it is nested more than {MOST_DEPTH} deep");
        let (mut node, is_mapping) = (Node::default(), matches!(first, Event::MappingStart(..)));
        let anchor = match first {
            Event::Alias(anchor) => {
                self.count(is_wanted)?;
                return Ok(self.anchors.get(&anchor).cloned().unwrap_or_default());
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == TScalarStyle::Plain && ["~", "null"].contains(&&*text);
                node.text = if is_null { String::new() } else { text::shorten(&text, 200) };
                anchor
            }
            Event::MappingStart(anchor, _) | Event::SequenceStart(anchor, _) => loop {
                let (key, first) = match self.next()? {
                    Event::MappingEnd | Event::SequenceEnd => break anchor,
                    key if is_mapping => (self.node(key, depth + 1, false)?.text.clone(), self.next()?),
                    first => (String::new(), first),
                };
                // Of a submission only the submitters matter.
                let is_kept = (is_wanted || anchor != 0) && (depth != 1 || key == SUBMITTERS);
                let child = self.node(first, depth + 1, is_kept)?;
                node.children.extend(is_kept.then_some((key, child)));
            },
            _ => bail!("it ends too soon"),
        };
        self.count(is_wanted || anchor != 0)?;
        // Through aliases, a value may be nested far deeper than its text.
        node.height = node.children.iter().map(|(_, child)| child.height + 1).max().unwrap_or(0);
        ensure!(depth + node.height <= MOST_DEPTH, "it is nested more than {MOST_DEPTH} deep");
        let node = Rc::new(node);
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn count(&mut self, is_kept: bool) -> Result<()> {
        self.kept += usize::from(is_kept);
        ensure!(self.kept <= MOST_KEPT, "it has more than 200,000 facts about students");
        Ok(())
    }
}

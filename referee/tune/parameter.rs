//! `--param NAME=VALUES`, and the `{NAME}` that it fills in.

use std::{collections::HashSet, str::FromStr};

use anyhow::{Context, Result, ensure};

use crate::support::{text::rounded, usage::Usage};

const MOST_SETTINGS: usize = 500;

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub values: Vec<String>,
}

/// One value for each parameter, as `(name, value)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting(pub Vec<(String, String)>);

impl FromStr for Parameter {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Parameter> {
        let (name, list) = text.split_once('=').context("expected NAME=VALUES, such as depth=8..24")?;
        let name = name.trim();
        ensure!(is_name(name), "a name is made of letters, digits and `_`, and starts with no digit");
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            values.extend(range(item)?.unwrap_or_else(|| vec![item.to_owned()]));
            ensure!(values.len() <= MOST_SETTINGS, "at most {MOST_SETTINGS} values fit");
        }
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.clone()));
        ensure!(!values.is_empty(), "{name} has no values");
        Ok(Parameter { name: name.to_owned(), values })
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The values of `FIRST..LAST` or `FIRST..LAST:STEP`, both ends included; none if `item` is no range, as a
/// path may be.
fn range(item: &str) -> Result<Option<Vec<String>>> {
    let Some((first, rest)) = item.split_once("..").filter(|(first, _)| first.trim().parse::<f64>().is_ok())
    else {
        return Ok(None);
    };
    let (last, step) =
        rest.trim_start_matches('=').split_once(':').unwrap_or((rest.trim_start_matches('='), "1"));
    let words = [first, last, step].map(str::trim);
    let number = |word: &str| {
        let plain = word
            .parse::<f64>()
            .ok()
            .filter(|_| !word.contains(char::is_alphabetic) && !word.starts_with('.'));
        plain.with_context(|| {
            format!("{word:?} is no plain number; a range is FIRST..LAST or FIRST..LAST:STEP")
        })
    };
    let (first, last, step) = (number(words[0])?, number(words[1])?, number(words[2])?);
    ensure!(step > 0.0, "the step of a range is above 0");
    let steps = ((last - first).abs() / step + 1e-9).floor();
    ensure!(steps < MOST_SETTINGS as f64, "at most {MOST_SETTINGS} values fit");
    let decimals =
        [words[0], words[2]].map(|word| word.split_once('.').map_or(0, |(_, digits)| digits.len()));
    let decimals = decimals[0].max(decimals[1]).min(12);
    let value = |index| rounded(first + f64::from(index) * step.copysign(last - first), decimals as i32);
    Ok(Some((0..=steps as u32).map(|index| value(index).to_string()).collect()))
}

/// Every combination of values, in climbs: within one, only the first parameter changes.
pub(crate) fn climbs(parameters: &[Parameter]) -> Result<Vec<Vec<Setting>>> {
    let total =
        parameters.iter().fold(1usize, |total, parameter| total.saturating_mul(parameter.values.len()));
    ensure!(
        total <= MOST_SETTINGS,
        Usage::new(format!("at most {MOST_SETTINGS} combinations fit, not {total}"))
    );
    let setting = |mut index: usize| {
        let digit = |Parameter { name, values }: &Parameter| {
            let value = values[index % values.len()].clone();
            index /= values.len();
            (name.clone(), value)
        };
        Setting(parameters.iter().map(digit).collect())
    };
    let all: Vec<Setting> = (0..total).map(setting).collect();
    Ok(all.chunks(parameters[0].values.len()).map(<[Setting]>::to_vec).collect())
}

/// Refuses a parameter that would change nothing, and a `{name}` that nothing would fill.
pub(crate) fn check_use(parameters: &[Parameter], commands: &str) -> Result<()> {
    for (index, Parameter { name, .. }) in parameters.iter().enumerate() {
        let is_new = parameters[..index].iter().all(|earlier| earlier.name != *name);
        ensure!(is_new, Usage::new(format!("--param {name} is given twice")));
        let unused = Usage::new(format!("neither --player nor --build has {{{name}}} in it"));
        ensure!(commands.contains(&format!("{{{name}}}")), unused);
    }
    // `${name}` is a shell's.
    for (at, _) in commands.match_indices('{').filter(|(at, _)| !commands[..*at].ends_with('$')) {
        if let Some((name, _)) = commands[at + 1..].split_once('}').filter(|(name, _)| is_name(name)) {
            let is_known = parameters.iter().any(|parameter| parameter.name == name);
            ensure!(is_known, Usage::new(format!("no --param gives values to {{{name}}}")));
        }
    }
    Ok(())
}

impl Setting {
    /// Fills in each word of a command. A value never becomes two words, or part of another placeholder.
    pub(crate) fn fill(&self, words: &[String]) -> Vec<String> {
        let fill_piece = |piece: &str| {
            let filled = |(name, value): &(String, String)| {
                Some(format!("{value}{}", piece.strip_prefix(name.as_str())?.strip_prefix('}')?))
            };
            self.0.iter().find_map(filled).unwrap_or_else(|| format!("{{{piece}"))
        };
        let fill_word = |word: &String| {
            let mut pieces = word.split('{');
            pieces.next().map(str::to_owned).into_iter().chain(pieces.map(fill_piece)).collect::<String>()
        };
        words.iter().map(fill_word).collect()
    }

    /// Whether the parameter at `index` is the one in which the two differ.
    pub(crate) fn differs_only_in(&self, index: usize, other: &Setting) -> bool {
        self.0.iter().zip(&other.0).enumerate().all(|(at, (own, other))| (own != other) == (at == index))
    }

    /// `depth=8 side=1`, without the first `skip` parameters.
    pub(crate) fn label(&self, skip: usize) -> String {
        self.0.iter().skip(skip).map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_ranges_and_lists() {
        for (text, values) in [
            ("d=8..11", "8 9 10 11"),
            ("d = 8..=13:2, 20", "8 10 12 20"),
            ("d=1..-1", "1 0 -1"),
            ("d=-0.1..0.3:0.1", "-0.1 0 0.1 0.2 0.3"),
            ("d=simple,../a,simple,", "simple ../a"),
        ] {
            assert_eq!(text.parse::<Parameter>().unwrap().values.join(" "), values);
        }
        for text in
            ["d", "d=", "=1", "1d=2", "d=1..", "d=1..x", "d=1...5", "d=1..5:0", "d=1..inf", "d=1..9999999999"]
        {
            assert!(text.parse::<Parameter>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_value_stays_text() {
        let setting = Setting(vec![("a".into(), "{b} x".into()), ("b".into(), "2".into())]);
        assert_eq!(setting.fill(&["-{a}{b}{c}{".into()]), ["-{b} x2{c}{"]);
    }
}

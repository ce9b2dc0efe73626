//! Brightspace's download: a folder for each attempt, or that folder's name before each file's.

use super::{Owner, is_number};
use crate::player::Site;

/// How each month's name starts, in English, Dutch, French, German, Portuguese and Spanish.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fév fev",
    "mar maa mrt mär mrz",
    "apr avr abr",
    "may mai mei",
    "jun juin",
    "jul juil",
    "aug aoû ago",
    "sep set",
    "oct okt out",
    "nov",
    "dec déc dez dic",
];

/// `ID-ASSIGNMENT - NAME - DATE`, and then ` - FILE` unless it is a folder. A group's name comes before its member's.
pub(super) fn owner(name: &str) -> Option<Owner> {
    let parts = Vec::from_iter(name.split(" - "));
    let (id, _) =
        parts[0].split_once('-').filter(|(id, assignment)| is_number(id) && is_number(assignment))?;
    let is_date = |text: &str| numbers(text).count() >= 3 && numbers(text).any(is_year);
    let at = (2..parts.len()).find(|&at| is_date(parts[at]))?;
    Some(Owner {
        attempt: parts[at].to_owned(),
        time: time(parts[at]).unwrap_or_default(),
        ..Owner::new(Site::Brightspace, &parts[1..at].join(" - "), id, &parts[at + 1..].join(" - "))
    })
}

/// Year, month, day and minute. The date has the form that the instructor's account prefers, less its colon. None for
/// one such as `03-04-2025`, which has two readings.
fn time(date: &str) -> Option<Vec<u64>> {
    let date = date.to_lowercase();
    let words = Vec::from_iter(date.split(|c: char| !c.is_alphabetic()));
    let is_named =
        |starts: &&str| starts.split(' ').any(|start| words.iter().any(|word| word.starts_with(start)));
    let digits = Vec::from_iter(numbers(&date));
    let parsed: Vec<u64> = digits.iter().map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day, clock) = match (MONTHS.iter().position(is_named), &parsed[..]) {
        (Some(month), &[day, year, ref clock @ ..]) if is_year(digits[1]) => {
            (year, month as u64 + 1, day, clock)
        }
        (None, &[year, month, day, ref clock @ ..]) if is_year(digits[0]) => (year, month, day, clock),
        _ => return None,
    };
    let (hour, minute) = match *clock {
        [both] => (both / 100, both % 100),
        [hour, minute] if hour < 24 && minute < 60 => (hour, minute),
        _ => return None,
    };
    let has = |half: &str| words.contains(&half) || words.contains(&&half[..1]) && words.contains(&"m");
    let hour = if has("am") || has("pm") { hour % 12 + 12 * u64::from(has("pm")) } else { hour };
    Some(vec![year, month, day, hour, minute])
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
}

fn is_year(number: &str) -> bool {
    number.len() == 4 && number.starts_with("20")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_the_forms_that_have_one_reading() {
        for (date, expected) in [
            ("Mar 29, 2018 1205 AM", [2018, 3, 29, 0, 5]),
            ("Sep 4, 2024 926 PM", [2024, 9, 4, 21, 26]),
            ("29 March, 2018 12_05 PM", [2018, 3, 29, 12, 5]),
            ("3 oktober 2022 2005", [2022, 10, 3, 20, 5]),
            ("3 de abril de 2022 205 p. m.", [2022, 4, 3, 14, 5]),
            ("2022-07-03 0905", [2022, 7, 3, 9, 5]),
        ] {
            assert_eq!(time(date).unwrap(), expected, "{date}");
        }
        assert_eq!(time("03-04-2025 905 AM"), None);
    }
}

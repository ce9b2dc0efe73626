//! The games of a check: those that find the player's capture rule, those that try its rules and its search, and
//! after a forfeit those that find its mistake.

use std::{
    fmt,
    sync::{Arc, atomic::AtomicBool},
};

use anyhow::{Result, ensure};
use kalah::{Capture, Opponent, Side, protocol::Protocol};

use super::{
    diagnosis::{self, Diagnosis},
    played::Played,
    search::{Search, SearchResult, SearchTest},
    situations::Coverage,
    steering::{Aim, Steering},
};
use crate::{
    game::{
        Options,
        belief::{Board, Rules},
    },
    player::Player,
};

const MOST_RULE_GAMES: usize = 6;
/// One could be luck.
const GAMES_TO_SHOW_RULE: usize = 2;
/// Steering is given up after so many games in a row that bring nothing new.
const MOST_IDLE_GAMES: usize = 10;
/// Against `random`, for a player that did not win its first two.
const MORE_RANDOM_GAMES: usize = 4;
/// A player that is known to forfeit need not be waited for as long.
const FOLLOW_UP_SILENCE: f64 = 1.0;

#[derive(Clone)]
pub(crate) struct Syllabus {
    pub options: Options,
    /// If not, a player of either capture rule is fit.
    pub rule_is_named: bool,
    /// For trying the player's rules, and again for finding its mistake. Trying its search takes a multiple.
    pub most_steered_games: usize,
    pub search: Option<Search>,
    /// Once it is set, the player is judged by the games that have ended.
    pub time_is_up: Arc<AtomicBool>,
}

#[derive(Debug)]
struct TimeIsUp;

impl fmt::Display for TimeIsUp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the check's time is up")
    }
}

pub(crate) struct Exam {
    player: Arc<Player>,
    /// Its capture rule is that of the games that count.
    pub(super) syllabus: Syllabus,
    pub(super) games: Vec<Played>,
    /// None unless a search was named and the player forfeited no game.
    pub(super) search: Option<SearchResult>,
    pub(super) was_cut_short: bool,
}

impl Exam {
    pub(crate) fn hold(player: Arc<Player>, syllabus: Syllabus) -> Result<Exam> {
        let mut exam = Exam { player, syllabus, games: Vec::new(), search: None, was_cut_short: false };
        if exam.player.status.is_held() {
            return Ok(exam);
        }
        let mut test = None;
        match exam.play_all(&mut test) {
            Err(error) if error.is::<TimeIsUp>() => exam.cut_short(),
            outcome => outcome?,
        }
        if exam.keeps_own_board() {
            exam.count_proven_mistake();
        }
        exam.search = test.filter(|_| exam.lost().is_none()).map(|test| test.result(&exam.games));
        Ok(exam)
    }

    fn play_all(&mut self, test: &mut Option<SearchTest>) -> Result<()> {
        if self.keeps_own_board() {
            // Such a program never swaps, and a restart after its opponent's swap would show nothing more.
            self.syllabus.options.pie = false;
            self.find_capture_rule()?;
        }
        self.meet_builtins()?;
        self.steer()?;
        if let Some(search) = self.syllabus.search.filter(|_| self.lost().is_none()) {
            let Syllabus { options, rule_is_named, .. } = &self.syllabus;
            let start = Board::from(&options.start()?);
            self.try_search(test.insert(SearchTest::new(search, options, start, *rule_is_named)))?;
        }
        if self.keeps_own_board() { self.find_mistake(true) } else { Ok(()) }
    }

    /// If the capture rule was still being sought, those games are all that there is to go by. A forfeit that might
    /// not have come had the player been told the rule does not count.
    fn cut_short(&mut self) {
        self.was_cut_short = true;
        if self.counted().next().is_none() {
            let rule = self.likeliest_rule();
            self.syllabus.options.capture = rule;
            for game in self.games.iter_mut().filter(|game| game.record.capture == rule) {
                game.counts =
                    game.forfeit().is_none() || game.passed_limit() || !game.fits_capture(rule.other());
            }
        }
    }

    pub(crate) fn player(&self) -> &Player {
        &self.player
    }

    pub(super) fn protocol(&self) -> Protocol {
        self.player.protocol().unwrap_or_default()
    }

    /// Every other protocol sends the board.
    pub(super) fn keeps_own_board(&self) -> bool {
        self.protocol() == Protocol::Course
    }

    pub(super) fn counted(&self) -> impl Iterator<Item = &Played> + Clone {
        self.games.iter().filter(|game| game.counts)
    }

    pub(super) fn finished(&self) -> impl Iterator<Item = &Played> + Clone {
        self.counted().filter(|game| game.forfeit().is_none())
    }

    /// The forfeit that makes the player unfit. No game counts after it.
    pub(super) fn lost(&self) -> Option<&Played> {
        self.counted().find(|game| game.forfeit().is_some())
    }

    pub(super) fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        self.finished()
            .for_each(|game| coverage.add(&game.sowings(), Rules::sound(game.record.capture), game.side));
        coverage
    }

    /// The common mistakes that its games have not ruled out.
    pub(super) fn unrefuted(&self) -> Vec<Rules> {
        if self.keeps_own_board() {
            diagnosis::unrefuted(self.finished(), self.capture())
        } else {
            Vec::new()
        }
    }

    /// The rules that it plays by when it is not told one.
    pub(super) fn own_rules(&self) -> Vec<Capture> {
        let diagnosis = Diagnosis::of(&self.games);
        match diagnosis.captures()[..] {
            [rule] if !diagnosis.mistakes().is_empty() || self.is_clean(rule) => vec![rule],
            // Its mistake fits both rules, and may look like either.
            _ if !diagnosis.mistakes().is_empty() => Vec::new(),
            _ => Capture::BOTH.into_iter().filter(|&rule| self.shows(rule)).collect(),
        }
    }

    /// The rule of the games that count.
    pub(crate) fn capture(&self) -> Capture {
        self.syllabus.options.capture
    }

    /// The games under `rule` in which the player was not told it, as under a course's referee.
    fn trial(&self, rule: Capture) -> impl Iterator<Item = &Played> {
        self.games.iter().filter(move |game| !game.was_told && game.record.capture == rule)
    }

    fn is_clean(&self, rule: Capture) -> bool {
        self.trial(rule).next().is_some() && self.trial(rule).all(|game| game.forfeit().is_none())
    }

    /// Whether the player finished games that no player of the other rule could have followed.
    fn shows(&self, rule: Capture) -> bool {
        let refutes_other = |game: &&Played| {
            game.forfeit().is_none() && !game.transcript().could_be(Rules::sound(rule.other()))
        };
        self.trial(rule).filter(refutes_other).count() >= GAMES_TO_SHOW_RULE
    }

    fn find_capture_rule(&mut self) -> Result<()> {
        let rules = [self.capture(), self.capture().other()];
        for rule in rules {
            // A forfeit before the two rules part would come under both.
            if self.games.iter().any(|game| {
                game.forfeit().is_some() && game.transcript().parting(Rules::sound(rule)).is_none()
            }) {
                break;
            }
            for side in sides().take(MOST_RULE_GAMES) {
                let aim = Aim::against(&[Rules::sound(rule.other())], 0, Default::default());
                let options =
                    Options { capture: rule, capture_is_untold: true, ..self.syllabus.options.clone() };
                if self.play_aimed(side, &aim, options)?.forfeit().is_some() || self.shows(rule) {
                    break;
                }
            }
        }
        if !rules.iter().any(|&rule| self.is_clean(rule)) {
            self.find_mistake(false)?;
        }
        let rule = self.likeliest_rule();
        self.syllabus.options.capture = rule;
        // A forfeit counts only if it comes again once the player is told the rule.
        let lost = self
            .trial(rule)
            .find(|game| game.forfeit().is_some())
            .map(|game| (game.side, game.record.moves.clone()));
        match lost {
            Some((side, script)) => self.count_aimed(side, &Aim { script, ..Aim::default() })?,
            None => self.games.iter_mut().for_each(|game| game.counts = game.record.capture == rule),
        }
        Ok(())
    }

    fn likeliest_rule(&self) -> Capture {
        let diagnosed = Diagnosis::of(&self.games).captures();
        let promise = |rule: Capture| {
            let is_mismatch = |game: &Played| {
                game.forfeit().is_some() && game.transcript().could_be(Rules::sound(rule.other()))
            };
            let is_tried = self.trial(rule).next().is_some();
            (
                diagnosed == [rule],
                self.shows(rule),
                self.is_clean(rule),
                is_tried && !self.trial(rule).any(is_mismatch),
            )
        };
        let (wanted, other) = (self.capture(), self.capture().other());
        if !self.syllabus.rule_is_named && promise(other) > promise(wanted) { other } else { wanted }
    }

    fn meet_builtins(&mut self) -> Result<()> {
        for opponent in [Opponent::Random, Opponent::Perfect] {
            sides().take(2).try_for_each(|side| self.meet(side, opponent))?;
        }
        if self.margins(Opponent::Random).iter().any(|&margin| margin <= 0) {
            sides().take(MORE_RANDOM_GAMES).try_for_each(|side| self.meet(side, Opponent::Random))?;
        }
        Ok(())
    }

    /// By how many stones it won each game that it finished against `opponent`.
    pub(super) fn margins(&self, opponent: Opponent) -> Vec<i32> {
        let games = self.finished().filter(|game| game.opponent == Some(opponent));
        games.filter_map(|game| Some(game.plies.last()?.after.margin(game.side))).collect()
    }

    fn steer(&mut self) -> Result<()> {
        let (mut idle, mut side) = (0, Side::Max);
        for round in 0..self.syllabus.most_steered_games {
            let (coverage, suspects) = (self.coverage(), self.unrefuted());
            let wanted = Side::BOTH.map(|mover| coverage.wanted(mover));
            // The opponent can bring about only its own moves, so the player sits across from what is wanted.
            side = if wanted[side.index()].is_empty() && suspects.is_empty() { side } else { side.other() };
            if wanted.iter().all(|wanted| wanted.is_empty()) && suspects.is_empty() || idle == MOST_IDLE_GAMES
            {
                break;
            }
            self.count_aimed(side, &Aim::against(&suspects, round, wanted))?;
            idle = if self.coverage() == coverage && self.unrefuted() == suspects { idle + 1 } else { 0 };
        }
        Ok(())
    }

    /// A program that is not told the rule may search by the wrong one until the game shows it the right one.
    fn try_search(&mut self, test: &mut SearchTest) -> Result<()> {
        let told = self.games.iter().enumerate().filter(|(_, game)| game.counts && game.was_told);
        told.for_each(|(index, game)| test.add(index, game));
        while self.lost().is_none()
            && let Some((side, opponent)) = test.next_game(self.syllabus.most_steered_games)
        {
            let options = self.for_next_game(self.syllabus.options.clone());
            let game = Played::steered(opponent, &self.player, side, &options, &self.syllabus.time_is_up)?;
            test.add(self.games.len(), self.keep(Played { counts: true, ..game })?);
        }
        Ok(())
    }

    /// Plays on after a forfeit, until the mistakes that could explain it are told apart.
    fn find_mistake(&mut self, is_told: bool) -> Result<()> {
        for (round, side) in sides().take(self.syllabus.most_steered_games).enumerate() {
            let capture = if is_told { self.capture() } else { self.likeliest_rule() };
            let suspects = Diagnosis::of(&self.games).suspects(capture);
            if suspects.is_empty() {
                break;
            }
            let silence = self.syllabus.options.silence.min(FOLLOW_UP_SILENCE);
            let options =
                Options { capture, silence, capture_is_untold: !is_told, ..self.syllabus.options.clone() };
            let aim = Aim { tells_apart: true, ..Aim::against(&suspects, round, Default::default()) };
            self.play_aimed(side, &aim, options)?;
        }
        Ok(())
    }

    /// A player that varies its moves may have forfeited only in games that do not count.
    fn count_proven_mistake(&mut self) {
        let diagnosis = Diagnosis::of(&self.games);
        let proof = self
            .games
            .iter()
            .position(|game| game.record.capture == self.capture() && diagnosis.is_down_to_mistake(game));
        if let Some(at) = proof.filter(|_| self.lost().is_none() && !diagnosis.mistakes().is_empty()) {
            self.games[at].counts = true;
        }
    }

    /// A game that counts, unless the player has lost one.
    fn meet(&mut self, side: Side, opponent: Opponent) -> Result<()> {
        if self.lost().is_none() {
            let options = self.for_next_game(self.syllabus.options.clone());
            let game = Played::against(opponent, &self.player, side, &options, &self.syllabus.time_is_up)?;
            self.keep(game)?.counts = true;
        }
        Ok(())
    }

    /// As [`Exam::meet`], against an opponent with an aim.
    fn count_aimed(&mut self, side: Side, aim: &Aim) -> Result<()> {
        if self.lost().is_none() {
            self.play_aimed(side, aim, self.syllabus.options.clone())?.counts = true;
        }
        Ok(())
    }

    fn play_aimed(&mut self, side: Side, aim: &Aim, options: Options) -> Result<&mut Played> {
        let options = self.for_next_game(options);
        let opponent = Steering::session(aim, &options)?;
        self.keep(Played::steered(opponent, &self.player, side, &options, &self.syllabus.time_is_up)?)
    }

    fn for_next_game(&self, options: Options) -> Options {
        let number = self.games.len() + 1;
        let logs = options.logs.as_ref().map(|logs| logs.join(format!("game-{number}")));
        // Neighbouring seeds must not share games.
        Options { seed: options.seed.wrapping_mul(1 << 16).wrapping_add(number as u64), logs, ..options }
    }

    fn keep(&mut self, game: Played) -> Result<&mut Played> {
        ensure!(game.record.verdict.is_some(), TimeIsUp);
        Ok(self.games.push_mut(game))
    }
}

pub(super) fn sides() -> impl Iterator<Item = Side> {
    Side::BOTH.into_iter().cycle()
}

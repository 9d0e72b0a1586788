//! Work as lines of words. Every later release must read it, so a change takes a new version and
//! keeps this reader.
//!
//! A fact is one word such as `x3=5`, `x3!=5`, `x3<=5` or `x3>=5`, where the model's variables count
//! from 1 in the order they were made. Work never names a variable that a rule has made for itself,
//! so it means the same under any heuristics.
//!
//! | Line | Meaning |
//! |---|---|
//! | `csp-work 1` | the version; it is 2 if a unit is a tile, or if a count or a factor is 2^128 - 1 or more, which in 1 stood for an overflow |
//! | `count F` or `optimize F` | the goal, and the question's fingerprint |
//! | `split N F I...` | the number of parts, the split's fingerprint, and the parts held |
//! | `code F` | the fingerprint of the model's closures and propagators, if it has any |
//! | `limit K` | counting ends at K |
//! | `group G` | classes are counted by Burnside's lemma: the units count every solution, and the total is divided by G |
//! | `found A B` | A/B is added to the count; symmetry makes the weights of solutions fractions |
//! | `best COST OBJECTIVE VALUE...` | the best solution; the cost is the objective, negated if that is maximised |
//! | `unit FACTOR SHARE CHAIN FACT...` | still to search: the solutions that keep this path of facts, each counting FACTOR times; the first CHAIN facts break symmetry, and SHARE guesses its size |
//! | `orbit FACT...` | in the last unit, a solution's weight is divided by how many of these facts it holds |
//! | `open FACTOR SHARE AT` | also to search: that unit's first AT facts with the opposite of the next |
//! | `multiply FACTOR SHARE AT FOUND FACT...` | beyond its first AT facts that unit counts an independent part, with FOUND so far; the total multiplies the count of those AT facts with these |
//! | `layout`, `ranking`, `tile` | that unit is a piece of a join: see [`tiles`](super::tiles) |
//! | `end C` | a checksum of the words before it |

use std::fmt::{self, Display, Write};
use std::str::{FromStr, SplitAsciiWhitespace};
use std::sync::Arc;

use super::tiles::Context;
use super::{Best, Goal, Split, Work, fingerprint};
use crate::count::Count;
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::search::{Assignment, Bookmark, Pending, Unit};
use crate::var::VarId;

const GOALS: [(Goal, &str); 2] = [(Goal::Count, "count"), (Goal::Optimize, "optimize")];
/// A sign that ends another comes after it.
const SIGNS: [(Relation, &str); 4] = [
    (Relation::NotEqual, "!="),
    (Relation::AtMost, "<="),
    (Relation::AtLeast, ">="),
    (Relation::Equal, "="),
];

/// It covers the words, so that spaces and line ends may change on the way.
pub(in crate::solver) fn checksum(text: &str) -> u64 {
    fingerprint::of_list(text.split_ascii_whitespace().map(fingerprint::of_text))
}

fn name<T: PartialEq>(names: &[(T, &'static str)], of: T) -> &'static str {
    names.iter().find(|(named, _)| *named == of).map_or("", |(_, name)| name)
}

impl Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_lines(&mut text)?;
        writeln!(f, "{text}end {:016x}", checksum(&text))
    }
}

impl Work {
    fn has_large_counts(&self) -> bool {
        let is_large = |count: &Count| *count >= u128::MAX;
        let mut bookmarks = self.units.iter().flat_map(|unit| &unit.bookmarks);
        self.tally.terms().any(|(sum, _)| is_large(sum))
            || self.units.iter().any(|unit| is_large(&unit.factor))
            || bookmarks.any(|Bookmark { factor, pending, .. }| {
                is_large(factor)
                    || matches!(pending, Pending::Multiply { found, .. } if is_large(found))
            })
    }

    fn write_lines(&self, text: &mut String) -> fmt::Result {
        let has_tiles = self.units.iter().any(|unit| unit.tile.is_some());
        writeln!(text, "csp-work {}", if has_tiles || self.has_large_counts() { 2 } else { 1 })?;
        writeln!(text, "{} {:016x}", name(&GOALS, self.goal), self.question)?;
        let head = format_args!("split {} {:016x}", self.split.parts, self.split.fingerprint);
        write_line(text, head, &self.parts)?;
        if let Some(code) = self.code {
            writeln!(text, "code {code:016x}")?;
        }
        if self.limit < u128::MAX {
            writeln!(text, "limit {}", self.limit)?;
        }
        if let Some(order) = self.tally.group_order {
            writeln!(text, "group {order}")?;
        }
        for (solutions, divisor) in self.tally.terms() {
            writeln!(text, "found {solutions} {divisor}")?;
        }
        if let Some(Best { cost, objective, values }) = &self.best {
            write_line(text, format_args!("best {cost} {objective}"), values)?;
        }
        let mut context = Context::default();
        for unit in &self.units {
            write_unit(text, unit)?;
            unit.tile.iter().try_for_each(|tile| context.write(text, tile))?;
        }
        Ok(())
    }
}

fn write_unit(text: &mut String, unit: &Unit) -> fmt::Result {
    let head = format_args!("unit {} {:.4e} {}", unit.factor, unit.share, unit.chain);
    write_line(text, head, unit.path.iter().copied().map(Stored))?;
    for orbit in unit.orbits.iter() {
        let facts = orbit.iter().map(|&(id, value)| Stored(Fact::raw(id, Relation::Equal, value)));
        write_line(text, "orbit", facts)?;
    }
    for Bookmark { at, factor, share, pending } in &unit.bookmarks {
        match pending {
            Pending::Opposite => writeln!(text, "open {factor} {share:.4e} {at}")?,
            Pending::Multiply { found, facts } => {
                let head = format_args!("multiply {factor} {share:.4e} {at} {found}");
                write_line(text, head, facts.iter().copied().map(Stored))?;
            }
        }
    }
    Ok(())
}

pub(super) fn write_line(
    text: &mut String,
    head: impl Display,
    words: impl IntoIterator<Item: Display>,
) -> fmt::Result {
    write!(text, "{head}")?;
    words.into_iter().try_for_each(|word| write!(text, " {word}"))?;
    writeln!(text)
}

/// A fact as one word, such as `x3<=7`.
pub(super) struct Stored(pub Fact);

impl Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x{}{}{}", self.0.id.0, name(&SIGNS, self.0.relation), self.0.value)
    }
}

impl FromStr for Work {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let damaged = |why: &str| Error::InvalidWork(format!("the stored work is damaged: {why}"));
        let (body, last) = text.trim_end().rsplit_once('\n').unwrap_or((text, ""));
        let mut lines = body.trim_start().lines().map(|line| Words(line.split_ascii_whitespace()));
        let version = match lines.next().map(|mut words| (words.0.next(), words.0.next())) {
            Some((Some("csp-work"), Some(version @ ("1" | "2")))) => version,
            Some((Some("csp-work"), Some(_))) => {
                return Err(Error::InvalidWork("the work was stored by a later release".into()));
            }
            _ => return Err(damaged("it does not begin with \"csp-work\" and a version")),
        };
        if !last.split_ascii_whitespace().eq(["end", &format!("{:016x}", checksum(body))]) {
            return Err(damaged("it does not end with the checksum of its lines"));
        }
        let head = lines.next().zip(lines.next());
        let work = head.and_then(|(question, split)| Self::read_head(question, split));
        let mut work = work.ok_or_else(|| damaged("lines 2 and 3 name no question and split"))?;
        let mut context = Context::default();
        for (words, number) in lines.zip(4..) {
            work.read_line(words, &mut context)
                .ok_or_else(|| damaged(&format!("line {number} makes no sense")))?;
        }
        if version == "1" && work.limit == u128::MAX && work.has_large_counts() {
            let why = "its count overflowed in the release that stored it; start it again";
            return Err(Error::InvalidWork(why.into()));
        }
        Ok(work)
    }
}

impl Work {
    fn read_head(mut question: Words, mut split: Words) -> Option<Self> {
        let goal = question.0.next()?;
        let (goal, _) = GOALS.into_iter().find(|&(_, name)| name == goal)?;
        split.0.next().filter(|&word| word == "split")?;
        let (count, fingerprint) = (split.next()?, split.fingerprint()?);
        let parts: std::collections::BTreeSet<_> = split.rest()?;
        let (question, limit) = (question.fingerprint()?, u128::MAX);
        let (split, (tally, best, units)) =
            (Split { parts: count, fingerprint }, Default::default());
        (*parts.last()? < count).then_some(Self {
            goal,
            question,
            code: None,
            split,
            parts,
            limit,
            tally,
            best,
            units,
        })
    }

    fn read_line(&mut self, mut words: Words, context: &mut Context) -> Option<()> {
        match words.0.next()? {
            "code" => self.code = Some(words.fingerprint()?),
            "limit" => self.limit = words.next()?,
            "group" => self.tally.group_order = Some(words.next().filter(|&order| order > 0)?),
            "found" => {
                self.tally.add(words.next::<Count>()?, words.next().filter(|&divisor| divisor > 0)?)
            }
            "best" => {
                let (cost, objective) = (words.next()?, words.next()?);
                self.best = Some(Best { cost, objective, values: words.rest()? });
            }
            "unit" => {
                let (factor, share, chain) = (words.next()?, words.share()?, words.next()?);
                let path = words.facts().filter(|path| chain <= path.len())?;
                self.units.push_back(Unit { path, factor, chain, share, ..Unit::whole() });
            }
            "layout" => context.read_layout(words)?,
            "ranking" => context.read_ranking(words)?,
            "tile" if self.goal == Goal::Count => {
                let unit = self.units.back_mut().filter(|unit| unit.path.is_empty())?;
                unit.tile = Some(context.read_tile(words)?.into());
            }
            "orbit" => add_orbit(self.units.back_mut()?, words.facts()?)?,
            kind @ ("open" | "multiply") => {
                let (factor, share, at) = (words.next()?, words.share()?, words.next()?);
                let pending = match kind {
                    "open" => Pending::Opposite,
                    _ => Pending::Multiply { found: words.next()?, facts: words.facts()? },
                };
                add_bookmark(self.units.back_mut()?, Bookmark { at, factor, share, pending })?;
            }
            _ => return None,
        }
        Some(())
    }
}

/// Every solution of a unit must hold a fact of each orbit, or its weight would divide by zero.
fn add_orbit(unit: &mut Unit, facts: Vec<Fact>) -> Option<()> {
    let is_held = facts.iter().any(|fact| unit.path[..unit.chain].contains(fact));
    let orbit: Vec<Assignment> = facts.iter().map(|fact| (fact.id, fact.value)).collect();
    (is_held && facts.iter().all(|fact| fact.relation == Relation::Equal))
        .then(|| unit.orbits = unit.orbits.iter().cloned().chain([orbit]).collect::<Arc<_>>())
}

/// Bookmarks lie in order along the path, after its chain.
fn add_bookmark(unit: &mut Unit, bookmark: Bookmark) -> Option<()> {
    let end = |bookmark: &Bookmark| {
        bookmark.at.saturating_add(matches!(bookmark.pending, Pending::Opposite).into())
    };
    let start = unit.bookmarks.last().map_or(unit.chain, end);
    (start <= bookmark.at && end(&bookmark) <= unit.path.len())
        .then(|| unit.bookmarks.push(bookmark))
}

/// What is left of a line.
pub(super) struct Words<'a>(SplitAsciiWhitespace<'a>);

impl Words<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.clone().next().is_none()
    }

    pub(super) fn next<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    pub(super) fn rest<T: FromStr, All: FromIterator<T>>(self) -> Option<All> {
        self.0.map(|word| word.parse().ok()).collect()
    }

    fn fingerprint(&mut self) -> Option<u64> {
        u64::from_str_radix(self.0.next()?, 16).ok()
    }

    fn share(&mut self) -> Option<f64> {
        self.next().filter(|share: &f64| share.is_finite())
    }

    pub(super) fn fact(&mut self) -> Option<Fact> {
        let word = self.0.next()?.strip_prefix('x')?;
        let cut = |(relation, sign)| Some((relation, word.split_once(sign)?));
        let (relation, (id, value)) = SIGNS.into_iter().find_map(cut)?;
        Some(Fact::raw(VarId(id.parse().ok()?), relation, value.parse().ok()?))
    }

    fn facts(mut self) -> Option<Vec<Fact>> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| self.fact())).collect()
    }
}

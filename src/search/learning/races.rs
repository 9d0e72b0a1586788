//! Measures whether learning pays on a model, by a race with the plain search.
//!
//! A random dive picks a leaf that neither has been near. Each then refutes ever larger subtrees
//! around that leaf, with the same work to spend, and the one that climbs higher wins.

use super::learner::{Answer, Budget, Learner};
use crate::fact::Fact;
use crate::propagation::LearningHalt;
use crate::search::tree::{Reached, Tree};

/// A tie is scored by the work spent, so that half as much is four fifths of a win, if that is at least this part of the budget. Smaller
/// subtrees show only that a plain node is the cheaper.
const TELLING_PART: u64 = 8;
/// The learner guides a dive for this part of the budget. What it has refuted lies near the root, and
/// guiding all of a dive can cost a large job shop ten times its whole search.
const DIVING_PART: u64 = 2;

/// How learning has done in its races, and so how much of the work it deserves.
pub(crate) struct Races {
    /// From 1, if it has won the recent races, to 0 if it has lost them. It is the learner's part of the work.
    score: f64,
    /// The work of the whole portfolio when the last race was called.
    called_at: u64,
    is_race_due: bool,
    /// The learner's work counts this many times in a race.
    handicap: u64,
    least_share: f64,
}

impl Races {
    /// It starts ahead, since learning gains orders of magnitude where it gains, and loses a few times.
    /// On a model too large for a race to tell, it stays there.
    const FIRST_SCORE: f64 = 0.8;
    /// How far one race moves the score towards its result. The latest is the largest, and tells the most.
    const RATE: f64 = 0.5;
    /// A race is called each time that the work has grown by a factor, and each side gets a part of
    /// that work. Larger races judge better; these take up to a fifth of the whole.
    const FIRST_CALL: u64 = 150_000;
    const GROWTH: f64 = 1.5;
    const PART: u64 = 32;
    /// The least and the greatest share. The loser keeps some work, since the races see only small subtrees.
    const SHARES: (f64, f64) = (0.1, 18.0);
    /// Two searches that are about as good should not halve the work between them. In a stated order
    /// a learner has only its clauses to gain by, so a tie goes to the plain search. A free one also
    /// gains by its own decisions, over longer runs than a race has.
    const STATED_HANDICAP: u64 = 2;
    /// With more variables than this a race stays near the leaves, where clauses have yet to pay, so a
    /// free learner keeps this share whatever the races say.
    const LARGE: (usize, f64) = (400, 2.0);

    pub(crate) fn new(is_order_stated: bool, variables: usize) -> Self {
        let handicap = if is_order_stated { Self::STATED_HANDICAP } else { 1 };
        let is_large = !is_order_stated && variables > Self::LARGE.0;
        let least_share = if is_large { Self::LARGE.1 } else { Self::SHARES.0 };
        let (score, called_at) = (Self::FIRST_SCORE, Self::FIRST_CALL);
        Self { score, called_at, is_race_due: false, handicap, least_share }
    }

    /// The work that learning deserves for each unit of the plain searches', given the total so far.
    pub(crate) fn share(&mut self, total_work: u64) -> f64 {
        if total_work as f64 > Self::GROWTH * self.called_at as f64 {
            (self.called_at, self.is_race_due) = (total_work, true);
        }
        (self.score / (1.0 - self.score)).clamp(self.least_share, Self::SHARES.1)
    }

    pub(crate) fn is_race_due(&self) -> bool {
        self.is_race_due
    }

    /// Runs the race that is due. The tree must have the learner's bound, and the first `variables`
    /// of the two are the model's own.
    pub(crate) fn race(
        &mut self,
        learner: &mut Learner,
        tree: &mut Tree,
        variables: usize,
    ) -> Result<(), LearningHalt> {
        self.is_race_due = false;
        if let Some(result) =
            race(learner, tree, variables, self.called_at / Self::PART, self.handicap)?
        {
            self.score += Self::RATE * (result - self.score);
        }
        Ok(())
    }
}

/// From 1 if learning has clearly won to 0 if it has clearly lost, or `None` if the race tells nothing.
fn race(
    learner: &mut Learner,
    tree: &mut Tree,
    variables: usize,
    budget: u64,
    handicap: u64,
) -> Result<Option<f64>, LearningHalt> {
    let path = dive(learner, tree, variables, budget / DIVING_PART)?;
    let plain = climb(&path, budget, &mut |facts, work| {
        let start = tree.work();
        tree.begin(facts);
        let mut reached = Reached::Paused;
        while reached == Reached::Paused && tree.work() - start < work {
            reached = tree.advance(facts.len(), Tree::WORK_PER_NODE, u64::MAX)?;
        }
        Ok((reached == Reached::Exhausted).then(|| tree.work() - start))
    })?;
    let learning = climb(&path, budget, &mut |facts, work| {
        let start = learner.work();
        learner.restart(facts.iter().copied());
        let answer =
            learner.search(Budget { work: start + work / handicap, conflicts: u64::MAX })?;
        let is_refuted = matches!(answer, Answer::Refuted(_) | Answer::Exhausted);
        Ok(is_refuted.then(|| handicap * (learner.work() - start)))
    })?;
    learner.restart([]);
    if plain.0 != learning.0 {
        return Ok(Some(f64::from(learning.0 < plain.0)));
    }
    let [plain_squared, learning_squared] =
        [plain.1, learning.1].map(|work| work as f64 * work as f64);
    let is_telling = plain.1.max(learning.1) > budget / TELLING_PART;
    Ok(is_telling.then(|| plain_squared / (plain_squared + learning_squared)))
}

/// The facts on the way to a leaf.
#[derive(Default)]
struct Path {
    facts: Vec<Fact>,
    /// The places of those whose opposites are still to be searched.
    choices: Vec<usize>,
}

/// The way to a random leaf, for as long as it is about the model's own variables. A branch that the
/// learner has already ruled out is no choice: it would win there for nothing. The learner is asked
/// only until it has spent the budget.
fn dive(
    learner: &mut Learner,
    tree: &mut Tree,
    variables: usize,
    budget: u64,
) -> Result<Path, LearningHalt> {
    let (mut path, end) = (Path::default(), learner.work().saturating_add(budget));
    tree.begin(&[]);
    learner.at_root(|_| Ok(()))?;
    while tree.visit(&mut ())?
        && let Some(decision) =
            tree.choose().filter(|decision| decision.fact.id.index() < variables)
    {
        let drawn = if tree.chooser.random.one_in(2) { decision.fact } else { !decision.fact };
        let is_asked = learner.work() < end;
        let has_other = !is_asked || learner.allows(!drawn)?;
        let fact = if !is_asked || learner.suppose(drawn)? {
            path.choices.extend(has_other.then_some(path.facts.len()));
            drawn
        } else if has_other && learner.suppose(!drawn)? {
            !drawn
        } else {
            break;
        };
        path.facts.push(fact);
        tree.impose([fact]);
    }
    Ok(path)
}

/// Refutes the facts with some work to spend, and says how much it took if that was enough.
type Refute<'a> = dyn FnMut(&[Fact], u64) -> Result<Option<u64>, LearningHalt> + 'a;

/// Refutes ever shorter starts of the path. Returns the choices in the last, and the work until then.
fn climb(path: &Path, budget: u64, refute: &mut Refute) -> Result<(usize, u64), LearningHalt> {
    /// Each step drops this part of the path, so that a long one does not take long to replay.
    const STEP: usize = 16;
    let (mut length, mut spent) = (path.choices.len(), 0);
    while length > 0 && spent < budget {
        let shorter = length - length.div_ceil(STEP);
        let Some(work) = refute(&path.facts[..path.choices[shorter]], budget - spent)? else {
            break;
        };
        (length, spent) = (shorter, spent + work);
    }
    Ok((length, spent))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;
    use crate::propagation::Stop;
    use crate::search::testing::root;

    #[test]
    fn a_dive_keeps_out_of_what_the_learner_has_ruled_out() {
        let mut model = Model::new();
        let x = model.ints(4, 0..4);
        let known = [vec![Fact::equal(x[0], 2)], vec![Fact::equal(x[1], 3), Fact::equal(x[2], 3)]];
        for seed in 0..50 {
            let (mut tree, _) = root(&model.statement, seed);
            let (mut learner, _) = Learner::of(&model.statement, seed, Stop::default()).unwrap();
            known.iter().for_each(|clause| learner.require_any(clause).unwrap());
            let variables = model.statement.domains.len();
            let path = dive(&mut learner, &mut tree, variables, u64::MAX).unwrap();
            let leaf = tree.values();
            assert!(leaf[1] == 2 && leaf[2..4].contains(&3), "seed {seed}: {leaf:?}");
            let chosen: Vec<_> = path.choices.iter().map(|&at| path.facts[at].id).collect();
            assert!(chosen.contains(&x[3].id) && !chosen.contains(&x[0].id), "seed {seed}");
        }
    }

    #[test]
    fn a_dive_costs_the_learner_little_more_than_its_budget() {
        let mut model = Model::new();
        model.bools(1000);
        let (mut tree, _) = root(&model.statement, 0);
        let (mut learner, _) = Learner::of(&model.statement, 0, Stop::default()).unwrap();
        let start = learner.work();
        let path = dive(&mut learner, &mut tree, model.statement.domains.len(), 20).unwrap();
        assert_eq!(path.choices.len(), 1000);
        assert!((20..40).contains(&(learner.work() - start)));
    }
}

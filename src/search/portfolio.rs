//! The scheduler: searches that take turns on one thread, by deficit round robin.
//!
//! The leader is a complete search, and runs whenever no other member is owed work. Each of its
//! turns earns the others credit, by their [shares](Member::share), and the last member that has
//! credit goes next. All of this is measured in work and never in time, so one thread makes the
//! same choices on every machine.

use std::any::Any;

use super::incumbent::Incumbent;
use super::member::{Feedback, Member, Turn};
use super::statistics::Statistics;
use crate::fact::Fact;
use crate::propagation::Stopped;

/// A portfolio is itself a member, so several searches can have one share between them.
pub(crate) struct Portfolio<Leader: ?Sized = dyn Member> {
    pub(crate) leader: Box<Leader>,
    /// The work in one of the leader's turns.
    turn: u64,
    others: Vec<Entry>,
}

/// The terms on which a member joins a portfolio.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    /// The work in one of its turns.
    pub(crate) turn: u64,
    /// What its share is multiplied by.
    pub(crate) weight: f64,
    /// The credit that it has at the start, and again after each of its solutions.
    pub(crate) head_start: u64,
    /// Whether the members after it take their shares of its work too.
    pub(crate) counts_for_later: bool,
}

impl Terms {
    pub(crate) fn turns_of(turn: u64) -> Self {
        Self { turn, weight: 1.0, head_start: 0, counts_for_later: true }
    }
}

struct Entry {
    member: Box<dyn Member>,
    terms: Terms,
    /// The work that it is owed.
    credit: f64,
    /// As [`Feedback::last_success`].
    last_success: Option<u64>,
}

impl<Leader: Member + ?Sized> Portfolio<Leader> {
    pub(crate) fn new(leader: Box<Leader>, turn: u64) -> Self {
        Self { leader, turn, others: Vec::new() }
    }

    pub(crate) fn add(&mut self, member: Box<dyn Member>, terms: Terms) {
        let credit = terms.head_start as f64;
        self.others.push(Entry { member, terms, credit, last_success: None });
    }

    /// Gives back the last member, if it is of this type.
    pub(crate) fn into_last<M: Member>(mut self) -> Option<Box<M>> {
        let member: Box<dyn Any> = self.others.pop()?.member;
        member.downcast().ok()
    }

    /// Gives the next member its turn.
    pub(crate) fn advance(&mut self, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        let total_work = self.work();
        let is_due = |entry: &&mut Entry| entry.credit > 0.0 && !entry.member.is_retired();
        let Some(entry) = self.others.iter_mut().rfind(is_due) else {
            return self.run_leader(incumbent, total_work);
        };
        let before = entry.member.work();
        let turn = entry.member.run(entry.terms.turn, incumbent)?;
        entry.credit -= (entry.member.work() - before) as f64;
        if let Turn::Solution(_) = turn {
            entry.last_success = Some(total_work);
            if entry.terms.head_start > 0 {
                entry.credit = entry.credit.max(entry.terms.head_start as f64);
            }
        }
        Ok(turn)
    }

    fn run_leader(&mut self, incumbent: &Incumbent, total_work: u64) -> Result<Turn, Stopped> {
        let (before, best) = (self.leader.work(), incumbent.best().map(|best| best.cost));
        let now = best.map(|_| total_work);
        let turn = self.leader.run(self.turn, incumbent)?;
        let mut given = (self.leader.work() - before) as f64;
        for entry in self.others.iter_mut().filter(|entry| !entry.member.is_retired()) {
            entry.last_success = entry.last_success.or(now);
            let feedback = Feedback { total_work, last_success: entry.last_success, best };
            // A stop must not lose the leader's solution or proof. The next turn will see it too.
            let Ok(share) = entry.member.share(feedback) else { break };
            let earned = given * entry.terms.weight * share;
            entry.credit += earned;
            given += if entry.terms.counts_for_later { earned } else { 0.0 };
        }
        Ok(turn)
    }

    /// Gives the next member its turn, and tells the incumbent of a solution or a proof. Returns
    /// whether the search has ended, for the whole model or for the facts that confine it.
    pub(crate) fn improve(&mut self, incumbent: &Incumbent) -> Result<bool, Stopped> {
        match self.advance(incumbent)? {
            Turn::Solution(solution) => _ = incumbent.offer(solution),
            Turn::Paused => {}
            Turn::PathExhausted => return Ok(true),
            Turn::Exhausted => {
                incumbent.mark_proved();
                return Ok(true);
            }
        }
        Ok(incumbent.is_proved())
    }

    pub(crate) fn statistics(&self) -> Statistics {
        let mut total = Statistics::default();
        self.add_statistics(&mut total);
        total
    }

    fn others(&self) -> impl Iterator<Item = &dyn Member> {
        self.others.iter().map(|entry| &*entry.member)
    }
}

impl<Leader: Member + ?Sized> Member for Portfolio<Leader> {
    fn run(&mut self, _: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        self.advance(incumbent)
    }

    fn work(&self) -> u64 {
        self.leader.work() + self.others().map(Member::work).sum::<u64>()
    }

    fn nodes(&self) -> u64 {
        self.leader.nodes() + self.others().map(Member::nodes).sum::<u64>()
    }

    fn add_statistics(&self, total: &mut Statistics) {
        self.leader.add_statistics(total);
        self.others().for_each(|member| member.add_statistics(total));
    }

    fn confine(&mut self, path: &[Fact]) {
        self.leader.confine(path);
        self.others.iter_mut().for_each(|entry| entry.member.confine(path));
    }

    fn may_repeat(&self) -> bool {
        !self.others.is_empty() || self.leader.may_repeat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::RawSolution;

    /// Finds a better solution in each turn until it has done some work, and has its reward as its share.
    struct Stub {
        work: u64,
        pays_until: u64,
        is_confined: bool,
    }

    fn stub(pays_until: u64) -> Box<Stub> {
        Box::new(Stub { work: 0, pays_until, is_confined: false })
    }

    impl Member for Stub {
        fn run(&mut self, work: u64, _: &Incumbent) -> Result<Turn, Stopped> {
            self.work += work;
            let solution = RawSolution { values: Vec::new(), cost: -(self.work as i64) };
            Ok(match self.work <= self.pays_until {
                _ if self.is_confined => Turn::PathExhausted,
                true => Turn::Solution(solution),
                false => Turn::Paused,
            })
        }

        fn work(&self) -> u64 {
            self.work
        }

        fn nodes(&self) -> u64 {
            0
        }

        fn add_statistics(&self, _: &mut Statistics) {}

        fn share(&mut self, feedback: Feedback) -> Result<f64, Stopped> {
            Ok(feedback.reward().unwrap_or(0.0))
        }

        fn confine(&mut self, path: &[Fact]) {
            self.is_confined = !path.is_empty();
        }
    }

    #[test]
    fn a_member_gets_more_work_for_as_long_as_it_pays() {
        let share = |pays_until| {
            let (mut portfolio, incumbent) = (Portfolio::new(stub(100), 100), Incumbent::default());
            portfolio.add(stub(pays_until), Terms::turns_of(700));
            while portfolio.work() < 5_000_000 {
                assert!(!portfolio.improve(&incumbent).unwrap());
            }
            1.0 - portfolio.leader.work as f64 / portfolio.work() as f64
        };
        assert!((0.79..0.81).contains(&share(u64::MAX)));
        assert!(share(0) < 0.02);
    }

    #[test]
    fn a_share_is_of_the_earlier_members_that_count() {
        for (counts_for_later, expected) in [(true, 20), (false, 4)] {
            let (mut portfolio, incumbent) = (Portfolio::new(stub(100), 100), Incumbent::default());
            portfolio.add(stub(u64::MAX), Terms { counts_for_later, ..Terms::turns_of(100) });
            portfolio.add(stub(u64::MAX), Terms::turns_of(100));
            while portfolio.leader.work < 100_000 {
                portfolio.improve(&incumbent).unwrap();
            }
            assert_eq!((portfolio.others[1].member.work() + 50_000) / 100_000, expected);
        }
    }

    #[test]
    fn exhausting_a_path_proves_nothing_about_the_whole_model() {
        let (mut portfolio, incumbent) = (Portfolio::new(stub(0), 100), Incumbent::default());
        let inner = Box::new(Portfolio::new(stub(0), 100));
        portfolio.add(inner, Terms { head_start: 1, ..Terms::turns_of(100) });
        portfolio.confine(&[Fact::TRUE]);
        assert!(portfolio.improve(&incumbent).unwrap());
        assert!(portfolio.leader.work == 0 && !incumbent.is_proved());
    }
}

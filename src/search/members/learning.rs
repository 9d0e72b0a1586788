//! What the members that learn have in common: each is built only when the others have worked for
//! about as long as that takes, and retires if it cannot learn on the model.

use std::sync::Arc;

use crate::propagation::{LearningHalt, Stopped};
use crate::search::learning::{Learner, LearnerFactory};
use crate::search::member::Feedback;
use crate::search::{Incumbent, Member, Statistics, Turn};

/// Where a member that learns starts from, and when.
#[derive(Clone)]
pub(crate) struct Start {
    pub(crate) factory: Arc<LearnerFactory>,
    pub(crate) seed: u64,
    /// The work that the portfolio does first.
    pub(crate) delay: u64,
}

/// A way of using a learner.
pub(crate) trait LearningSearch: Send + 'static {
    /// As [`Member::run`]. A conflict means that no solution is left.
    fn search(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, LearningHalt>;

    fn learner(&self) -> &Learner;

    /// As [`Member::work`].
    fn work(&self) -> u64 {
        self.learner().work()
    }

    /// As [`Member::share`].
    fn share(&mut self, feedback: Feedback) -> f64;
}

/// Gives [`LearningHalt::Unrecorded`] if the search does not suit the model.
type Build<T> = Box<dyn FnOnce(&Start, &Incumbent) -> Result<T, LearningHalt> + Send>;

pub(crate) struct Learning<T> {
    start: Start,
    build: Option<Build<T>>,
    search: Option<Box<T>>,
    /// Whether it is of little use before there is a solution to beat.
    awaits_solution: bool,
    is_retired: bool,
}

impl<T: LearningSearch> Learning<T> {
    /// One that awaits a solution starts without, after this many times its delay.
    const PATIENCE: u64 = 4;

    pub(super) fn new(
        start: Start,
        build: impl FnOnce(&Start, &Incumbent) -> Result<T, LearningHalt> + Send + 'static,
    ) -> Self {
        Self {
            start,
            build: Some(Box::new(build)),
            search: None,
            awaits_solution: false,
            is_retired: false,
        }
    }

    pub(super) fn awaiting_solution(self) -> Self {
        Self { awaits_solution: true, ..self }
    }

    fn search(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, LearningHalt> {
        if let Some(build) = self.build.take() {
            self.search = Some(Box::new(build(&self.start, incumbent)?));
        }
        self.search.as_mut().ok_or(LearningHalt::Unrecorded)?.search(work, incumbent)
    }
}

impl<T: LearningSearch> Member for Learning<T> {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        match self.search(work, incumbent) {
            Ok(turn) => Ok(turn),
            Err(LearningHalt::Conflict) => Ok(Turn::Exhausted),
            Err(LearningHalt::Stopped) => Err(Stopped),
            Err(LearningHalt::Unrecorded) => {
                self.is_retired = true;
                Ok(Turn::Paused)
            }
        }
    }

    fn work(&self) -> u64 {
        self.search.as_deref().map_or(0, T::work)
    }

    fn nodes(&self) -> u64 {
        self.search.as_ref().map_or(0, |search| search.learner().nodes)
    }

    fn add_statistics(&self, total: &mut Statistics) {
        self.search.iter().for_each(|search| search.learner().add_statistics(total));
    }

    fn is_retired(&self) -> bool {
        self.is_retired
    }

    fn share(&mut self, feedback: Feedback) -> Result<f64, Stopped> {
        let times =
            if self.awaits_solution && feedback.best.is_none() { Self::PATIENCE } else { 1 };
        Ok(match &mut self.search {
            Some(search) => search.share(feedback),
            None => f64::from(u8::from(feedback.total_work >= times * self.start.delay)),
        })
    }
}

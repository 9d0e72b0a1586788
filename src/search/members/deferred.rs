//! A member that is built when it first has a turn, for questions that seldom need it.
//!
//! It is for finding: it has the default share, and always searches the whole model.

use crate::propagation::Stopped;
use crate::search::{Incumbent, Member, Statistics, Turn};

pub(crate) struct Deferred<M, Build> {
    /// Gives `None` if the model fails at its root.
    build: Build,
    member: Option<Box<M>>,
}

impl<M, Build> Deferred<M, Build> {
    pub(crate) fn new(build: Build) -> Self {
        Self { build, member: None }
    }
}

impl<M: Member, Build> Member for Deferred<M, Build>
where
    Build: FnMut() -> Result<Option<M>, Stopped> + Send + 'static,
{
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        if self.member.is_none() {
            self.member = (self.build)()?.map(Box::new);
        }
        self.member.as_mut().map_or(Ok(Turn::Exhausted), |member| member.run(work, incumbent))
    }

    fn work(&self) -> u64 {
        self.member.as_deref().map_or(0, M::work)
    }

    fn nodes(&self) -> u64 {
        self.member.as_deref().map_or(0, M::nodes)
    }

    fn add_statistics(&self, total: &mut Statistics) {
        self.member.iter().for_each(|member| member.add_statistics(total));
    }

    fn may_repeat(&self) -> bool {
        self.member.as_deref().is_none_or(M::may_repeat)
    }
}

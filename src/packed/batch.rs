//! Counts the solutions beneath a state, expanding many states of one depth at a time.
//!
//! A depth-first search spends most of its time on branches that the processor guesses wrongly.
//! Here every child is written, failed or not, and a failed one merely has no children to list,
//! so the inner loops have next to no branches. The tree is the same as that of a descent.

use super::lanes::{Block, Lanes, Task, read_lane};
use super::tally::{Mark, Tally};
use super::{Context, Step, ones};

/// The blocks in a batch of states. Parents and children together should fit the fastest cache.
const BATCH_BLOCKS: usize = 512;

/// A child that is yet to be made.
#[derive(Clone, Copy, Default)]
struct Job {
    parent: u16,
    /// The bit of the parent's state that stands for the fact to choose.
    position: u16,
}

/// The lane on which a state branches, and its bits: none if the state has failed.
#[derive(Clone, Copy, Default)]
struct Branch {
    lane: u16,
    bits: u64,
}

/// A batch of states at one depth.
#[derive(Default)]
struct Level {
    states: Vec<Block>,
    marks: Vec<Mark>,
    jobs: Vec<Job>,
    /// The jobs from this one on are done, or are scratch.
    waiting: usize,
}

impl Level {
    fn make_room(&mut self, states: usize, blocks: usize) {
        grow(&mut self.states, states * blocks);
        grow(&mut self.marks, states);
    }

    /// Lists a job for each bit of each branch, and returns how many branches had none.
    #[inline(always)]
    fn list_jobs<const WIDTH: usize>(&mut self, branches: &[Branch]) -> u64 {
        grow(&mut self.jobs, branches.len() * WIDTH);
        let jobs = &mut self.jobs[..];
        let (mut waiting, mut failed) = (0, 0);
        for (parent, &Branch { lane, bits }) in branches.iter().enumerate() {
            let job = |bit| Job { parent: parent as u16, position: lane * WIDTH as u16 + bit };
            // Nearly all states have at most two children. Writing two jobs in any case, and
            // keeping those that are real, leaves nothing to guess.
            let later = bits & bits.wrapping_sub(1);
            let pair = [job(bits.trailing_zeros() as u16), job(later.trailing_zeros() as u16)];
            jobs[waiting..waiting + 2].copy_from_slice(&pair);
            for (index, bit) in ones(later & later.wrapping_sub(1)).enumerate() {
                jobs[waiting + 2 + index] = job(bit as u16);
            }
            waiting += bits.count_ones() as usize;
            failed += u64::from(bits == 0);
        }
        self.waiting = waiting;
        failed
    }
}

fn grow<T: Clone + Default>(items: &mut Vec<T>, length: usize) {
    if items.len() < length {
        items.resize(length, T::default());
    }
}

/// A count under way.
#[derive(Default)]
pub(super) struct Batches {
    /// Indexed by the number of open variables.
    levels: Vec<Level>,
    /// The open variables of the first state.
    top: usize,
    /// The open variables of the deepest level that may have jobs waiting.
    open: usize,
    branches: Vec<Branch>,
}

impl Batches {
    /// Counts beneath `state`, which has not failed and has `open` variables, at least one.
    pub fn start(&mut self, context: Context<'_>, state: &[Block], mark: Mark, open: usize) {
        if self.levels.len() <= open {
            self.levels.resize_with(open + 1, Level::default);
        }
        (self.top, self.open) = (open, open);
        let level = &mut self.levels[open];
        level.make_room(1, state.len());
        level.marks[0] = mark;
        context.processor.run(context.table.shape.width, Start { level, state });
    }

    pub fn count(&mut self, context: Context<'_>, tally: &mut Tally) -> Step {
        context.processor.run(context.table.shape.width, Count { batches: self, context, tally })
    }
}

struct Start<'a> {
    level: &'a mut Level,
    state: &'a [Block],
}

impl Task for Start<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, const WIDTH: usize>(self, lanes: L) {
        let Start { level, state } = self;
        let lane = lanes.narrow::<WIDTH>(state, state, &mut level.states[..state.len()]).smallest;
        level.list_jobs::<WIDTH>(&[Branch { lane, bits: read_lane(state, WIDTH, lane.into()) }]);
    }
}

struct Count<'a> {
    batches: &'a mut Batches,
    context: Context<'a>,
    tally: &'a mut Tally,
}

impl Task for Count<'_> {
    type Output = Step;

    #[inline(always)]
    fn run<L: Lanes, const WIDTH: usize>(mut self, lanes: L) -> Step {
        while self.batches.open <= self.batches.top {
            if self.batches.levels[self.batches.open].waiting == 0 {
                self.batches.open += 1;
            } else if self.tally.nodes >= self.context.node_limit {
                return Step::Paused;
            } else if self.batches.open == 1 {
                self.record_solutions();
            } else {
                // A constant number of blocks unrolls the loop over them.
                match self.context.table.shape.blocks {
                    1 => self.expand::<L, WIDTH>(lanes, 1),
                    2 => self.expand::<L, WIDTH>(lanes, 2),
                    3 => self.expand::<L, WIDTH>(lanes, 3),
                    blocks => self.expand::<L, WIDTH>(lanes, blocks),
                }
            }
        }
        Step::Done
    }
}

impl Count<'_> {
    /// Makes a batch of children from the deepest level's jobs, and moves down to them.
    #[inline(always)]
    fn expand<L: Lanes, const WIDTH: usize>(&mut self, lanes: L, blocks: usize) {
        let Batches { levels, open, branches, .. } = &mut *self.batches;
        let (below, above) = levels.split_at_mut(*open);
        let (children, parents) = (&mut below[*open - 1], &mut above[0]);
        // Even shares, so that no batch is left with a handful.
        let size = parents.waiting.div_ceil(parents.waiting.div_ceil(BATCH_BLOCKS / blocks));
        parents.waiting -= size;
        children.make_room(size, blocks);
        grow(branches, size);

        let (jobs, branches) = (&parents.jobs[parents.waiting..][..size], &mut branches[..size]);
        let (facts, keep) = (&self.context.table.facts[..], &self.context.table.keep[..]);
        let (parent_states, parent_marks) = (&parents.states[..], &parents.marks[..]);
        let states = children.states.chunks_exact_mut(blocks);
        let outputs = states.zip(&mut children.marks[..size]).zip(&mut *branches);
        for (job, ((state, mark), branch)) in jobs.iter().zip(outputs) {
            let parent = usize::from(job.parent);
            let fact = usize::from(facts[usize::from(job.position)]);
            *mark = parent_marks[parent] + self.context.marks[fact];
            let parent = &parent_states[parent * blocks..(parent + 1) * blocks];
            let keep = &keep[fact * blocks..(fact + 1) * blocks];
            let survey = lanes.narrow::<WIDTH>(parent, keep, state);
            let alive = u64::from(survey.empty == mark.empty_lanes()).wrapping_neg();
            let bits = read_lane(state, WIDTH, survey.smallest.into()) & alive;
            *branch = Branch { lane: survey.smallest, bits };
        }
        self.tally.nodes += size as u64;
        self.tally.failures += children.list_jobs::<WIDTH>(branches);
        *open -= 1;
    }

    /// With one variable open, each job is a solution.
    #[inline(always)]
    fn record_solutions(&mut self) {
        let level = &mut self.batches.levels[1];
        let jobs = &level.jobs[..std::mem::take(&mut level.waiting)];
        self.tally.nodes += jobs.len() as u64;
        if self.tally.orbits == 0 {
            return self.tally.record(Mark::default(), jobs.len() as u64);
        }
        for job in jobs {
            let fact = usize::from(self.context.table.facts[usize::from(job.position)]);
            self.tally.record(level.marks[usize::from(job.parent)] + self.context.marks[fact], 1);
        }
    }
}

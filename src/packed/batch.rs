//! Counts the solutions beneath a state, expanding many states of one depth at a time.
//!
//! A depth-first search spends most of its time on branches that the processor guesses wrongly.
//! Here every child is written, failed or not, and a failed one merely has no children to list,
//! so the inner loops have next to no branches. The tree is the same as that of a descent.

use std::hint::select_unpredictable;

use super::counts::{Counts, Mark};
use super::lanes::{Block, Lanes, States, Survey, Task, read_lane};
use super::setting::{Setting, Step};
use crate::store::ones;

/// The blocks in a batch of states: enough to hide the cost of starting one, and within the cache.
const BATCH_BLOCKS: usize = 512;

/// A child that is yet to be made: the index of its parent, above the position of the bit in the
/// parent's state that stands for the fact to choose.
#[derive(Clone, Copy, Default)]
struct Job(u32);

impl Job {
    #[inline(always)]
    fn parent(self) -> usize {
        (self.0 >> 16) as usize
    }

    #[inline(always)]
    fn position(self) -> usize {
        usize::from(self.0 as u16)
    }
}

/// A batch of states at one depth.
#[derive(Default)]
struct Level {
    states: Vec<Block>,
    marks: Vec<Mark>,
    surveys: Vec<Survey>,
    /// How many of those are in use.
    size: usize,
    jobs: Vec<Job>,
    /// The jobs from this one on are done, or are scratch.
    waiting: usize,
}

impl Level {
    fn make_room(&mut self, states: usize, blocks: usize) {
        grow(&mut self.states, states * blocks);
        grow(&mut self.marks, states);
        grow(&mut self.surveys, states);
    }

    /// Lists the children of the first `size` states, and returns how many of those have failed.
    #[inline(always)]
    fn list_jobs<const WIDTH: usize>(&mut self, size: usize, blocks: usize) -> u64 {
        let sizes = self.surveys[..size].iter().map(|survey| survey.smallest_size::<WIDTH>());
        grow(&mut self.jobs, sizes.sum::<u32>() as usize + 1);
        let jobs = &mut self.jobs[..];
        let (mut waiting, mut failed) = (0, 0);
        let (surveys, marks) = (&self.surveys[..size], &self.marks[..size]);
        let states = States::new(&self.states, blocks, size);
        // Zipping the three lists costs a tenth of the kernel's speed unless the zip is inlined,
        // which it is not from another codegen unit.
        for parent in 0..size {
            let (state, survey, mark) = (states.get(parent), surveys[parent], marks[parent]);
            let lane = survey.smallest::<WIDTH>();
            let alive = survey.empty() == mark.empty_lanes();
            let bits = select_unpredictable(alive, read_lane::<WIDTH>(state, lane), 0);
            let job = |bit| Job((parent << 16) as u32 + (lane * WIDTH) as u32 + bit);
            // Nearly all states have at most two children. Writing two jobs in any case, and
            // keeping those that are real, leaves nothing to guess.
            let slots = &mut jobs[waiting as usize..waiting as usize + 2];
            slots[0] = job(bits.trailing_zeros());
            slots[1] = job(bits.leading_zeros() ^ 63);
            let children = bits.count_ones();
            if children > 2 {
                let slots = &mut jobs[waiting as usize..];
                slots.iter_mut().zip(ones(bits)).for_each(|(slot, bit)| *slot = job(bit as u32));
            }
            waiting += children;
            failed += u64::from(bits == 0);
        }
        (self.size, self.waiting) = (size, waiting as usize);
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
}

impl Batches {
    /// Counts beneath `state`, which has not failed and has `open` variables, at least one.
    pub fn start(&mut self, setting: Setting<'_>, state: &[Block], mark: Mark, open: usize) {
        if self.levels.len() <= open {
            self.levels.resize_with(open + 1, Level::default);
        }
        (self.top, self.open) = (open, open);
        let level = &mut self.levels[open];
        level.make_room(1, state.len());
        level.marks[0] = mark;
        setting.processor.run(setting.table.geometry.width, Start { level, state });
    }

    pub fn count(&mut self, setting: Setting<'_>, counts: &mut Counts) -> Step {
        setting
            .processor
            .run(setting.table.geometry.width, Count { batches: self, setting, counts })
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
        level.surveys[0] = lanes.narrow::<WIDTH>(state, state, &mut level.states[..state.len()]);
        level.list_jobs::<WIDTH>(1, state.len());
    }
}

struct Count<'a> {
    batches: &'a mut Batches,
    setting: Setting<'a>,
    counts: &'a mut Counts,
}

impl Task for Count<'_> {
    type Output = Step;

    #[inline(always)]
    fn run<L: Lanes, const WIDTH: usize>(mut self, lanes: L) -> Step {
        while self.batches.open <= self.batches.top {
            if self.batches.levels[self.batches.open].waiting == 0 {
                self.batches.open += 1;
            } else if self.counts.nodes >= self.setting.node_limit {
                return Step::Paused;
            } else if self.batches.open == 1 {
                self.record_solutions();
            } else {
                // A constant number of blocks unrolls the loop over them.
                match self.setting.table.geometry.blocks {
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
        let Batches { levels, open, .. } = &mut *self.batches;
        let (below, above) = levels.split_at_mut(*open);
        let (children, parents) = (&mut below[*open - 1], &mut above[0]);
        // Even shares, so that no batch is left with a handful.
        let size = parents.waiting.div_ceil(parents.waiting.div_ceil(BATCH_BLOCKS / blocks));
        parents.waiting -= size;
        children.make_room(size, blocks);

        let jobs = &parents.jobs[parents.waiting..][..size];
        let (table, marks, parent_marks) =
            (self.setting.table, self.setting.marks, &parents.marks[..]);
        let (facts, keep) = (&table.facts[..], States::new(&table.keep, blocks, marks.len()));
        let parent_states = States::new(&parents.states, blocks, parents.size);
        let parent_marks = &parent_marks[..parents.size];
        let states = children.states.chunks_exact_mut(blocks);
        let outputs = states.zip(&mut children.marks[..size]).zip(&mut children.surveys[..size]);
        for (job, ((state, mark), survey)) in jobs.iter().zip(outputs) {
            let (parent, fact) = (job.parent(), usize::from(facts[job.position()]));
            *mark = parent_marks[parent] + marks[fact];
            *survey = lanes.narrow::<WIDTH>(parent_states.get(parent), keep.get(fact), state);
        }
        self.counts.nodes += size as u64;
        self.counts.failures += children.list_jobs::<WIDTH>(size, blocks);
        *open -= 1;
    }

    /// With one variable open, each job is a solution.
    #[inline(always)]
    fn record_solutions(&mut self) {
        let level = &mut self.batches.levels[1];
        let jobs = &level.jobs[..std::mem::take(&mut level.waiting)];
        self.counts.nodes += jobs.len() as u64;
        if self.counts.orbits == 0 {
            return self.counts.record(Mark::default(), jobs.len() as u64);
        }
        for job in jobs {
            let fact = usize::from(self.setting.table.facts[job.position()]);
            self.counts.record(level.marks[job.parent()] + self.setting.marks[fact], 1);
        }
    }
}

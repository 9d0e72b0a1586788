//! All-different by Hall intervals: bounds consistent, in about linear time once the bounds are
//! sorted. This is the algorithm of López-Ortiz, Quimper, Tromp and van Beek.
//!
//! The bounds cut the values into segments. Taken by increasing maximum, each variable uses up one
//! value of the first segment that has any left at or above its minimum. When that leaves none
//! below its maximum, the full segments there are a Hall interval, which later variables must
//! start above. The maxima are the same problem in a mirror.

use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Reason, Setup,
};
use crate::store::{Conflict, Past};
use crate::var::IntVar;

/// Strengthens value consistency, which must be posted too.
pub(super) fn post_hall_intervals(builder: &mut Builder, vars: &[IntVar]) {
    if vars.len() > 2 {
        builder.implied(HallIntervals::new(vars));
    }
}

/// One run, on the domains as they are.
pub(super) fn narrow_by_hall_intervals(builder: &mut Builder, vars: &[IntVar]) {
    builder.prepare(|context| HallIntervals::new(vars).propagate(context));
}

#[derive(Clone)]
struct HallIntervals {
    vars: Vec<IntVar>,
    /// Each bound with its variable. They stay nearly sorted from one run to the next.
    by_min: Vec<(i64, u32)>,
    by_max: Vec<(i64, u32)>,
    /// For each variable, the cut at its minimum and the cut just above its maximum.
    ends: Vec<[u32; 2]>,
    /// The value at each cut. One above `i64::MAX` wraps, and is only ever stepped back from.
    cuts: Vec<i64>,
    /// How many values lie between each cut and the one before, or at least more than can be used.
    widths: Vec<u32>,
    segments: Vec<Segment>,
}

/// The values just below a cut.
#[derive(Clone, Copy, Default)]
struct Segment {
    unused: u32,
    /// If it is full, a later segment; otherwise the one before the full ones that precede it.
    next: u32,
    /// If it starts within a Hall interval, a later cut, at or towards that interval's end.
    hall: u32,
}

/// Follows links upwards for as long as they rise, shortening the path.
#[inline]
fn climb(segments: &mut [Segment], start: usize, link: impl Fn(&mut Segment) -> &mut u32) -> usize {
    let mut top = start;
    while *link(&mut segments[top]) as usize > top {
        top = *link(&mut segments[top]) as usize;
    }
    let mut at = start;
    while at != top {
        at = std::mem::replace(link(&mut segments[at]), top as u32) as usize;
    }
    top
}

fn sort_again(bounds: &mut [(i64, u32)]) {
    // Insertion is fastest on short lists that are nearly sorted, but quadratic on long ones.
    if bounds.len() > 128 {
        return bounds.sort_unstable_by_key(|bound| bound.0);
    }
    for next in 1..bounds.len() {
        let (moved, mut at) = (bounds[next], next);
        while at > 0 && bounds[at - 1].0 > moved.0 {
            bounds[at] = bounds[at - 1];
            at -= 1;
        }
        bounds[at] = moved;
    }
}

impl HallIntervals {
    fn new(vars: &[IntVar]) -> Self {
        let order: Vec<_> = (0..vars.len() as u32).map(|at| (0, at)).collect();
        let cuts = 2 * vars.len() + 2;
        Self {
            vars: vars.to_vec(),
            by_min: order.clone(),
            by_max: order,
            ends: vec![[0; 2]; vars.len()],
            cuts: vec![0; cuts],
            widths: vec![0; cuts],
            segments: vec![Segment::default(); cuts],
        }
    }

    /// Makes the cuts, numbered from 1, and returns the number after the last.
    fn cut(&mut self, context: &Context) -> usize {
        self.by_min.iter_mut().for_each(|(min, at)| *min = context.min(self.vars[*at as usize]));
        self.by_max.iter_mut().for_each(|(max, at)| *max = context.max(self.vars[*at as usize]));
        sort_again(&mut self.by_min);
        sort_again(&mut self.by_max);
        let plenty = self.vars.len() as u64 + 1;
        let (mut last, mut count) = (self.by_min[0].0, 1);
        (self.cuts[1], self.widths[1]) = (last, plenty as u32);
        let mut cut_at = |value: i64| {
            let width = value.wrapping_sub(last) as u64;
            (self.cuts[count + 1], self.widths[count + 1]) = (value, width.min(plenty) as u32);
            (last, count) = (value, count + usize::from(width != 0));
            count as u32
        };
        let mut minima = self.by_min.iter().peekable();
        for &(max, at) in &self.by_max {
            while let Some(&(min, at)) = minima.next_if(|next| next.0 <= max) {
                self.ends[at as usize][0] = cut_at(min);
            }
            self.ends[at as usize][1] = cut_at(max.wrapping_add(1));
        }
        self.widths[count + 1] = plenty as u32;
        count + 1
    }

    /// Raises the minima, or in the mirror lowers the maxima. Says whether one fell into a hole.
    fn sweep<const MIRRORED: bool>(
        &mut self,
        context: &mut Context,
        top: usize,
    ) -> Result<bool, Conflict> {
        let mirror = |cut: usize| if MIRRORED { top - cut } else { cut };
        let segments = &mut self.segments[..=top];
        for (cut, segment) in segments.iter_mut().enumerate().skip(1) {
            let unused = self.widths[if MIRRORED { top + 1 - cut } else { cut }];
            *segment = Segment { unused, next: cut as u32 - 1, hall: cut as u32 - 1 };
        }
        context.check_limits(16 * self.vars.len())?;
        let mut overshot = false;
        for step in 0..self.vars.len() {
            let sorted =
                if MIRRORED { self.by_min[self.vars.len() - 1 - step] } else { self.by_max[step] };
            let (var, ends) = (self.vars[sorted.1 as usize], self.ends[sorted.1 as usize]);
            let [low, high] =
                [MIRRORED, !MIRRORED].map(|end| mirror(ends[usize::from(end)] as usize));
            let mut free = climb(segments, low + 1, |segment| &mut segment.next);
            if free > high {
                return context.fail();
            }
            let start = segments[free].next;
            segments[free].unused -= 1;
            if segments[free].unused == 0 {
                segments[free].next = free as u32 + 1;
                free = climb(segments, free + 1, |segment| &mut segment.next);
                segments[free].next = start;
            }
            if segments[low].hall as usize > low {
                let cut = self.cuts[mirror(climb(segments, low, |segment| &mut segment.hall))];
                context.hint(2 * u64::from(sorted.1) + u64::from(MIRRORED));
                if MIRRORED {
                    context.set_max(var, cut - 1)?;
                    overshot |= context.max(var) != cut - 1;
                } else {
                    context.set_min(var, cut)?;
                    overshot |= context.min(var) != cut;
                }
            }
            if free > high {
                let mut cut = std::mem::replace(&mut segments[high].hall, start - 1);
                while cut != start - 1 {
                    cut = std::mem::replace(&mut segments[cut as usize].hall, high as u32);
                }
            }
        }
        Ok(overshot)
    }
}

impl Propagator for HallIntervals {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.vars.iter().filter(|&&var| !context.is_fixed(var)).nth(1).is_none() {
            return Ok(Propagated::Entailed);
        }
        let top = self.cut(context);
        let overshot = self.sweep::<false>(context, top)? | self.sweep::<true>(context, top)?;
        Ok(if overshot { Propagated::Partly } else { Propagated::Fixpoint })
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        /// The search for an interval is quadratic, so a longer list has its scope as its reason.
        const LONGEST_EXPLAINED: usize = 2048;
        if self.vars.len() > LONGEST_EXPLAINED {
            return false;
        }
        let (own, sign) = (fact.map(|_| hint as usize / 2), if hint % 2 == 1 { -1 } else { 1 });
        let others =
            (0..self.vars.len()).filter(|&at| Some(at) != own).map(|at| self.vars[at] * sign);
        let mut others: Vec<_> = others.map(|var| (past.bounds(var), var)).collect();
        others.sort_unstable_by_key(|&((_, max), _)| max);
        // A failure needs an interval that is overfull, and a change a full one from the old bound to the new.
        let moved = own.map(|at| self.vars[at] * sign);
        let (latest, excess) = moved.map_or((i64::MAX, 1), |var| (past.min(var), 0));
        let reach = moved
            .zip(fact)
            .and_then(|(var, fact)| fact.floor_of(var))
            .map_or(i128::MIN, |floor| floor - 1);
        let mut lows: Vec<i64> =
            others.iter().map(|other| other.0.0).filter(|&low| low <= latest).collect();
        lows.sort_unstable();
        lows.dedup();
        lows.into_iter().rev().any(|low| {
            let within = || others.iter().filter(|other| other.0.0 >= low).zip(1..);
            let is_full = |&(&((_, max), _), count): &(&((i64, i64), IntVar), i128)| {
                count - excess > i128::from(max).max(reach) - i128::from(low)
            };
            let Some((_, count)) = within().find(is_full) else { return false };
            for (&(_, var), _) in within().take(count as usize) {
                why.at_least(var, low);
                why.at_most(var, i128::from(low) + count - excess - 1);
            }
            moved.inspect(|&var| why.at_least(var, low));
            true
        })
    }
}

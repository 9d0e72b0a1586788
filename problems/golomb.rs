//! Golomb rulers: the shortest ruler with N marks on which no distance occurs twice.

use clap::Args;
use csp::puzzle::{Anchor, Input, InputError, Job, Problem, Puzzle, Source, Svg, Task, joined};
use csp::{IntVar, Model, Order, all_different_bounds};

#[derive(Args)]
pub struct Golomb {}

impl Problem for Golomb {
    const NAME: &str = "golomb";
    const ABOUT: &str = "Find the shortest ruler with N marks that measures no distance twice";
    const SOURCE: Source = Source::Text { name: "N", help: "The number of marks, from 1 to 50" };
    const EXAMPLE: &str = "6";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        Ok(Task::solve(Ruler { marks: input.only_integer("a number of marks", 1..=50)? }))
    }
}

struct Ruler {
    marks: usize,
}

/// The least that so many gaps, all of different lengths, add up to.
fn least_span(gaps: usize) -> i64 {
    (1..=gaps as i64).sum()
}

impl Puzzle for Ruler {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        // Setting each mark as early as it can go stays below this, so a first ruler comes at once.
        let longest = self.marks.pow(3) as i64;
        let last = self.marks - 1;
        let mut marks = vec![model.int(0..=0)];
        marks.extend((1..=last).map(|mark| model.int(least_span(mark)..=longest)));
        let mut distances = marks[1..].to_vec();
        for right in 2..=last {
            for left in 1..right {
                let distance = model.int(least_span(right - left)..=longest);
                let (from, to) = (left + 1, right + 1);
                model.name(format!("the distance from mark {from} to mark {to}"), &distance);
                model.require_named(
                    format!("marks {from} and {to} are their distance apart"),
                    (marks[right] - marks[left]).equals(distance),
                );
                model.require_named(
                    format!("the gaps outside marks {from} and {to} need their room too"),
                    (distance + least_span(last - (right - left))).at_most(marks[last]),
                );
                if (left, right) == (last - 1, last) {
                    // Of a ruler and its mirror image, keep the one that starts with the shorter gap.
                    let name = "the first gap is shorter than the last";
                    model.require_named(name, marks[1].below(distance));
                }
                distances.push(distance);
            }
        }
        model.require_named("no distance occurs twice", all_different_bounds(distances));
        model.minimize(marks[last]);
        model.branch(Order::new(marks.clone()));
        marks
    }

    fn draw(&self, marks: &[i64]) -> String {
        joined(marks, " ")
    }

    fn draws_one_line(&self) -> bool {
        true
    }

    fn picture(&self, marks: &[i64]) -> Option<Svg> {
        let (margin, unit) = (20.0, 20.0);
        let length = *marks.last()? as f64 * unit;
        let mut picture = Svg::new(length + 2.0 * margin, 70.0);
        picture.rectangle((margin, 15.0), (length, 25.0), "#f0d9b5");
        for mark in marks {
            let x = margin + *mark as f64 * unit;
            picture.line([(x, 15.0), (x, 40.0)], 2.0, "black");
            picture.text((x, 52.0), 11.0, Anchor::Middle, "black", &mark.to_string());
        }
        Some(picture)
    }

    fn job(&self) -> Job {
        Job::Optimize
    }

    fn variable_name(&self, mark: usize) -> String {
        format!("mark {}", mark + 1)
    }
}

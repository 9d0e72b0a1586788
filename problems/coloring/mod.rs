//! Graph colouring: the two ends of every edge get different colours.

mod adjacency;
mod cliques;
mod dimacs;
mod edge_list;
mod graph;
mod older;

use std::cmp::Reverse;
use std::f64::consts::TAU;

use clap::{Args, value_parser};
use csp::puzzle::{
    Anchor, Diagram, Input, InputError, Job, Problem, Puzzle, Source, Svg, Task, joined,
    name_values, palette, plural,
};
use csp::{IntVar, Model, all_different, all_different_domain, maximum, value_precedence};

use self::graph::Graph;

#[derive(Args)]
pub struct Coloring {
    /// Find or count the colourings with K colours, instead of the fewest colours
    #[arg(long, value_name = "K", visible_alias = "colours", value_parser = value_parser!(i64).range(1..=100_000))]
    colors: Option<i64>,
}

impl Problem for Coloring {
    const NAME: &str = "coloring";
    const ABOUT: &str = "Colour a graph with the fewest colours, so that neighbours differ";
    const SOURCE: Source =
        Source::File { help: "A DIMACS graph (.col), a list of edges, or an adjacency matrix" };
    const EXAMPLE: &str = "\
c A wheel with five spokes
p edge 6 10
e 1 2
e 2 3
e 3 4
e 4 5
e 5 1
e 6 1
e 6 2
e 6 3
e 6 4
e 6 5";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        let graph = dimacs::read(input)?;
        Ok(Task::solve(Map { cliques: cliques::large(&graph), graph, colours: self.colors }))
    }
}

struct Map {
    graph: Graph,
    /// Sets of vertices that are all neighbours, the largest first. There is at least one.
    cliques: Vec<Vec<usize>>,
    colours: Option<i64>,
}

impl Map {
    /// A vertex always finds a free colour among one more than it has neighbours.
    fn free_colour(&self, model: &mut Model, vertex: usize, enough: i64) -> IntVar {
        model.int(1..=enough.min(self.graph.neighbours[vertex].len() as i64 + 1))
    }

    /// Any colouring can be renamed and lowered until it keeps these rules, so the best is kept. The
    /// `colours` must have those of the largest clique fixed.
    fn use_fewest(&self, model: &mut Model, colours: &[IntVar], enough: i64) {
        let (clique, neighbours) = (&self.cliques[0], &self.graph.neighbours);
        let mut busiest: Vec<usize> = (0..colours.len()).collect();
        busiest.sort_by_key(|&vertex| Reverse(neighbours[vertex].len()));
        let spare = clique.len() as i64 + 1..=enough;
        model.require_named(
            "new colours are opened in order, at the busiest vertices first",
            value_precedence(spare, busiest.iter().map(|&vertex| colours[vertex])),
        );
        let used = model.int(clique.len() as i64..=enough);
        model.name("the number of colours", &used);
        model.require_named("the number of colours is the highest used", maximum(colours, used));
        model.minimize(used);
    }

    /// Every colouring with `count` colours. Renaming the colours of one gives another.
    fn any_colours(&self, model: &mut Model, count: i64) -> Vec<IntVar> {
        let colours = model.ints(self.graph.neighbours.len(), 1..=count);
        if count == 1 {
            // The only renaming changes nothing, but without one the graph's own symmetries would make the classes.
            model.symmetry(&colours, |vertex, colour| (vertex, colour));
        }
        // Swaps make their group fastest, but each has to be proved. A rotation stands for the rest.
        if count > 12 {
            model.symmetry(&colours, move |vertex, colour| (vertex, colour % count + 1));
        }
        for last in 2..=count.min(12) {
            let swapped = move |colour| match last - colour {
                0 | 1 => 2 * last - 1 - colour,
                _ => colour,
            };
            model.symmetry(&colours, move |vertex, colour| (vertex, swapped(colour)));
        }
        colours
    }

    /// The variables, and all but the rules of the edges.
    fn variables(&self, model: &mut Model) -> Vec<IntVar> {
        if let Some(count) = self.colours {
            return self.any_colours(model, count);
        }
        let (clique, enough) = (&self.cliques[0], colours_enough(&self.graph));
        let colour = |vertex| match clique.iter().position(|&member| member == vertex) {
            Some(at) => model.int_from([at as i64 + 1]),
            None => self.free_colour(model, vertex, enough),
        };
        let colours: Vec<IntVar> = (0..self.graph.neighbours.len()).map(colour).collect();
        self.use_fewest(model, &colours, enough);
        colours
    }

    fn neighbours_differ(&self, model: &mut Model, colours: &[IntVar]) {
        for (a, b) in self.graph.edges() {
            model.require(all_different([colours[a], colours[b]]));
        }
        // The edges say this already, but cannot see when a clique needs every colour.
        for clique in self.cliques.iter().filter(|clique| clique.len() > 3) {
            model.require(all_different_domain(clique.iter().map(|&vertex| colours[vertex])));
        }
    }
}

/// As many colours as a greedy colouring could need, taking the busiest vertices first.
fn colours_enough(graph: &Graph) -> i64 {
    let mut degrees: Vec<i64> = graph.neighbours.iter().map(|around| around.len() as i64).collect();
    degrees.sort_unstable_by_key(|&degree| Reverse(degree));
    degrees.iter().zip(1..).map(|(degree, rank)| (degree + 1).min(rank)).max().unwrap_or(1)
}

impl Puzzle for Map {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let colours = self.variables(model);
        self.neighbours_differ(model, &colours);
        colours
    }

    fn earlier_state(&self, model: &mut Model) -> Option<Vec<IntVar>> {
        self.colours.is_none().then(|| older::state(self, model))
    }

    fn state_with_names(&self, model: &mut Model) -> Vec<IntVar> {
        let colours = self.variables(model);
        for (vertex, &colour) in colours.iter().enumerate() {
            name_values(model, self.variable_name(vertex), colour, |at| format!("colour {at}"));
        }
        for (a, b) in self.graph.edges() {
            let name = format!("vertices {} and {} differ", self.graph.name(a), self.graph.name(b));
            model.require_named(name, all_different([colours[a], colours[b]]));
        }
        colours
    }

    fn draw(&self, colours: &[i64]) -> String {
        let mut coloured: Vec<(i64, usize)> =
            colours.iter().copied().zip(self.graph.first_vertex..).collect();
        coloured.sort_unstable();
        let class = |class: &[(i64, usize)]| {
            format!(
                "colour {}: {}",
                class[0].0,
                joined(class.iter().map(|(_, vertex)| vertex), " ")
            )
        };
        joined(coloured.chunk_by(|a, b| a.0 == b.0).map(class), "\n")
    }

    fn picture(&self, colours: &[i64]) -> Option<Svg> {
        let dot = 13.0;
        let radius = (colours.len() as f64 * dot / 2.5).max(100.0);
        let middle = radius + 2.0 * dot;
        let place = |vertex: usize| {
            let (sine, cosine) = (TAU * vertex as f64 / colours.len() as f64).sin_cos();
            (middle + radius * sine, middle - radius * cosine)
        };
        let mut picture = Svg::new(2.0 * middle, 2.0 * middle);
        self.graph.edges().for_each(|(a, b)| picture.line([place(a), place(b)], 1.0, "gray"));
        for (vertex, &colour) in colours.iter().enumerate() {
            picture.circle(place(vertex), dot, &palette(colour as usize));
            picture.text(
                place(vertex),
                11.0,
                Anchor::Middle,
                "black",
                &self.graph.name(vertex).to_string(),
            );
        }
        Some(picture)
    }

    fn diagram(&self) -> Option<Diagram> {
        let vertices = 0..self.graph.neighbours.len();
        let labels = vertices.map(|vertex| self.graph.name(vertex).to_string()).collect();
        Some(Diagram::Graph { labels, edges: self.graph.edges().collect() })
    }

    fn job(&self) -> Job {
        if self.colours.is_some() { Job::First } else { Job::Optimize }
    }

    fn variable_name(&self, vertex: usize) -> String {
        format!("vertex {}", self.graph.name(vertex))
    }

    fn clash(&self) -> Option<String> {
        let (colours, clique) = (self.colours?, &self.cliques[0]);
        let vertices =
            clique.get(..=colours as usize)?.iter().map(|&vertex| self.graph.name(vertex));
        let (vertices, colours) = (joined(vertices, ", "), plural(colours, "colour"));
        Some(format!("vertices {vertices} are all neighbours, too many for {colours}"))
    }
}

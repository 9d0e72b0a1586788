"""Tours, routes and the shapes of graphs. Nodes count from 0."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from . import _native
from ._arguments import Matrix, fields, found, integer, listed, natural, rows
from ._errors import InvalidRule
from ._expressions import BoolVar, Condition, IntVar, Number, conditions, number, numbers, rule

if TYPE_CHECKING:
    from ._answers import Solution

#: A number for each pair of places: from a function, or by row and column.
Arcs: TypeAlias = "Callable[[int, int], SupportsIndex] | Matrix"
Flags: TypeAlias = "Iterable[BoolVar | bool]"


def circuit(successors: Iterable[Number]) -> Condition:
    """Going from each node `i` to `successors[i]` visits all the nodes in one cycle."""
    return rule("circuit", numbers(successors, "circuit"))


def subcircuit(successors: Iterable[Number]) -> Condition:
    """The nodes that are not their own successors form one cycle, or there are none."""
    return rule("subcircuit", numbers(successors, "subcircuit"))


def circuit_with_costs(successors: Iterable[Number], costs: Matrix, total: Number) -> Condition:
    """The successors form a `circuit`, and `total` is the sum of `costs[i][successors[i]]`."""
    where = "circuit_with_costs"
    return rule(where, numbers(successors, where), rows(costs, where), number(total, where))


class Graph:
    """Vertices that count from 0, and edges that are pairs of them.

    A rule on a graph takes a Boolean for each vertex or each edge, which says whether it is chosen.
    """

    def __init__(
        self,
        vertex_count: SupportsIndex,
        edges: Iterable[Iterable[SupportsIndex]],
        *,
        directed: bool = False,
    ) -> None:
        self.vertex_count = natural(vertex_count, "Graph")
        pairs = [fields(edge, "Graph", "a pair of vertices", 2) for edge in listed(edges, "Graph")]
        self.edges = tuple((self._vertex(a, "Graph"), self._vertex(b, "Graph")) for a, b in pairs)
        self.is_directed = bool(directed)

    def __repr__(self) -> str:
        return f"<Graph of {self.vertex_count} vertices and {len(self.edges)} edges>"

    def _vertex(self, vertex: object, where: str) -> int:
        return natural(vertex, where, 0, self.vertex_count - 1)


def _on(graph: Graph, name: str, *arguments: object) -> Condition:
    if not isinstance(graph, Graph):
        raise TypeError(f"{name}: expected a Graph, {found(graph)}")
    plain = (graph.vertex_count, graph.edges, graph.is_directed)
    return Condition(_native.call(name, (plain, *arguments)), (name, (graph, *arguments)))


def connected(graph: Graph, vertices: Flags) -> Condition:
    """The chosen vertices are in one piece, or there are none. If directed, one reaches all."""
    return _on(graph, "connected", conditions(vertices, "connected"))


def connected_edges(graph: Graph, edges: Flags) -> Condition:
    """The chosen edges are in one piece, or there are none."""
    return _on(graph, "connected_edges", conditions(edges, "connected_edges"))


def reachable(graph: Graph, root: Number, vertices: Flags, edges: Flags) -> Condition:
    """The chosen vertices are `root` and all that it reaches by chosen edges."""
    where = "reachable"
    flags = conditions(vertices, where), conditions(edges, where)
    return _on(graph, where, number(root, where), *flags)


def tree(graph: Graph, vertices: Flags, edges: Flags) -> Condition:
    """The chosen vertices and edges form a tree. If directed, its edges lead away from one."""
    return _on(graph, "tree", conditions(vertices, "tree"), conditions(edges, "tree"))


def path(graph: Graph, source: Number, target: Number, vertices: Flags, edges: Flags) -> Condition:
    """The chosen vertices and edges lead from `source` to `target`, passing no vertex twice."""
    flags = conditions(vertices, "path"), conditions(edges, "path")
    return _on(graph, "path", *numbers((source, target), "path"), *flags)


def single_loop(graph: Graph, edges: Flags) -> Condition:
    """The chosen edges form one loop, which passes no vertex twice and need not pass all."""
    return _on(graph, "single_loop", conditions(edges, "single_loop"))


def regions(
    graph: Graph, chosen: Flags, seeds: Iterable[tuple[SupportsIndex, Number]]
) -> Condition:
    """The chosen vertices fall into one piece for each `(vertex, size)`, and no two touch."""
    where = "regions"
    pairs = [fields(seed, where, "(vertex, size)", 2) for seed in listed(seeds, where)]
    vertices, sizes = [natural(pair[0], where) for pair in pairs], [pair[1] for pair in pairs]
    return _on(graph, where, conditions(chosen, where), vertices, numbers(sizes, where))


class Routes:
    """The routes of vehicles that leave place 0 and return to it, made by `Model.routes`.

    Every other place is a stop on exactly one of them, or on at most one if stops are optional.
    """

    def __init__(self, native: _native.Routes, places: int) -> None:
        self._routes = native
        self._places = places
        #: How many routes there are. Each has at least one stop.
        self.vehicles = IntVar(native.vehicles())

    def __repr__(self) -> str:
        return f"<Routes through {self._places} places>"

    def next(self, stop: SupportsIndex) -> IntVar:
        """The place after a stop, which is 0 if the stop is the last of its route."""
        return IntVar(self._routes.links(natural(stop, "next", 1, self._places - 1))[0])

    def previous(self, stop: SupportsIndex) -> IntVar:
        """The place before a stop, which is 0 if the stop is the first of its route."""
        return IntVar(self._routes.links(natural(stop, "previous", 1, self._places - 1))[1])

    def is_visited(self, stop: SupportsIndex) -> BoolVar:
        """Whether a stop is on a route. One that is not is its own next and previous place."""
        return BoolVar(self._routes.is_visited(natural(stop, "is_visited", 1, self._places - 1)))

    def stops(self, solution: Solution) -> list[list[int]]:
        """The stops of each route in a solution."""
        return self._routes.stops(solution._solution)

    def _matrix(self, arcs: Arcs, where: str) -> list[list[int]]:
        places = range(self._places)
        if callable(arcs):
            return [[0 if a == b else integer(arcs(a, b), where) for b in places] for a in places]
        matrix = rows(arcs, where)
        if {len(matrix), *map(len, matrix)} != {self._places}:
            raise InvalidRule(f"{where}: expected {self._places} rows of {self._places} numbers")
        return matrix

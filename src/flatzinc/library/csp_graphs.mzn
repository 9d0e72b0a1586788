% Paths, trees and connected graphs in a form that can be reified, which the standard library lacks.
% A graph is its edges' ends, and a Boolean for each node and each edge that says whether it is chosen.

% Whether the chosen edges join chosen nodes, and lead from `root` to all of those. Each round of the
% search for them takes a Boolean for every edge.
predicate csp_reaches(
  array[int] of int: from, array[int] of int: to, var int: root,
  array[int] of var bool: ns, array[int] of var bool: es
) =
  let {
    array[int] of var bool: reached = csp_reached(array1d(from), array1d(to), root, ns, array1d(es));
  } in
    root in index_set(ns) /\
    forall(n in index_set(ns))(ns[n] = reached[n]) /\
    forall(e in index_set(es))(es[e] -> reached[from[e]] /\ reached[to[e]]);

function array[int] of var bool: csp_reached(
  array[int] of int: from, array[int] of int: to, var int: root,
  array[int] of var bool: ns, array[int] of var bool: es
) :: promise_total =
  let {
    set of int: nodes = index_set(ns);
    array[nodes] of set of int: into = array1d(nodes, [{e | e in index_set(es) where to[e] = n} | n in nodes]);
    array[1..card(nodes), nodes] of var bool: within;
    constraint forall(round in 1..card(nodes), n in nodes)(
      within[round, n] = if round = 1 then root = n else
        within[round - 1, n] \/ exists(e in into[n])(es[e] /\ within[round - 1, from[e]])
      endif
    );
  } in array1d(nodes, [within[card(nodes), n] | n in nodes]);

% The same, where an edge leads both ways.
predicate csp_connects(
  array[int] of int: from, array[int] of int: to, var int: root,
  array[int] of var bool: ns, array[int] of var bool: es
) =
  csp_reaches(array1d(from) ++ array1d(to), array1d(to) ++ array1d(from), root, ns, array1d(es) ++ array1d(es));

% Whether a connected graph is a tree.
predicate csp_is_sparse(array[int] of var bool: ns, array[int] of var bool: es) = sum(es) = sum(ns) - 1;

% Whether a tree is a path between two of its nodes.
predicate csp_has_ends(
  array[int] of int: from, array[int] of int: to, var int: source, var int: sink,
  array[int] of var bool: ns, array[int] of var bool: es
) =
  ns[sink] /\
  forall(n in index_set(ns))(
    sum(e in index_set(es) where n in {from[e], to[e]})(es[e]) + (source = n) + (sink = n) <= 2
  );

% Connected graphs, trees and paths. A graph is its edges' ends, and a Boolean for each node and each
% edge that says whether it is chosen. Nodes count from `first`. The `ends` are a root, if one is
% given, or a path's source and target.

include "csp_natives.mzn";

predicate csp_connected(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es
);
predicate csp_connected_imp(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es, var bool: b
);
predicate csp_connected_reif(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es, var bool: b
);
predicate csp_tree(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es
);
predicate csp_tree_imp(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es, var bool: b
);
predicate csp_tree_reif(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es, var bool: b
);
predicate csp_path(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es
);
predicate csp_path_imp(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es, var bool: b
);
predicate csp_path_reif(
  bool: is_directed, int: first, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es, var bool: b
);

% Whether the chosen part of a graph is connected (1), a tree (2) or a path (3). Where that is only a
% condition, the compiler turns to the forms above.
predicate csp_has_shape(
  int: shape, bool: is_directed, array[int] of int: from, array[int] of int: to,
  array[int] of var int: ends, array[int] of var bool: ns, array[int] of var bool: es
) =
  let {
    int: first = csp_first(index_set(ns));
    array[int] of var int: at = csp_positions(ends, index_set(ns));
  } in
    if shape = 1 then
      csp_connected(is_directed, first, array1d(from), array1d(to), at, array1d(ns), array1d(es))
    elseif shape = 2 then
      csp_tree(is_directed, first, array1d(from), array1d(to), at, array1d(ns), array1d(es))
    else
      csp_path(is_directed, first, array1d(from), array1d(to), at, array1d(ns), array1d(es))
    endif;

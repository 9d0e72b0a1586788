include "csp_graphs.mzn";

predicate fzn_connected_reif(
  array[int] of int: from, array[int] of int: to,
  array[int] of var bool: ns, array[int] of var bool: es, var bool: b
) =
  b <-> exists(ns) /\ csp_has_shape(1, false, from, to, [], ns, es);

include "csp_graphs.mzn";

predicate fzn_dconnected(
  array[int] of int: from, array[int] of int: to,
  array[int] of var bool: ns, array[int] of var bool: es
) =
  exists(ns) /\ csp_has_shape(1, true, from, to, [], ns, es);

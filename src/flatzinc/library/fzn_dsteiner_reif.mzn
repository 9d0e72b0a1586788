include "csp_graphs.mzn";

predicate fzn_dsteiner_reif(
  int: N, int: E, array[int] of int: from, array[int] of int: to, array[int] of int: w,
  var int: root, array[int] of var bool: ns, array[int] of var bool: es, var int: weight_bound, var bool: b
) =
  b <-> weight_bound = sum(e in 1..E)(w[e] * es[e]) /\ csp_has_shape(2, true, from, to, [root], ns, es);

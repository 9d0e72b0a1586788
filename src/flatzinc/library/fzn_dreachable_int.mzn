include "csp_graphs.mzn";

predicate fzn_dreachable(
  int: N, int: E, array[int] of int: from, array[int] of int: to,
  var int: root,
  array[int] of var bool: ns, array[int] of var bool: es
) =
  csp_has_shape(1, true, from, to, [root], ns, es);

include "csp_graphs.mzn";

predicate fzn_dpath(
  array[int] of int: from, array[int] of int: to,
  var int: source, var int: sink,
  array[int] of var bool: ns, array[int] of var bool: es
) =
  csp_has_shape(3, true, from, to, [source, sink], ns, es);

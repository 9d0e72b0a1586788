include "csp_graphs.mzn";

predicate fzn_path_reif(
  array[int] of int: from,
  array[int] of int: to,
  var int: source,
  var int: sink,
  array[int] of var bool: ns,
  array[int] of var bool: es,
  var bool: b
) =
  b <-> csp_connects(from, to, source, ns, es) /\ csp_is_sparse(ns, es) /\
    csp_has_ends(from, to, source, sink, ns, es);

include "csp_graphs.mzn";

predicate fzn_connected_reif(
  array[int] of int: from,
  array[int] of int: to,
  array[int] of var bool: ns,
  array[int] of var bool: es,
  var bool: b
) =
  let {
    int: first = min(index_set(ns));
    var int: last_chosen = first + max(n in index_set(ns))((n - first) * ns[n]);
  } in b <-> csp_connects(from, to, last_chosen, ns, es);

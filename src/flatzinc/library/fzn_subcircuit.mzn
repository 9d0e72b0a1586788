include "csp_natives.mzn";

predicate fzn_subcircuit(array[int] of var int: xs) =
  csp_subcircuit(array1d(xs), csp_first(index_set(xs)));

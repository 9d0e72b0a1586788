include "csp_natives.mzn";

predicate fzn_subcircuit(array[int] of var int: xs) =
  csp_subcircuit(array1d(xs), csp_first(index_set(xs)));

predicate fzn_subcircuit_imp(array[int] of var int: xs, var bool: b) =
  csp_subcircuit_imp(csp_positions(xs, index_set(xs)), csp_first(index_set(xs)), b);

include "csp_natives.mzn";

predicate fzn_circuit(array[int] of var int: xs) =
  csp_circuit(array1d(xs), csp_first(index_set(xs)));

predicate fzn_circuit_imp(array[int] of var int: xs, var bool: b) =
  csp_circuit_imp(csp_positions(xs, index_set(xs)), csp_first(index_set(xs)), b);

include "csp_natives.mzn";

predicate fzn_circuit(array[int] of var int: xs) =
  csp_circuit(array1d(xs), csp_first(index_set(xs)));

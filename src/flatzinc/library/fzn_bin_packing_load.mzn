include "csp_natives.mzn";

predicate fzn_bin_packing_load(
  array[int] of var int: load,
  array[int] of var int: bin,
  array[int] of int: weight
) =
  csp_bin_packing(array1d(load), csp_first(index_set(load)), array1d(bin), array1d(weight));

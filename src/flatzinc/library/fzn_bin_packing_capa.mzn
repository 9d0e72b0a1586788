include "csp_natives.mzn";

predicate fzn_bin_packing_capa(
  array[int] of int: capacity,
  array[int] of var int: bin,
  array[int] of int: weight
) =
  csp_bin_packing(
    [let { var 0..most: load } in load | most in capacity],
    csp_first(index_set(capacity)), array1d(bin), array1d(weight)
  );

include "csp_natives.mzn";

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  csp_inverse(array1d(f), csp_first(index_set(f)), array1d(invf), csp_first(index_set(invf)));

include "csp_natives.mzn";

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  csp_inverse(array1d(f), csp_first(index_set(f)), array1d(invf), csp_first(index_set(invf)));

predicate fzn_inverse_imp(array[int] of var int: f, array[int] of var int: invf, var bool: b) =
  csp_inverse_imp(
    csp_positions(f, index_set(invf)), csp_first(index_set(f)),
    csp_positions(invf, index_set(f)), csp_first(index_set(invf)), b
  );

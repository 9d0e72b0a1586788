include "csp_natives.mzn";

predicate fzn_regular_set(
  array[int] of var int: xs,
  int: Q,
  set of int: S,
  array[int, int] of int: d,
  int: q0,
  set of int: F
) =
  csp_regular(array1d(xs), S, array1d(d), q0, F);

% The standard library keeps this older name, and needs a body for it.
predicate fzn_regular(
  array[int] of var int: xs,
  int: Q,
  set of int: S,
  array[int, int] of int: d,
  int: q0,
  set of int: F
) =
  fzn_regular_set(xs, Q, S, d, q0, F);

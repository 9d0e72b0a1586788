include "csp_reified.mzn";

predicate fzn_regular_set_reif(
  array[int] of var int: xs,
  int: Q,
  set of int: S,
  array[int, int] of int: d,
  int: q0,
  set of int: F,
  var bool: b
) =
  csp_is_accepted(xs, Q, S, d, q0, F, b);

% The standard library keeps this older name, and needs a body for it.
predicate fzn_regular_reif(
  array[int] of var int: xs,
  int: Q,
  set of int: S,
  array[int, int] of int: d,
  int: q0,
  set of int: F,
  var bool: b
) =
  fzn_regular_set_reif(xs, Q, S, d, q0, F, b);

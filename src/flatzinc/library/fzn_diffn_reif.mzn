include "csp_reified.mzn";
include "fzn_diffn.mzn";

predicate fzn_diffn_reif(
  array[int] of var int: x,
  array[int] of var int: y,
  array[int] of var int: dx,
  array[int] of var int: dy,
  var bool: b
) =
  (b <-> csp_are_apart(x, y, dx, dy, true)) /\
  if csp_are_sizes(dx, dy) then fzn_diffn_imp(x, y, dx, dy, b) endif;

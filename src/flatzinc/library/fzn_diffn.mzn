include "csp_natives.mzn";

predicate fzn_diffn(
  array[int] of var int: x,
  array[int] of var int: y,
  array[int] of var int: dx,
  array[int] of var int: dy
) =
  if csp_are_sizes(dx, dy) then csp_no_overlap_strict(array1d(x), array1d(y), array1d(dx), array1d(dy))
  else csp_are_apart(x, y, dx, dy, true) endif;

predicate fzn_diffn_imp(
  array[int] of var int: x,
  array[int] of var int: y,
  array[int] of var int: dx,
  array[int] of var int: dy,
  var bool: b
) =
  if csp_are_sizes(dx, dy) then csp_no_overlap_strict_imp(array1d(x), array1d(y), array1d(dx), array1d(dy), b)
  else b <-> csp_are_apart(x, y, dx, dy, true) endif;

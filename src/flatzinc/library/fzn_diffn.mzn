include "csp_natives.mzn";

predicate fzn_diffn(
  array[int] of var int: x,
  array[int] of var int: y,
  array[int] of var int: dx,
  array[int] of var int: dy
) =
  csp_no_overlap(array1d(x), array1d(y), array1d(dx), array1d(dy));

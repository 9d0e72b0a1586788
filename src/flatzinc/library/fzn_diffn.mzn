include "csp_natives.mzn";

predicate fzn_diffn(
  array[int] of var int: x,
  array[int] of var int: y,
  array[int] of var int: dx,
  array[int] of var int: dy
) =
  if forall(size in dx ++ dy)(has_bounds(size) /\ lb(size) >= 0) then
    csp_no_overlap_strict(array1d(x), array1d(y), array1d(dx), array1d(dy))
  else
    forall(i, j in index_set(x) where i < j)(csp_are_apart(x, y, dx, dy, i, j))
  endif;

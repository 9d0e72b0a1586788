include "csp_reified.mzn";
include "fzn_cumulative.mzn";

predicate fzn_cumulative_reif(
  array[int] of var int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity,
  var bool: bb
) =
  (bb <-> csp_fits(array1d(start), array1d(duration), [true | s in start], array1d(resource), capacity)) /\
  fzn_cumulative_imp(start, duration, resource, capacity, bb);

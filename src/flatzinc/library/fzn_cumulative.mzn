include "csp_natives.mzn";

predicate fzn_cumulative(
  array[int] of var int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity
) =
  csp_cumulative(array1d(start), array1d(duration), array1d(resource), capacity);

predicate fzn_cumulative_imp(
  array[int] of var int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity,
  var bool: bb
) =
  csp_cumulative_imp(array1d(start), array1d(duration), array1d(resource), capacity, bb);

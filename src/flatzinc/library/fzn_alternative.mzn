include "csp_natives.mzn";

predicate fzn_alternative(
  var opt int: start,
  var int: duration,
  array[int] of var opt int: starts,
  array[int] of var int: durations
) =
  (occurs(start) \/ duration = 0) /\
  csp_alternative(
    deopt(start), duration, occurs(start),
    [deopt(s) | s in starts], array1d(durations), [occurs(s) | s in starts]
  );

include "csp_natives.mzn";

predicate fzn_alternative(
  var opt int: span_start,
  var int: span_duration,
  array[int] of var opt int: start,
  array[int] of var int: duration
) =
  (occurs(span_start) \/ span_duration = 0) /\
  csp_alternative(
    deopt(span_start), span_duration, occurs(span_start),
    [deopt(s) | s in start], array1d(duration), [occurs(s) | s in start]
  );

include "csp_natives.mzn";

% The load is highest at some task's start. Over a long horizon, the standard library's version
% charges a task that has no duration.
predicate fzn_cumulative_reif(
  array[int] of var int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity,
  var bool: bb
) =
  (bb <-> forall(j in index_set(start))(
    capacity >= sum(i in index_set(start))(
      resource[i] * bool2int(start[i] <= start[j] /\ start[j] < start[i] + duration[i])
    )
  )) /\
  csp_cumulative(
    array1d(start), array1d(duration), [demand * bool2int(bb) | demand in resource], max(capacity, 0)
  );

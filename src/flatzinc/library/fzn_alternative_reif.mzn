% The standard library's reified form disagrees with its plain one where the task is absent.
predicate fzn_alternative_reif(
  var opt int: start,
  var int: duration,
  array[int] of var opt int: starts,
  array[int] of var int: durations,
  var bool: b
) =
  b <-> (
    sum(s in starts)(occurs(s)) = occurs(start) /\
    (occurs(start) \/ duration = 0) /\
    forall(i in index_set(starts))(occurs(starts[i]) -> deopt(starts[i]) = deopt(start)) /\
    forall(i in index_set(starts))(occurs(starts[i]) -> durations[i] = duration)
  );

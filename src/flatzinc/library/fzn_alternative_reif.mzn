% The standard library's reified form disagrees with its plain one where the task is absent.
predicate fzn_alternative_reif(
  var opt int: span_start,
  var int: span_duration,
  array[int] of var opt int: start,
  array[int] of var int: duration,
  var bool: b
) =
  b <-> (
    sum(s in start)(occurs(s)) = occurs(span_start) /\
    (occurs(span_start) \/ span_duration = 0) /\
    forall(i in index_set(start))(occurs(start[i]) -> deopt(start[i]) = deopt(span_start)) /\
    forall(i in index_set(start))(occurs(start[i]) -> duration[i] = span_duration)
  );

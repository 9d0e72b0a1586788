% The global constraints that csp propagates itself. FlatZinc arrays lose their index sets, so
% wherever values name positions, `first` is the value that names the first one.

predicate csp_all_different(array[int] of var int: xs);
predicate csp_all_different_except(array[int] of var int: xs, set of int: except);
predicate csp_alternative(
  var int: start, var int: duration, var bool: is_present,
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var bool: present
);
predicate csp_bin_packing(
  array[int] of var int: loads, int: first, array[int] of var int: bins, array[int] of int: weights
);
predicate csp_circuit(array[int] of var int: successors, int: first);
predicate csp_count(array[int] of var int: xs, var int: value, var int: total);
predicate csp_cumulative(
  array[int] of var int: starts, array[int] of var int: durations,
  array[int] of var int: demands, var int: capacity
);
predicate csp_cumulative_optional(
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var bool: present,
  array[int] of var int: demands, var int: capacity
);
predicate csp_disjunctive(array[int] of var int: starts, array[int] of var int: durations);
predicate csp_disjunctive_strict(array[int] of var int: starts, array[int] of var int: durations);
predicate csp_disjunctive_optional(
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var bool: present
);
predicate csp_disjunctive_strict_optional(
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var bool: present
);
predicate csp_global_cardinality(
  array[int] of var int: xs, array[int] of int: cover, array[int] of var int: totals
);
predicate csp_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate csp_lex_less(array[int] of var int: xs, array[int] of var int: ys);
predicate csp_lex_less_equal(array[int] of var int: xs, array[int] of var int: ys);
predicate csp_no_overlap(
  array[int] of var int: xs, array[int] of var int: ys,
  array[int] of var int: widths, array[int] of var int: heights
);
predicate csp_no_overlap_strict(
  array[int] of var int: xs, array[int] of var int: ys,
  array[int] of var int: widths, array[int] of var int: heights
);
predicate csp_nvalue(array[int] of var int: xs, var int: total);
predicate csp_regular(
  array[int] of var int: xs, set of int: symbols, array[int] of int: transitions,
  int: start, set of int: accepting
);
predicate csp_subcircuit(array[int] of var int: successors, int: first);
predicate csp_table(array[int] of var int: xs, array[int] of int: rows);
predicate csp_value_precedence(array[int] of int: values, array[int] of var int: xs);

% Each of these holds if `b` is true, and prunes as much as the plain one from then on.
predicate csp_all_different_imp(array[int] of var int: xs, var bool: b);
predicate csp_all_different_except_imp(array[int] of var int: xs, set of int: except, var bool: b);
predicate csp_circuit_imp(array[int] of var int: successors, int: first, var bool: b);
predicate csp_cumulative_imp(
  array[int] of var int: starts, array[int] of var int: durations,
  array[int] of var int: demands, var int: capacity, var bool: b
);
predicate csp_cumulative_optional_imp(
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var bool: present,
  array[int] of var int: demands, var int: capacity, var bool: b
);
predicate csp_disjunctive_imp(
  array[int] of var int: starts, array[int] of var int: durations, var bool: b
);
predicate csp_disjunctive_strict_imp(
  array[int] of var int: starts, array[int] of var int: durations, var bool: b
);
predicate csp_disjunctive_optional_imp(
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var bool: present,
  var bool: b
);
predicate csp_disjunctive_strict_optional_imp(
  array[int] of var int: starts, array[int] of var int: durations, array[int] of var bool: present,
  var bool: b
);
predicate csp_inverse_imp(
  array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first, var bool: b
);
predicate csp_no_overlap_imp(
  array[int] of var int: xs, array[int] of var int: ys,
  array[int] of var int: widths, array[int] of var int: heights, var bool: b
);
predicate csp_no_overlap_strict_imp(
  array[int] of var int: xs, array[int] of var int: ys,
  array[int] of var int: widths, array[int] of var int: heights, var bool: b
);
predicate csp_subcircuit_imp(array[int] of var int: successors, int: first, var bool: b);
predicate csp_table_imp(array[int] of var int: xs, array[int] of int: rows, var bool: b);

function int: csp_first(set of int: indices) = if card(indices) = 0 then 1 else min(indices) endif;

% The same positions, with bounds. One that is not among `indices` stays outside them.
function array[int] of var int: csp_positions(array[int] of var int: xs, set of int: indices)
  :: promise_total =
  let { int: first = csp_first(indices) } in
    [if has_bounds(x) then x else max(first - 1, min(first + card(indices), x)) endif | x in xs];

% MiniZinc lets a box have a negative size, which the propagators do not.
test csp_are_sizes(array[int] of var int: dx, array[int] of var int: dy) =
  forall(size in array1d(dx) ++ array1d(dy))(has_bounds(size) /\ lb(size) >= 0);

predicate csp_are_apart(
  array[int] of var int: x, array[int] of var int: y,
  array[int] of var int: dx, array[int] of var int: dy, bool: is_strict
) =
  forall(i, j in index_set(x) where i < j)(
    (not is_strict /\ exists(k in [i, j])(dx[k] = 0 \/ dy[k] = 0)) \/
    x[i] + dx[i] <= x[j] \/ y[i] + dy[i] <= y[j] \/ x[j] + dx[j] <= x[i] \/ y[j] + dy[j] <= y[i]
  );

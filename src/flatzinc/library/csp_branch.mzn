% The position of the first condition that holds, of which the last always does. A conditional float
% becomes a lookup at this position, so that csp can see that integers determine it.
function var int: csp_branch(array[int] of var bool: conditions) :: promise_total =
  let {
    int: n = length(conditions);
    var 1..n: branch = 1 + sum(i in 1..n - 1)(bool2int(not exists(j in 1..i)(conditions[j])));
  } in branch;

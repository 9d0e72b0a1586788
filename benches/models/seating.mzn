% Seats n guests in a row so that the most pairs of friends are neighbours: reified logic and sums.
include "alldifferent.mzn";
int: n;
test are_friends(int: a, int: b) = (a * a * 7 + b * b * 3 + a * b) mod 11 < 3;
array[1..n] of var 1..n: seat;
constraint alldifferent(seat);
solve :: int_search(seat, first_fail, indomain_min) maximize
  sum(a, b in 1..n where a < b /\ are_friends(a, b))(seat[a] = seat[b] + 1 \/ seat[b] = seat[a] + 1);

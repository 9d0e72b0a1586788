% Places n workshops on n sites so that traffic times distance is least: lookups in a matrix.
include "alldifferent.mzn";
int: n;
array[1..n, 1..n] of int: distance =
  array2d(1..n, 1..n, [abs(a mod 3 - b mod 3) + abs(a div 3 - b div 3) | a, b in 1..n]);
array[1..n] of var 1..n: site;
constraint alldifferent(site);
solve :: int_search(site, input_order, indomain_min) minimize
  sum(a, b in 1..n where a < b)((a * a + 5 * b) mod 7 * distance[site[a], site[b]]);

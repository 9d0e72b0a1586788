% A sequence whose entry at each position says how often that position occurs in it.
int: n;
array[0..n - 1] of var 0..n - 1: entry;
constraint forall(i in 0..n - 1)(entry[i] = sum(j in 0..n - 1)(bool2int(entry[j] = i)));
solve :: int_search(entry, input_order, indomain_min) satisfy;

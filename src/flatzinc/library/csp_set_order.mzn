include "lex_less.mzn";
include "lex_lesseq.mzn";

% Sets are ordered as the sorted lists of their members. Of two of the same size, the lesser is the
% one that has the first member which they do not share, and that propagates far better than the
% general case.

function int: csp_known(var int: size) = if is_fixed(size) then fix(size) else -1 endif;

function array[int] of var bool: csp_members(var set of $$E: x, var set of $$E: other) =
  [i in x | i in ub(x) union ub(other)];

function var bool: '<='(var set of $$E: x, var set of $$E: y) =
  if csp_known(card(x)) >= 0 /\ csp_known(card(x)) = csp_known(card(y))
  then lex_lesseq(csp_members(y, x), csp_members(x, y))
  else set_le(x, y) endif;

function var bool: '<'(var set of $$E: x, var set of $$E: y) =
  if csp_known(card(x)) >= 0 /\ csp_known(card(x)) = csp_known(card(y))
  then lex_less(csp_members(y, x), csp_members(x, y))
  else set_lt(x, y) endif;

function var bool: '>='(var set of $$E: x, var set of $$E: y) = y <= x;
function var bool: '>'(var set of $$E: x, var set of $$E: y) = y < x;

predicate solvarium_lex_less(array[int] of var int: x, array[int] of var int: y);
predicate solvarium_lex_lesseq(array[int] of var int: x, array[int] of var int: y);

% Compares as much as both vectors have.
predicate solvarium_lex(array[int] of var int: x, array[int] of var int: y, bool: may_tie) =
    let { int: n = min(length(x), length(y)) } in
    if n = 0 then may_tie
    elseif may_tie then solvarium_lex_lesseq(x[1..n], y[1..n])
    else solvarium_lex_less(x[1..n], y[1..n]) endif;

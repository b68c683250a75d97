predicate solvarium_circuit(array[int] of var int: x, int: start);

% Solvarium's circuit lets a node leave itself out, and MiniZinc's does not.
predicate fzn_circuit(array[int] of var int: x) =
    if length(x) = 0 then true
    else forall(i in index_set(x))(x[i] != i) /\ solvarium_circuit(x, min(index_set(x))) endif;

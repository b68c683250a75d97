predicate solvarium_regular(array[int] of var int: x, int: letters, array[int] of int: d,
                            int: q0, set of int: F);

predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d,
                      int: q0, set of int: F) =
    solvarium_regular(x, S, array1d(d), q0, F);

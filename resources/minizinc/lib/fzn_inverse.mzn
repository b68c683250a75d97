predicate solvarium_inverse(array[int] of var int: f, array[int] of var int: g,
                            int: f_start, int: g_start);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
    if length(f) != length(invf) \/ length(f) = 0 then length(f) = length(invf)
    else solvarium_inverse(f, invf, min(index_set(f)), min(index_set(invf))) endif;

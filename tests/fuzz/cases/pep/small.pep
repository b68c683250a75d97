s = {
 H = {a, b}; structure = [a [b ]b ]a;
 a = { var = {x, y}; var0 = (1, -2.5e1); pr = {min(x, ~y) ^ 2 + sind(x) % 3 -> 1|x + 0.5|y}; };
 b = { E = {e}; E0 = (2); pr = {(x <= y) * atan2((x) (y)) / 2 [e ->] 1|e}; }; # done
}

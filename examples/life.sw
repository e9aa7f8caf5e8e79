-- Conway's Game of Life. The living cells are one superposition, so a step needs no loop.

learn-grid[5, 5]
around |*> #=> (N + NE + E + SE + S + SW + W + NW) |_self>

-- Each living cell gives 2 to its neighbours and 1 to itself. A cell that gets 5, 6 or 7 has
-- three living neighbours, or is alive with two, and so lives on.
step (*) #=> clean drop-above[7] drop-below[5] (2 around + 1) |__self>

show (*) #=>
    value rel-kets[value] => |0>
    value (|__self>) => |#>
    display-grid[5, 5]

cells |glider> => |grid: 0: 1> + |grid: 1: 2> + |grid: 2: 0> + |grid: 2: 1> + |grid: 2: 2>

-- Every four steps, a glider has moved one cell down and to the right.
show cells |glider>
show step^2 cells |glider>
show step^4 cells |glider>

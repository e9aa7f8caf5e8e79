-- Recursion by cases. A ket's own rule wins over the rule for |*>, which ends the recursion.

-- With !=> each result is learnt, so no Fibonacci number is worked out twice.
fibonacci |0> => |0>
fibonacci |1> => |1>
fibonacci |*> !=> fibonacci minus[1] |_self> ++ fibonacci minus[2] |_self>

factorial |0> => |1>
factorial |*> #=> |_self> ** factorial minus[1] |_self>

-- Integers in labels are exact at any size. A coefficient counts how often a prime divides.
table[n, fibonacci, factorial] (|5> + |10> + |30>)
sprint["The prime factors of 10!: "] prime-factors factorial |10>
sprint["The 300th Fibonacci number: "] fibonacci |300>

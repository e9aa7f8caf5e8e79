-- The two senses of "bank", from Mark Davis and Peter Foltz's "Learning Via Compact Data
-- Representation". There are 48 documents of two words each.

text (|1> .. |25>) => |money> + |bank>
text (|26> .. |35>) => |money> + |finance>
text |36> => |money> + |river>
text (|37> .. |46>) => |bank> + |river>
text (|47> .. |48>) => |finance> + |river>

sprint["Bits with words alone: "] description-length[text] rel-kets[text]
sprint["Merges, with the documents that hold each: "] learn-parsimony[text] rel-kets[text]
sprint["Bits with the merges: "] description-length[text] rel-kets[text]

print |The total at each step:>
table[step, coeff] learning-curve |parsimony>

-- The other two pairs are chance meetings. To see what one would cost, type it in and take it back.
try |*> #=>
    parts |__self> => split[" + "] |__self>
    round[2] extract-value sum description-length[text] rel-kets[text]
total-bits |*> #=> scratch[try] |_self>
print |Two merges that would make it longer again:>
table[merge, total-bits] (|finance + river> + |money + river>)

-- Both senses wake at once, and the next word settles it.
senses (*) #=> coeff-sort such-that[is-sense] activate[1] |_self1>
is-sense (|bank + money> + |bank + river>) => |yes>
sprint["bank:             "] senses(|bank>)
sprint["bank, then river: "] sselect[-1, -1] senses(|bank> . |river>)
sprint["bank, then money: "] sselect[-1, -1] senses(|bank> . |money>)

-- No document holds both "bank" and "finance", but activation finds the way through "money".
is-word vocabulary |parsimony> => |yes>
sprint["Words that bank primes: "] such-that[is-word] activate |bank>

is-document rel-kets[text] => |yes>
the |best> => select[1, 1] such-that[is-document] activate (|bank> + |river>)
sprint["The document that bank and river point to: "] text clean the |best>

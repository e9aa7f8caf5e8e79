-- Find a sentence by words that it does not contain. This needs the `words` extra.
-- The 200 sentences were generated from lists of words, and none has a tiger or a sheep.
encode |*> #=> embed |_self>

sfor(the |line> in read-lines["related-words.txt"]):
    learn-sequence[(the |line>)] ssplit[" "] the |line>
end:

table[place, coeff] match-sequence[sequence, 5] ssplit[" "] |the tiger ate a sheep>

-- Artificial grammar learning by Parsimonious Integration, after Mark Davis and Peter Foltz.
-- Each simulated subject starts with no chunks, studies some strings, and then rates others.

-- The automaton of John Vokey and Lee Brooks (1992). A move is a letter and the next state.
moves |1> => |M: 2> + |V: 4>
moves |2> => |V: 5> + |X: 6>
moves |3> => |M: 2> + |T: 3> + |V: 4>
moves |4> => |M: 6> + |X: 7>
moves |5> => |X: 6> + |R: 8>
moves |6> => |R: 3> + |R: 8> + |T: 10>
moves |7> => |V: 6> + |T: 10>
moves |8> => |V: 8> + |M: 9> + |stop>
moves |9> => |stop>
moves |10> => |X: 9> + |R: 10> + |stop>

walk-from |*> #=> follow pick-elt moves |_self>
follow |*> #=> extract-category |_self> _ walk-from extract-value |_self>
follow |stop> #=> |>

-- Strings of 3 to 7 letters that are all different: 16 to study, and 16 more for the test.
is-short |*> #=> is-in-range[3, 7] ket-length |_self>
draw-strings |*> #=>
    the |strings> => |>
    while( how-many the |strings> < |number: 32> ):
        the |strings> => clean (the |strings> + such-that[is-short] walk-from |1>)
    end:
    shuffle the |strings>

-- A foil is a test string with one letter changed, so that the automaton refuses it.
step (*,*) #=> if(extract-category |_self1> == |_self2>, extract-value |_self1>, |>)
is-legal |*> #=>
    the |states> => |1>
    sfor( the |letter> in ssplit |__self> ):
        the |states> => clean op-for(|op: step>, moves the |states>, the |letter>)
    end:
    is-mbr(|stop>, moves the |states>)
foil |*> #=>
    the |foil> => |__self>
    while( is-legal the |foil> ):
        the |place> => pick-elt (|1> .. extract-value ket-length |__self>)
        the |foil> => smerge swrite(the |place>, pick-elt split |MVXRT>) ssplit |__self>
    end:
    the |foil>

-- The mean grammaticality of some strings, as the coefficient of a condition.
rate (*,*) #=> to-value (|_self1> :_ extract-value mean grammaticality |_self2>)

judge |*> #=>
    the |strings> => draw-strings |__self>
    learn-chunks select[1, 16] the |strings>
    the |test> => select[17, 32] the |strings>
    rate(|grammatical>, the |test>) + rate(|ungrammatical>, foil sp2seq the |test>)

-- George Miller (1958) found redundant strings easier to recall than random ones. A subject sees
-- one of his lists, and a string that then takes fewer chunks counts as easier.
letters |redundant> => split[" "] |SSXG NNXSG SXSXG SSXNSG SXXXSG NNSXNSG SXSXNSG SXXXSXG SXXXXSG>
letters |random> => split[" "] |GNSX NSGXN XGSSN SXNNGN XGSXXS GSXXGNS NSXXGSG SGXGGNN XXGNSGG>
memorise |*> #=>
    learn-chunks shuffle letters |__self>
    rate(|__self>, letters |__self>)

-- scratch takes back all that a subject learnt, so that the next one starts fresh.
for( the |subject> in |1> .. |30> ):
    the |scores> => scratch[judge] the |subject>
    the |scores> +=> scratch[memorise] |redundant> + scratch[memorise] |random>
    for( the |score> in the |scores> ):
        scores clean the |score> .=> the |score>
    end:
end:

subjects |*> #=> extract-value show-many scores |_self>
average |*> #=> round[3] extract-value mean scores |_self>
spread |*> #=> round[3] extract-value deviation scores |_self>
print |Ratings of new strings, after 16 strings of the grammar:>
table[strings, subjects, average, spread] (|grammatical> + |ungrammatical>)
print |Ratings of Miller's strings, after one look at each:>
table[strings, subjects, average, spread] (|redundant> + |random>)

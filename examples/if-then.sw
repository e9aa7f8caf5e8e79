-- If-then machines: rules that fire by degrees, so that partial evidence still gives an answer.

pattern |rule: 1> => |yellow leaves> + |wet soil> + |soft stem>
then |rule: 1> => |soggy>

pattern |rule: 2> => |drooping> + |dry soil> + |brown tips>
then |rule: 2> => |parched>

pattern |rule: 3> => |yellow leaves> + |long stems>
then |rule: 3> => |shaded>

-- The patterns of a second layer are the conclusions of the first.
cause |rule: 4> => |soggy>
then |rule: 4> => |let it dry out>

cause |rule: 5> => |parched>
then |rule: 5> => |soak the pot>

cause |rule: 6> => |shaded>
then |rule: 6> => |move it to a window>

signs |fern> => |drooping> + |brown tips>
signs |cactus> => |yellow leaves> + |wet soil> + |soft stem>
signs |basil> => |yellow leaves> + |long stems> + |drooping>

-- Each rule fires as strongly as its pattern resembles the input.
diagnosis |*> #=> then similar-input[pattern] signs |_self>
advice |*> #=> clean select[1, 1] then similar-input[cause] diagnosis |_self>

table[plant, diagnosis, advice] rel-kets[signs]

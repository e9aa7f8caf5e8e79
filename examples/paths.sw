-- Recognise a shaky stroke as part of a known path in the plane.
encode |*> #=> scalar-encode[0.4] |_self>

path |square> => |0: 0> . |1: 0> . |2: 0> . |2: 1> . |2: 2> . |1: 2> . |0: 2> . |0: 1> . |0: 0>
path |zigzag> => |0: 0> . |0.5: 2> . |1: 0> . |1.5: 2> . |2: 0> . |2.5: 2> . |3: 0>
path |circle> => |2: 1> . |1.7: 1.7> . |1: 2> . |0.3: 1.7> . |0: 1> . |0.3: 0.3> . |1: 0> . |1.7: 0.3>

stroke |drawn> => |1.12: -0.09> . |1.87: 0.14> . |2.16: 0.93> . |1.94: 2.11>

table[place, coeff] match-sequence[path, 3] stroke |drawn>
sprint["next point: "] select[1, 1] predict-next[path] stroke |drawn>

-- Path finding. Every rule is an edge, named by its operator.

bus |Harbour> => |Market>
bus |Market> => |Harbour> + |Station>
bus |Station> => |Market> + |College>
train |Station> => |Airport> + |Hilltop>
ferry |Harbour> => |Island>
walk |Hilltop> => |Observatory>

-- A shortest path, as the places on it or as the operators between them.
route |*> #=> smerge[", "] find-path-between(|Harbour>, |_self>)
by |*> #=> smerge[", "] extract-value find-operators-between(|Harbour>, |_self>)
table[to, route, by] (|Island> + |College> + |Observatory> + |Moon>)

-- Operators add and have powers, and a coefficient counts the ways of getting there.
ride |*> #=> (bus + train + ferry) |_self>
sprint["Three rides from the harbour: "] ride^3 |Harbour>

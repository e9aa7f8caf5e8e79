-- Two sentences that share their middle, from Garry Morrison's post on HTM theory.

-- Every word gets a random code, so no two resemble each other.
all |bits> => range(|1>, |65535>)
encode split[", "] |boys, girls, eat, many, cakes, pies, end of sequence> => pick[10] all |bits>

sequence-name |node: 1: *> => |boy sentence>
pattern |node: 1: 1> => random-column[10] encode |boys>
then |node: 1: 1> => random-column[10] encode |eat>
pattern |node: 1: 2> => then |node: 1: 1>
then |node: 1: 2> => random-column[10] encode |many>
pattern |node: 1: 3> => then |node: 1: 2>
then |node: 1: 3> => random-column[10] encode |cakes>
pattern |node: 1: 4> => then |node: 1: 3>
then |node: 1: 4> => random-column[10] encode |end of sequence>

sequence-name |node: 2: *> => |girl sentence>
pattern |node: 2: 1> => random-column[10] encode |girls>
then |node: 2: 1> => random-column[10] encode |eat>
pattern |node: 2: 2> => then |node: 2: 1>
then |node: 2: 2> => random-column[10] encode |many>
pattern |node: 2: 3> => then |node: 2: 2>
then |node: 2: 3> => random-column[10] encode |pies>
pattern |node: 2: 4> => then |node: 2: 3>
then |node: 2: 4> => random-column[10] encode |end of sequence>

-- The first word settles the last; the middle alone does not.
float-sequence sprint["after "] |girls . eat>
float-sequence sprint["after "] |eat . many>

-- A Markov chain. Rules are linear, so an operator is a matrix and a superposition a distribution.

tomorrow |sun> => 0.7|sun> + 0.2|cloud> + 0.1|rain>
tomorrow |cloud> => 0.3|sun> + 0.4|cloud> + 0.3|rain>
tomorrow |rain> => 0.2|sun> + 0.3|cloud> + 0.5|rain>

matrix[tomorrow]

sprint["Two days after rain: "] tomorrow^2 |rain>

-- A bra reads one coefficient.
sprint["The chance of sun by then: "] <sun| tomorrow^2 |rain>

-- In the long run, it does not matter how things began.
sprint["A month after sun: "] tomorrow^30 |sun>
sprint["A month after rain: "] tomorrow^30 |rain>
bar-chart[30] tomorrow^30 |rain>

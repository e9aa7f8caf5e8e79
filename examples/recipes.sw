-- Similarity search: which dish is most like what is in the cupboard?

-- A superposition is a sparse vector. Its coefficients here are grams.
uses |pancakes> => 120|flour> + 300|milk> + 100|egg> + 20|butter>
uses |omelette> => 150|egg> + 20|butter> + 30|cheese>
uses |shortbread> => 180|flour> + 120|butter> + 60|sugar>
uses |custard> => 500|milk> + 100|egg> + 50|sugar>
uses |bread> => 500|flour> + 320|water> + 7|yeast>
uses |lemonade> => 900|water> + 120|sugar> + 200|lemon>

has |cupboard> => 200|flour> + 250|milk> + 150|egg>

-- similar-input scores every rule against its input, from 0 to 1, and puts the best first.
missing |*> #=> drop (clean uses |_self> - clean has |cupboard>)
rank-table[dish, coeff, missing] similar-input[uses] has |cupboard>

-- The same search finds the dishes that are like a dish.
print |Dishes like custard:>
bar-chart[30] similar-input[uses] uses |custard>

-- Watch Expedition find the words in text without blanks, one level at a time.

-- Each line is six words drawn at random, run together.
words |garden> => split[" "] |apple birch clover daisy fern garlic hazel ivy juniper kale lilac>
words |garden> +=> split[" "] |maple nettle orchid poppy quince rowan spruce tulip violet willow>
words |garden> +=> split[" "] |yarrow basil cedar fig ginger lemon mint olive plum thyme walnut>
for( the |line> in range(|1>, |400>) ):
    for( the |word> in range(|1>, |6>) ):
        text the |line> => text the |line> _ pick-elt words |garden>
    end:
end:

-- A concept at level n has up to 2^n characters, and a pair must be seen this often to become one.
least-pairs |expedition> => |20>
for( the |level> in range(|0>, |3>) ):
    levels |expedition> => the |level>
    sprint["learnt: "] learn-concepts[text] rel-kets[text]
    sprint["  reads: "] interpret |willowfernjuniperplum>
    sprint["  score: "] core |willowfernjuniperplum>
end:

-- The model is rules, so the usual operators work on it.
table[concept, level, seen, mean-core, parts] interpret |orchidfigwalnutcedar>
sprint["after junip: "] select[1, 1] predict-character |tulipjunip>
sprint["mended: "] correct |nettlegarljcviolt>

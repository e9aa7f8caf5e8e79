-- Name a tune from a few notes sung out of tune, and carry it on. Notes are MIDI numbers.
encode |*> #=> scalar-encode[0.5] |_self>

learn-sequence["Ode to Joy"] |64 . 64 . 65 . 67 . 67 . 65 . 64 . 62 . 60 . 60 . 62 . 64 . 64 . 62 . 62>
learn-sequence["Twinkle, Twinkle"] |60 . 60 . 67 . 67 . 69 . 69 . 67 . 65 . 65 . 64 . 64 . 62 . 62 . 60>
learn-sequence["Frère Jacques"] |60 . 62 . 64 . 60 . 60 . 62 . 64 . 60 . 64 . 65 . 67 . 64 . 65 . 67>

notes |sung> => |64.2> . |63.7> . |65.3> . |66.8>
sprint["heard: "] match-sequence[sequence, 1] notes |sung>

for(the |step> in |1> .. |8>):
    notes |sung> .=> clean select[1, 1] predict-next[sequence] sselect[-4, -1] notes |sung>
end:
sprint["continued: "] notes |sung>

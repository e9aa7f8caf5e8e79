-- List the timestamps at which a greenhouse thermometer did something unusual.
-- For a real sensor, import its readings or use: anomaly read-column["log.csv", "temperature"]

-- Three weeks of hourly readings: cool by night, warm by day, and a little noisy.
usual |*> => |14>
usual range(|8>, |19>) => |19>
usual range(|11>, |16>) => |24>
for( the |day> in range(|10>, |30>) ):
    for( the |hour> in range(|0>, |23>) ):
        the |time> => |2025-06-> _ the |day> __ the |hour> _ |:00>
        temperature the |time> => usual the |hour> ++ divide-by[10] random-int(|-5>, |5>)
    end:
end:

-- A spike, a night as warm as noon, and a fault. The last reading is only missing.
temperature |2025-06-17 13:00> => |35.2>
temperature (|2025-06-22 2:00> + |2025-06-22 3:00> + |2025-06-22 4:00>) => |24.1>
temperature |2025-06-27 12:00> => |sensor error>
temperature |2025-06-29 9:00> => |n/a>

-- Each time gets its surprise as its coefficient, and 0.5 or more is an alarm.
alarms |greenhouse> => drop-below[0.5] anomaly[temperature] rel-kets[temperature]
table[time, temperature, coeff] alarms |greenhouse>

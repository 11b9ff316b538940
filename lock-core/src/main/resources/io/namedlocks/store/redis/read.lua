-- ARGV: "k<key>" for each record. Reply: the clock, then the records.
local reply = {format(DIGITS, now)}
for i, record in ipairs(get_fields(ARGV)) do reply[i + 1] = record or '' end
return reply

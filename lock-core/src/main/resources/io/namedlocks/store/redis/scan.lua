-- ARGV: the lower bound, "k<prefix>", the limit. Reply: the clock, then "k<key>" and the record for each one found.
-- UTF-8 never holds the byte 255.
local fields = call('ZRANGEBYLEX', INDEX, ARGV[1], '(' .. ARGV[2] .. '\255', 'LIMIT', 0, ARGV[3])
local reply = {format(DIGITS, now)}
for i, record in ipairs(get_fields(fields)) do
  reply[2 * i] = fields[i]
  reply[2 * i + 1] = record or ''
end
return reply

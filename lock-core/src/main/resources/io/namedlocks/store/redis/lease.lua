-- After replicas.lua. Further ARGV: "join" or "renew", and the counter at the last renewal that the node heard.
-- Reply: nothing if the lease is over. Else what Leases.java parses, and "k<key>" for each alert.
if ARGV[14] == 'renew' and lease_end <= now then
  call('HDEL', STATE, 'l' .. node, 'w' .. node) -- so that it stays over even if the clock goes back
  call('ZADD', LEASES, 'XX', 0, node)
  return {}
end

-- A lease is stored as "<end>.0<length>", which reads as its end. One from release 0.1.0 has no length.
if longest_lease > lease and pause_end <= now then
  local longest = 0
  for _, other in ipairs(call('ZRANGEBYSCORE', LEASES, '(' .. format(DIGITS, now), '+inf')) do
    longest = math.max(longest, tonumber(match(call('HGET', STATE, 'l' .. other) or '', '%.(%d+)$') or longest_lease))
  end
  longest_lease = longest
end
longest_lease = math.max(longest_lease, lease)

-- Alerts stay until the node has heard them. As a deletion, this also gets the renewal into a full Redis.
local alerts = 'a' .. node .. ' '
call('ZREMRANGEBYLEX', INDEX, '[' .. alerts, '(' .. alerts .. ARGV[15] .. 'l')
call('HSET', STATE, 'l' .. node, format(DIGITS, now + lease) .. '.0' .. ARGV[1], 'lease', longest_lease,
  'replicas', replica_count, 'addresses', addresses, 'confirmed', confirmed)
call('ZADD', LEASES, now + lease, node)

local function has_due(key) return #call('ZRANGEBYSCORE', key, '-inf', now, 'LIMIT', 0, 1) > 0 end
local sweep_due = pause_end <= now and (has_due(LEASES) or has_due(EXPIRIES))
local reply = {format(DIGITS, counter), format(DIGITS, math.max(0, pause_end - now)), first_start and '1' or '0',
  format(DIGITS, longest_lease), format(DIGITS, now), format(DIGITS, confirmed), addresses, sweep_due and '1' or '0'}
for _, alert in ipairs(call('ZRANGEBYLEX', INDEX, '[' .. alerts, '(a' .. node .. '!')) do
  reply[#reply + 1] = match(alert, '^%d+(.*)', #alerts + 1)
end
return reply

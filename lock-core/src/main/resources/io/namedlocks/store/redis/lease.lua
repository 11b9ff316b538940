-- After epoch.lua. Further ARGV: the node, "join" or "renew", and the counter at the last renewal that the node heard.
-- Reply: nothing if the lease is over. Else the counter, the rest of the pause, the most replicas that the epoch has had,
-- those online now, whether a sweep is due, and "k<key>" for each alert.
local node = ARGV[3]
if ARGV[4] == 'renew' and tonumber(call('HGET', STATE, 'l' .. node) or 0) <= now then
  call('HDEL', STATE, 'l' .. node, 'w' .. node) -- so that it stays over even if the clock goes back
  call('ZADD', LEASES, 'XX', 0, node)
  return {}
end

-- Alerts stay until the node has heard them. As a deletion, this also gets the renewal into a full Redis.
local alerts = 'a' .. node .. ' '
call('ZREMRANGEBYLEX', INDEX, '[' .. alerts, '(' .. alerts .. ARGV[5] .. 'l')
call('HSET', STATE, 'l' .. node, now + lease)
call('ZADD', LEASES, now + lease, node)

local function has_due(key) return #call('ZRANGEBYSCORE', key, '-inf', now, 'LIMIT', 0, 1) > 0 end
local sweep_due = pause_end <= now and (has_due(LEASES) or has_due(EXPIRIES))
local reply = {format(DIGITS, counter), format(DIGITS, math.max(0, pause_end - now)), tostring(replicas),
  tostring(replicas_online), sweep_due and '1' or '0'}
for _, alert in ipairs(call('ZRANGEBYLEX', INDEX, '[' .. alerts, '(a' .. node .. '!')) do
  reply[#reply + 1] = match(alert, '^%d+(.*)', #alerts + 1)
end
return reply

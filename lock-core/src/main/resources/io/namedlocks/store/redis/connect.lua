-- The first call on each connection, after epoch.lua. Reply: the server process.
local policy = match(info('memory'), 'maxmemory_policy:([%w-]+)')
if find(policy, '^allkeys') then return redis.error_reply('EVICTS ' .. policy) end

-- A script that an ACL stops halfway is not undone, so find out now. These calls change nothing.
call('HDEL', STATE, '')
call('HGET', STATE, '')
call('HSET', STATE, 'format', '1')
call('ZREMRANGEBYLEX', INDEX, '[', '[')
for _, key in ipairs({INDEX, LEASES, EXPIRIES}) do
  call('ZADD', key, 'XX', 0, '')
  call('ZREM', key, '')
end
return {process}

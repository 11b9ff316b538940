-- The first call on the connection for records, after epoch.lua.
-- A script that an ACL stops halfway is not undone, so find out now. These calls change nothing.
call('HDEL', STATE, '')
call('HGET', STATE, '')
call('HSET', STATE, 'format', '1')
call('ZREMRANGEBYLEX', INDEX, '[', '[')
for _, key in ipairs({INDEX, LEASES, EXPIRIES}) do
  call('ZADD', key, 'XX', 0, '')
  call('ZREM', key, '')
end
return {}

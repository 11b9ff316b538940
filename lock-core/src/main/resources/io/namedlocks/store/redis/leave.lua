-- ARGV: the node. One without entries leaves nothing to sweep.
local node = ARGV[1]
call('HDEL', STATE, 'l' .. node, 'w' .. node)
if #call('ZRANGEBYLEX', INDEX, '[n' .. node .. ' ', '(n' .. node .. '!', 'LIMIT', 0, 1) > 0 then
  call('ZADD', LEASES, 'XX', 0, node)
else
  call('ZREMRANGEBYLEX', INDEX, '[a' .. node .. ' ', '(a' .. node .. '!')
  call('ZREM', LEASES, node)
end
return {}

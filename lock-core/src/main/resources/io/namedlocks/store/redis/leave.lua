-- ARGV: the node.
call('HDEL', STATE, 'l' .. ARGV[1], 'w' .. ARGV[1])
call('ZADD', LEASES, 'XX', 0, ARGV[1])
return {}

-- A solve is a position or a batch of decks whose moves somebody is waiting for. Those who ask the
-- same question share one, and the set `askers` names them until it has ended.

local function view_solve(id)
  local solve = read_hash(key('solve', id))
  if not solve.state then return refuse('no_solve') end
  if OPEN[solve.state] then solve.obstacle = obstacle(solve) end
  return solve
end

local function count_open(lane)
  return call('ZCOUNT', key('open', lane), now, '+inf')
end

-- Solves that expired while no worker was there to find them gone must not fill the line.
local function drop_expired_solves(version, lane)
  for _, id in ipairs(call('ZRANGEBYSCORE', key('open', lane), '-inf', now)) do
    if not exists(key('solve', id)) then call('ZREM', line_key(version, lane), id) end
    call('ZREM', key('open', lane), id)
  end
end

local function keep_solve(id)
  local solve = key('solve', id)
  local seconds = call('HGET', solve, 'keep_seconds')
  if not seconds then return end
  call('EXPIRE', solve, seconds)
  call('EXPIRE', key('solve', id, 'askers'), seconds)
  call('ZADD', open_solves_key(solve), 'XX', now + seconds * 1000, id)
end

local function forget_solve(id)
  local solve = key('solve', id)
  local version, lane, token = unpack(call('HMGET', solve, 'version', 'lane', 'token'))
  if not version then return end
  -- Its process learns at the next renewal that the lease is gone, and stops.
  local lease = token and read_lease(token)
  if lease then drop(lease) end
  call('ZREM', line_key(version, lane or 'singles'), id)
  call('ZREM', open_solves_key(solve), id)
  call('DEL', solve, key('solve', id, 'askers'))
end

function op.submit_solve(args)
  local id, solve = args.id, key('solve', args.id)
  local state = call('HGET', solve, 'state')
  if not state or state == 'failed' then
    if count_open(args.lane) >= args.max_open then
      return refuse('too_many_solves', {limit = args.max_open})
    end
    stamp_format()
    drop_expired_solves(args.version, args.lane)
    call('DEL', solve)
    call('HSET', solve, 'spec', args.spec, 'version', args.version, 'lane', args.lane,
      'max_nodes', args.max_nodes, 'keep_seconds', args.keep_seconds)
    call('EXPIRE', solve, args.keep_seconds)
    queue_solve(id, next_ticket())
  end
  if args.asker and state ~= 'done' then call('SADD', key('solve', id, 'askers'), args.asker) end
  keep_solve(id)
  return view_solve(id)
end

function op.get_solve(args)
  keep_solve(args.id)
  return view_solve(args.id)
end

-- A batch that made way for other work has only its first solutions, and waits for its next turn.
function op.finish_solve(args)
  local lease = read_lease(args.token)
  if not lease then return end
  drop(lease)
  if lease.lane == 'batches' then
    charge_lane(lease.lane, math.max(now - lease.granted_ms, 1) / 1000 - lease.paid)
  end
  call('HINCRBY', key('metrics'), 'solves', args.count)
  if args.whole then
    close_solve(lease.solve, 'done', 'solutions', args.solutions)
  elseif exists(key('solve', lease.solve)) then
    call('HSET', key('solve', lease.solve), 'solutions', args.solutions)
    queue_solve(lease.solve, 0)
  end
end

local function any_unnamed(askers)
  for _, asker in ipairs(call('SMEMBERS', askers)) do
    if asker:find('^unnamed') then return asker end
  end
end

-- Takes back one asker's question. The search ends when nobody else is waiting for it.
function op.withdraw(args)
  local mark, askers = key('withdrawn', args.call), key('solve', args.id, 'askers')
  if exists(mark) then return end
  local state = call('HGET', key('solve', args.id), 'state')
  if not state then return refuse('no_solve') end
  call('SET', mark, 1, 'EX', 60)
  local asker = args.asker or any_unnamed(askers)
  if asker then call('SREM', askers, asker) end
  if OPEN[state] and (args.everyone or not exists(askers)) then forget_solve(args.id) end
end

function op.forget_solves(args)
  for _, id in ipairs(args.ids) do forget_solve(id) end
end

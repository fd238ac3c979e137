-- A solve is a few decks whose moves somebody is waiting for. It expires when nobody asks any more.

local function view_solve(id)
  local solve = read_hash(key('solve', id))
  if not solve.state then return refuse('no_solve') end
  if OPEN[solve.state] then solve.obstacle = obstacle(solve.version) end
  return solve
end

local function count_waiting(version)
  return call('ZCARD', key('solves', version))
end

-- Solves that expired while no worker was there to find them gone must not fill the line.
local function drop_expired_solves(version)
  for _, id in ipairs(call('ZRANGE', key('solves', version), 0, -1)) do
    if not exists(key('solve', id)) then call('ZREM', key('solves', version), id) end
  end
end

function op.submit_solve(args)
  local solve, version = key('solve', args.id), args.version
  local state = call('HGET', solve, 'state')
  if not state or state == 'failed' then
    if count_waiting(version) >= args.max_open then drop_expired_solves(version) end
    if count_waiting(version) >= args.max_open then
      return refuse('too_many_solves', {limit = args.max_open})
    end
    stamp_format()
    call('DEL', solve)
    call('HSET', solve, 'state', 'queued', 'spec', args.spec, 'version', version,
      'max_nodes', args.max_nodes, 'keep_seconds', args.keep_seconds)
    call('ZADD', key('solves', version), args.single and FRONT + now or now, args.id)
    ring_bell(version)
  end
  call('EXPIRE', solve, args.keep_seconds)
  return view_solve(args.id)
end

function op.get_solve(args)
  local keep = call('HGET', key('solve', args.id), 'keep_seconds')
  if keep then call('EXPIRE', key('solve', args.id), keep) end
  return view_solve(args.id)
end

function op.finish_solve(args)
  local lease = read_lease(args.token)
  if not lease then return end
  drop(lease)
  if exists(key('solve', lease.solve)) then
    call('HSET', key('solve', lease.solve), 'state', 'done', 'solutions', args.solutions)
  end
  if lease.counted_from_ms then
    local seconds = math.max(now - lease.counted_from_ms, 1) / 1000
    call('INCRBYFLOAT', key('turn', lease.version, 'exports'), seconds)
  end
  call('HINCRBY', key('metrics'), 'solves', args.count)
end

function op.forget_solves(args)
  for _, id in ipairs(args.ids) do
    call('DEL', key('solve', id))
    call('ZREM', key('solves', args.version), id)
  end
end

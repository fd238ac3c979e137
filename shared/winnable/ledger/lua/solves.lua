-- A solve is a position or a batch of decks whose answer somebody is waiting for. Those of one
-- owner who ask the same question share one, and the set `askers` names them until it has ended.

-- Few enough that neither listing nor ending them holds Redis up.
local SOLVES_AT_ONCE = 200

local function view_solve(id)
  local solve = read_hash(key('solve', id))
  if not solve.state then return refuse('no_solve') end
  if OPEN[solve.state] then solve.obstacle = obstacle(solve) end
  return solve
end

local function count_open(kind)
  return call('ZCOUNT', key('open', kind), now, '+inf')
end

-- Somebody has asked about it. An open solve goes on for a while, and an answer is kept for longer.
local function keep_solve(id)
  local solve = key('solve', id)
  local state, kind, wait_ms, keep_seconds = unpack(
    call('HMGET', solve, 'state', 'kind', 'wait_ms', 'keep_seconds'))
  if OPEN[state] then
    call('ZADD', key('open', kind), now + wait_ms, id)
  elseif state then
    call('EXPIRE', solve, keep_seconds)
  end
end

local function forget_solve(id)
  local solve = key('solve', id)
  local lease = read_lease(call('HGET', solve, 'token') or '')
  -- Its process learns at the next renewal that the lease is gone, and stops.
  if lease then drop(lease) end
  close_solve(id, 'failed', 'error', '')
  call('DEL', solve)
end

local function forget_abandoned_solves()
  for _, kind in ipairs({'singles', 'batches'}) do
    local ids = call('ZRANGEBYSCORE', key('open', kind), '-inf', now, 'LIMIT', 0, SOLVES_AT_ONCE)
    for _, id in ipairs(ids) do forget_solve(id) end
  end
end

local function add_solve(args)
  local queue = args.fields.kind == 'singles' and owner_queue('singles', args.fields.owner)
    or owner_queue('jobs', args.fields.owner) .. '/normal/batches'
  local refusal = past_a_cap(args.fields.owner, 0)
  if refusal then return refusal end
  if call('ZCARD', key('waiting', queue)) >= args.max_open then
    return refuse('too_many_solves', {limit = args.max_open})
  end
  stamp_format()
  local solve = key('solve', args.id)
  local path = path_to(queue, call('INCR', key('sequence')), 'solve', args.id)
  call('DEL', solve)
  call('HSET', solve, 'path', path, 'created_ms', now)
  for field, value in pairs(args.fields) do call('HSET', solve, field, value) end
  queue_solve(args.id)
end

function op.submit_solve(args)
  forget_abandoned_solves()
  local state = call('HGET', key('solve', args.id), 'state')
  local refusal = (not state or state == 'failed') and add_solve(args)
  if refusal then return refusal end
  if args.asker and state ~= 'done' then
    call('SADD', key('solve', args.id, 'askers'), args.asker)
  end
  keep_solve(args.id)
  return view_solve(args.id)
end

function op.keep_solves(args)
  for _, id in ipairs(args.ids) do keep_solve(id) end
end

function op.get_solve(args)
  keep_solve(args.id)
  return view_solve(args.id)
end

function op.open_solves(args)
  local solves = {}
  for _, id in ipairs(args.ids) do
    local state, about, owner, created = unpack(
      call('HMGET', key('solve', id), 'state', 'about', 'owner', 'created_ms'))
    if OPEN[state] then
      table.insert(solves,
        {id = id, state = state, about = about, owner = owner or nil, created_ms = created})
    end
  end
  return {solves = solves}
end

function op.open_solve_ids()
  return {ids = call('ZRANGEBYSCORE', key('open', 'singles'), now, '+inf')}
end

-- A batch that made way for other work has only its first answers, and waits for its next turn.
function op.finish_solve(args, solutions)
  local lease = read_lease(args.token)
  if not lease then return end
  drop(lease)
  call('HINCRBY', key('metrics'), 'solves', args.count)
  if args.whole then
    close_solve(lease.solve, 'done', 'solutions', solutions)
  else
    call('HSET', key('solve', lease.solve), 'solutions', solutions)
    queue_solve(lease.solve)
  end
end

-- Gives a leased solve to the solver version that has taken the place of its own.
function op.hand_over_solve(args)
  local lease = read_lease(args.token)
  if not lease then return end
  call('HSET', key('solve', lease.solve), 'version', args.version)
  take_back(lease, false)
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
  local state, owner = unpack(call('HMGET', key('solve', args.id), 'state', 'owner'))
  if not state or (args.owner and args.owner ~= owner) then return refuse('no_solve') end
  call('SET', mark, 1, 'EX', 60)
  local asker = args.asker or any_unnamed(askers)
  if asker then call('SREM', askers, asker) end
  if OPEN[state] and (args.everyone or not exists(askers)) then forget_solve(args.id) end
end

function op.forget_solves(args)
  for _, id in ipairs(args.ids) do forget_solve(id) end
end

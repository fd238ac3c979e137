-- A lease gives one solver process a chunk of a job, or a solve, for as long as it keeps renewing.
-- Its token is random and used once. Whatever comes with a token that is no longer here is ignored,
-- which is what makes a commit count once.

-- A chunk that crashed its worker is owed again in this many pieces, until one deal is left.
local PIECES = 16

-- A solve is given up after this many crashes.
local SOLVE_STRIKES = 3

-- When leases expire. Releases before 1.2 use the first, and so never reap a lease of ours, whose
-- work they would put into a line of their own.
local EXPIRIES = {key('deadlines'), key('expiries')}

local function read_lease(token)
  local text = call('HGET', key('leases'), token)
  return text and cjson.decode(text)
end

local function write_lease(lease)
  call('HSET', key('leases'), lease.token, cjson.encode(lease))
end

local function prolong(lease)
  call('ZADD', key('expiries'), now + lease.lease_ms, lease.token)
end

local function grant(lease)
  write_lease(lease)
  prolong(lease)
  call('SADD', key('worker', lease.worker, 'leases'), lease.token)
  if lease.job then call('SADD', job_key(lease.job, 'leases'), lease.token) end
end

local function drop(lease)
  call('HDEL', key('leases'), lease.token)
  for _, name in ipairs(EXPIRIES) do call('ZREM', name, lease.token) end
  call('SREM', key('worker', lease.worker, 'leases'), lease.token)
  if lease.job then call('SREM', job_key(lease.job, 'leases'), lease.token) end
end

local function requeue_chunk(lease, crashed)
  local range = part_of(lease, lease.start, lease.stop)
  local size = range.stop - range.start
  if crashed and size == 1 then
    range.strikes = range.strikes + 1
  elseif crashed then
    range.limit = math.ceil(size / PIECES)
  end
  owe(lease.job, range)
  settle(lease.job)
end

local function requeue_solve(lease, crashed)
  local solve = key('solve', lease.solve)
  if not OPEN[call('HGET', solve, 'state')] then return end
  if crashed and call('HINCRBY', solve, 'strikes', 1) >= SOLVE_STRIKES then
    close_solve(lease.solve, 'failed', 'error', 'The deal crashed every worker that tried it.')
  else
    queue_solve(lease.solve, 0)
  end
end

local function take_back(lease, crashed)
  drop(lease)
  if lease.job then requeue_chunk(lease, crashed) else requeue_solve(lease, crashed) end
  if crashed then call('HINCRBY', key('metrics'), 'reclaimed', 1) end
  ring_bell(lease.version)
end

local function revoke_leases(id)
  for _, token in ipairs(call('SMEMBERS', job_key(id, 'leases'))) do
    take_back(read_lease(token), false)
  end
end

local function fail_job(id, message)
  call('HSET', job_key(id), 'error', message)
  close_job(id, 'failed')
  revoke_leases(id)
end

-- A single deal, or a new job whose turn it is, has found no free process.
local function should_make_way(lease, taker)
  if lease.lane == 'singles' or not any_waits(taker.versions, URGENT_LANES) then return false end
  local work = next_work(taker)
  return work and (work.lane == 'singles' or is_new(work.lane))
end

local function order_for(lease, taker)
  local holder = lease.job and job_key(lease.job) or key('solve', lease.solve)
  if call('HGET', holder, 'state') ~= 'running' then return 'stop' end
  return should_make_way(lease, taker) and 'finish' or 'go_on'
end

-- A lease past its deadline is still its owner's until somebody reaps it.
function op.renew(args)
  local lease = read_lease(args.token)
  if not lease then return {order = 'stop'} end
  if args.advanced then prolong(lease) end
  return {order = order_for(lease, args.taker)}
end

-- Gives back the part of a chunk from `stop` on.
function op.trim(args)
  local lease = read_lease(args.token)
  if not lease or args.stop >= lease.stop then return end
  owe(lease.job, part_of(lease, args.stop, lease.stop))
  lease.stop = args.stop
  write_lease(lease)
  settle(lease.job)
end

function op.release(args)
  local lease = read_lease(args.token)
  if lease then take_back(lease, args.crashed) end
  return {lease = lease or nil}
end

-- Gives back work for whose budget the worker was refused the memory.
function op.decline(args)
  local lease = read_lease(args.token)
  if not lease then return end
  set_limit(lease.worker, lease.version, args.max_nodes)
  take_back(lease, false)
end

function op.fail(args)
  local lease = read_lease(args.token)
  if not lease then return end
  drop(lease)
  if lease.job then
    owe(lease.job, lease)
    fail_job(lease.job, args.message)
  else
    close_solve(lease.solve, 'failed', 'error', args.message)
  end
end

-- Enough for a large machine at once, without holding Redis up when a whole fleet is lost.
local REAP_AT_ONCE = 1000

function op.reap()
  local reaped = {}
  for _, name in ipairs(EXPIRIES) do
    for _, token in ipairs(call('ZRANGEBYSCORE', name, '-inf', now, 'LIMIT', 0, REAP_AT_ONCE)) do
      local lease = read_lease(token)
      -- An earlier release that cancels a job drops its leases, and leaves their expiries.
      call('ZREM', name, token)
      if lease then
        take_back(lease, true)
        table.insert(reaped, lease)
      end
    end
  end
  return {leases = reaped}
end

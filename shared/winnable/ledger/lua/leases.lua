-- A lease gives one solver process a chunk of a job, or a solve, for as long as it keeps renewing.
-- Its token is random and used once. Whatever comes with a token that is no longer here is ignored,
-- which is what makes a commit count once.

-- A chunk that crashed its worker is owed again in this many pieces, until one deal is left.
local PIECES = 16

-- A solve is given up after this many crashes.
local SOLVE_STRIKES = 3

-- What a piece of work costs a process beyond its search: its message, its claim and its commit.
local OVERHEAD_SECONDS = 0.01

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

local function seconds_held(lease)
  return math.max(now - lease.granted_ms, 0) / 1000
end

-- Puts the seconds that a lease has taken in place of those that it has paid for.
local function pay(lease, seconds)
  charge(lease.path, seconds + OVERHEAD_SECONDS - lease.paid)
  lease.paid = seconds + OVERHEAD_SECONDS
end

-- A solve pays here, however it ends. A chunk pays when it is committed.
local function drop(lease)
  if lease.solve then
    pay(lease, seconds_held(lease))
    add_cpu_time(lease.owner, digits(seconds_held(lease) * 1e6))
  end
  call('HDEL', key('leases'), lease.token)
  call('ZREM', key('expiries'), lease.token)
  call('SREM', key('worker', lease.worker, 'leases'), lease.token)
  if exists(key('worker', lease.worker)) then
    call('HSET', key('worker', lease.worker), 'worked_ms', now)
  end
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
    queue_solve(lease.solve)
  end
end

local function take_back(lease, crashed)
  drop(lease)
  if lease.job then requeue_chunk(lease, crashed) else requeue_solve(lease, crashed) end
  if crashed then
    call('HINCRBY', key('metrics'), 'reclaimed', 1)
    log_event({kind = 'lease_reclaimed', worker = lease.worker, job = lease.job})
  end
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

-- Whether a single deal or a new job waits, and this process would take it if it were free now.
local function should_make_way(lease, taker, seconds)
  if lease.path:find('^/singles/') or not any_of('urgent', taker.versions) then return false end
  local unspent = math.max(lease.paid - seconds, 0)
  charge(lease.path, -unspent)
  local work = next_work(taker)
  charge(lease.path, unspent)
  if not work or work.path == lease.path then return false end
  return call('SISMEMBER', key('urgent', work.version), work.path) == 1
end

local function order_for(lease, taker, seconds)
  local holder = lease.job and job_key(lease.job) or key('solve', lease.solve)
  if call('HGET', holder, 'state') ~= 'running' then return 'stop' end
  -- A hard deal pays as it goes.
  if seconds > lease.paid + 1 then
    pay(lease, seconds)
    write_lease(lease)
  end
  return should_make_way(lease, taker, seconds) and 'finish' or 'go_on'
end

-- A lease past its deadline is still its holder's until somebody reaps it.
function op.renew(args)
  local lease = read_lease(args.token)
  if not lease then return {order = 'stop'} end
  if args.advanced then
    prolong(lease)
    note_activity()
  end
  return {order = order_for(lease, args.taker, args.seconds)}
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

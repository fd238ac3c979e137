-- The live workers, and the figures of the whole service.

local function leases_of(worker)
  local leases = {}
  for index, token in ipairs(call('SMEMBERS', key('worker', worker, 'leases'))) do
    leases[index] = read_lease(token)
  end
  return leases
end

-- Enough for a large machine at once, without holding Redis up when a whole fleet is lost.
local REAP_AT_ONCE = 200

-- `cores` has the processes of each listed worker, and `cores:total` their sum.
local function set_cores(worker, cores)
  local before = tonumber(call('HGET', key('cores'), worker) or 0)
  if cores == before then return end
  call('INCRBY', key('cores', 'total'), cores - before)
  if cores > 0 then call('HSET', key('cores'), worker, cores) else call('HDEL', key('cores'), worker) end
end

local function unlist(worker, kind)
  set_cores(worker, 0)
  if call('ZREM', key('workers'), worker) == 0 then return end
  call('DEL', key('largest'))
  log_event({kind = kind, worker = worker})
end

local function silent_workers(limit)
  return call('ZRANGEBYSCORE', key('workers'), '-inf', '(' .. digits(now), 'LIMIT', 0, limit)
end

-- It costs the same for any fleet, but for workers that fell silent since the last beat of any.
local function fleet_size()
  local workers = call('ZCOUNT', key('workers'), now, '+inf')
  if workers == 0 then return {workers = 0, cores = 0, busy_cores = 0} end
  local cores, busy = tonumber(call('GET', key('cores', 'total')) or 0), call('HLEN', key('leases'))
  for _, silent in ipairs(silent_workers(-1)) do
    cores = cores - (call('HGET', key('cores'), silent) or 0)
    busy = busy - call('SCARD', key('worker', silent, 'leases'))
  end
  return {workers = workers, cores = cores, busy_cores = math.min(busy, cores)}
end

local function sample_history()
  take_sample(function() return fleet_size().cores end)
end

-- Whether `reap` has anything to do.
local function any_overdue()
  for _, name in ipairs({key('expiries'), key('open', 'singles'), key('open', 'batches')}) do
    if call('ZCOUNT', name, '-inf', now) > 0 then return true end
  end
  return false
end

-- For how long a worker has had no work, and no engine was being compiled for any.
local function idle_ms(worker, versions)
  if any_of('preparing', versions) then call('HSET', worker, 'worked_ms', now) end
  local worked, started = unpack(call('HMGET', worker, 'worked_ms', 'started_ms'))
  return now - (worked or started)
end

-- The queues that lack a message for work that is owed. `heirs` gives the queue for each version.
local function starved(versions, heirs)
  local found = {}
  for _, version in ipairs(versions_owed(versions)) do
    if not exists(key('queue', heirs[version])) then found[heirs[version]] = true end
  end
  return found
end

-- Says that a worker lives, and answers with what its upkeep has to look into.
function op.beat(args)
  local worker = key('worker', args.id)
  stamp_format()
  call('HSET', worker, 'about', args.about, 'seen_ms', now)
  if call('HSETNX', worker, 'started_ms', now) == 1 then
    call('HSET', worker, 'takes', args.takes, 'budget', args.budget)
  end
  call('EXPIRE', worker, args.keep_seconds)
  if call('ZADD', key('workers'), digits(now + args.lease_ms), args.id) == 1 then
    call('DEL', key('largest'))
    log_event({kind = 'worker_joined', worker = args.id})
  end
  set_cores(args.id, args.cores)
  for _, silent in ipairs(silent_workers(REAP_AT_ONCE)) do unlist(silent, 'worker_lost') end
  call('ZADD', key('served'), 'GT', digits(now + args.lease_ms), args.takes)
  sample_history()
  local leases = leases_of(args.id)
  return {
    leases = leases,
    idle_ms = #leases == 0 and idle_ms(worker, args.versions) or 0,
    overdue = any_overdue(),
    pace = fleet_pace(),
    pilots = call('SMEMBERS', key('sizing')),
    starved = starved(args.versions, args.heirs),
    urgent = any_of('urgent', args.versions),
  }
end

-- Takes back the leases that have expired, and ends the solves that nobody waits for.
function op.reap()
  local reaped = {}
  local tokens = call('ZRANGEBYSCORE', key('expiries'), '-inf', now, 'LIMIT', 0, REAP_AT_ONCE)
  for _, token in ipairs(tokens) do
    local lease = read_lease(token)
    take_back(lease, true)
    table.insert(reaped, lease)
  end
  forget_abandoned_solves()
  return {leases = reaped}
end

function op.leave(args)
  for _, lease in ipairs(leases_of(args.id)) do take_back(lease, false) end
  unlist(args.id, 'worker_left')
  call('DEL', key('worker', args.id))
  for _, other in ipairs(live_workers()) do
    if call('HGET', key('worker', other), 'takes') == args.takes then return end
  end
  call('ZREM', key('served'), args.takes)
end

function op.worker_ids()
  return {ids = live_workers()}
end

function op.workers(args)
  local workers = {}
  for _, id in ipairs(args.ids) do
    local worker = read_hash(key('worker', id))
    local leases = leases_of(id)
    worker.id, worker.now, worker.busy, worker.jobs = id, now, #leases, {}
    worker.working_since = working_since()
    for _, lease in ipairs(leases) do
      if lease.job then worker.jobs[lease.job] = true end
    end
    if worker.about then table.insert(workers, worker) end
  end
  return {workers = workers}
end

function op.obstacle(args)
  return {obstacle = obstacle(args)}
end

-- `args.shown` is how many of the open jobs to describe. Without it, the counters are left out too.
function op.snapshot(args)
  local totals, ids, entries = read_backlog(args.shown or 0)
  totals.now, totals.working_since = now, working_since()
  return {
    fleet = fleet_size(),
    totals = totals,
    open_jobs = call('SCARD', key('open')),
    open_solves = count_open('singles') + count_open('batches'),
    ids = table.concat(ids, ' '),
    entries = table.concat(entries, ','),
    counters = args.shown and read_hash(key('metrics')) or {},
  }
end

-- A sender numbers its batches, so that one sent twice is added once.
function op.count(args)
  local last = key('counted', args.sender)
  if tonumber(call('GET', last) or 0) >= args.batch then return end
  call('SET', last, args.batch, 'EX', args.keep_seconds)
  add_all(key('metrics'), args.increments)
  sample_history()
end

-- The live workers, and the figures of the whole service.

local function leases_of(worker)
  local leases = {}
  for index, token in ipairs(call('SMEMBERS', key('worker', worker, 'leases'))) do
    leases[index] = read_lease(token)
  end
  return leases
end

-- Keeps `name` for as long as the worker that will be missed last.
local function mark_served(name, lease_ms)
  if call('PTTL', name) < lease_ms then call('SET', name, 1, 'PX', lease_ms) end
end

-- Says that a worker lives, and answers with what its upkeep has to look into.
function op.beat(args)
  local worker = key('worker', args.id)
  stamp_format()
  call('HSET', worker, 'about', args.about, 'seen_ms', now, 'version', args.version)
  call('HSETNX', worker, 'started_ms', now)
  call('EXPIRE', worker, args.keep_seconds)
  call('ZADD', key('workers'), now + args.lease_ms, args.id)
  call('ZREMRANGEBYSCORE', key('workers'), '-inf', now)
  mark_served(key('served'), args.lease_ms)
  mark_served(key('served', args.version), args.lease_ms)
  return {
    leases = leases_of(args.id),
    pilots = call('SMEMBERS', key('pilots')),
    starved = work_is_owed(args.version) and not exists(args.queue),
  }
end

local function live_workers()
  return call('ZRANGEBYSCORE', key('workers'), now, '+inf')
end

function op.leave(args)
  for _, lease in ipairs(leases_of(args.id)) do take_back(lease, false) end
  call('ZREM', key('workers'), args.id)
  call('DEL', key('worker', args.id))
  local others = live_workers()
  if #others == 0 then call('DEL', key('served')) end
  for _, id in ipairs(others) do
    if call('HGET', key('worker', id), 'version') == args.version then return end
  end
  call('DEL', key('served', args.version))
end

function op.workers()
  local workers = {}
  for _, id in ipairs(live_workers()) do
    local worker = read_hash(key('worker', id))
    worker.id, worker.now, worker.busy = id, now, call('SCARD', key('worker', id, 'leases'))
    if worker.about then table.insert(workers, worker) end
  end
  return {workers = workers}
end

function op.obstacle(args)
  return {obstacle = obstacle(args.version)}
end

function op.snapshot(args)
  return {
    workers = op.workers().workers,
    jobs = op.list_open().jobs,
    solves = count_waiting(args.version),
    counters = read_hash(key('metrics')),
  }
end

-- A sender numbers its batches, so that one sent twice is added once.
function op.count(args)
  local last = key('counted', args.sender)
  if tonumber(call('GET', last) or 0) >= args.batch then return end
  call('SET', last, args.batch, 'EX', args.keep_seconds)
  add_all(key('metrics'), args.increments)
end

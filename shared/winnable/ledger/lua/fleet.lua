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

-- The versions for whose work no message waits.
local function starved(versions)
  local found = {}
  for _, version in ipairs(versions_owed(versions)) do
    if not exists(key('queue', version)) then table.insert(found, version) end
  end
  return found
end

-- Says that a worker lives, and answers with what its upkeep has to look into.
function op.beat(args)
  local worker = key('worker', args.id)
  stamp_format()
  call('HSET', worker, 'about', args.about, 'seen_ms', now, 'version', args.versions[1])
  if call('HSETNX', worker, 'started_ms', now) == 1 then
    for version in pairs(args.heirs) do call('HSET', worker, 'room:' .. version, args.room) end
  end
  call('EXPIRE', worker, args.keep_seconds)
  call('ZADD', key('workers'), now + args.lease_ms, args.id)
  call('ZREMRANGEBYSCORE', key('workers'), '-inf', now)
  mark_served(key('served'), args.lease_ms)
  for version in pairs(args.heirs) do mark_served(key('served', version), args.lease_ms) end
  take_over(args.heirs)
  return {
    leases = leases_of(args.id),
    pilots = call('SMEMBERS', key('sizing')),
    starved = starved(args.versions),
  }
end

local function is_served_by(workers, version)
  for _, id in ipairs(workers) do
    local own, room = unpack(call('HMGET', key('worker', id), 'version', 'room:' .. version))
    if room or own == version then return true end
  end
  return false
end

function op.leave(args)
  for _, lease in ipairs(leases_of(args.id)) do take_back(lease, false) end
  call('ZREM', key('workers'), args.id)
  call('DEL', key('worker', args.id))
  local others = live_workers()
  if #others == 0 then call('DEL', key('served')) end
  for version in pairs(args.heirs) do
    if not is_served_by(others, version) then call('DEL', key('served', version)) end
  end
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
  return {obstacle = obstacle(args)}
end

-- `args.shown` is how many of the open jobs to describe. Without it, the counters are left out too.
function op.snapshot(args)
  local totals, ids, entries = read_books(args.shown or 0)
  totals.now = now
  return {
    workers = op.workers().workers,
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
end

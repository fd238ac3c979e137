-- Who goes next. Waiting work is a tree of queues, and a piece of work is known by its path:
--
--   /singles/@OWNER/SOLVE
--   /jobs/@OWNER/PRIORITY/JOB
--   /jobs/@OWNER/PRIORITY/study:ID/JOB
--   /jobs/@OWNER/normal/batches/SOLVE
--
-- One rule holds at every level, that of start-time fair queueing. A member's `turn` is the seconds
-- that it has had, over its weight, and the lowest turn goes next. `waiting:PATH` has the members
-- that have work waiting, by turn. `share:PATH` has the highest turn that it has `served`, the
-- highest at which a member has `left`, and its own `turn` while it has no work waiting.

local WEIGHTS = {jobs = 1.5, high = 4, low = 0.25}

-- A member that had no work may join this far ahead, so that a hint or a small job is done at once.
local LEAD = 2

-- A new member goes on from the one that left last, but no further back than this. So a stream of
-- small jobs counts as one job, and one job's hard deal does not hold up the next job.
local MOST_INHERITED = 0.5

-- The most that a member is held to on its return, or is owed for a time when none could serve it.
local MOST_DEBT, MOST_CREDIT = 60, 60

local SHARE_SECONDS = 3600

-- The ticket puts members with equal turns in the order of their coming.
local function path_to(queue, ticket, kind, id)
  return string.format('%s/%016d:%s:%s', queue, ticket, kind, id)
end

local function owner_queue(side, owner)
  return '/' .. side .. '/@' .. (owner or '')
end

-- The queue that a path stands in, and its name there. Nothing for the root, whose path is empty.
local function split(path)
  return path:match('^(.*)/(.+)$')
end

local function joining_turn(queue, path)
  local served, left = unpack(call('HMGET', key('share', queue), 'served', 'left'))
  local own = call('HGET', key('share', path), 'turn')
  served = tonumber(served or 0)
  local turn = math.max(tonumber(own or left) or -math.huge, served - LEAD)
  return math.min(turn, served + (own and MOST_DEBT or MOST_INHERITED))
end

local function join(path)
  local queue, name = split(path)
  if not queue then return end
  local was_empty = not exists(key('waiting', queue))
  call('ZADD', key('waiting', queue), joining_turn(queue, path), name)
  call('PERSIST', key('share', path))
  if was_empty then join(queue) end
end

local function leave(path)
  local queue, name = split(path)
  if not queue then return end
  call('HSET', key('share', path), 'turn', call('ZSCORE', key('waiting', queue), name))
  call('EXPIRE', key('share', path), SHARE_SECONDS)
  call('ZREM', key('waiting', queue), name)
  if not exists(key('waiting', queue)) then leave(queue) end
end

-- `owed:V` has the paths that wait for solver version V, and `urgent:V` those of them that running
-- work makes way for when their turn has come. `owed` has the versions that any path waits for.
local function enqueue(path, version, is_urgent)
  if call('SADD', key('owed', version), path) == 1 then
    call('SADD', key('owed'), version)
    join(path)
  end
  call(is_urgent and 'SADD' or 'SREM', key('urgent', version), path)
end

local function dequeue(path, version)
  if call('SREM', key('owed', version), path) == 0 then return end
  if not exists(key('owed', version)) then call('SREM', key('owed'), version) end
  call('SREM', key('urgent', version), path)
  leave(path)
end

-- For work that has ended.
local function forget_path(path, version)
  dequeue(path, version)
  call('DEL', key('share', path))
end

local function raise(name, field, value)
  if value > (tonumber(call('HGET', name, field)) or -math.huge) then
    call('HSET', name, field, value)
  end
end

-- Adds seconds to the turn of a piece of work and of every queue above it. They may be negative.
local function charge(path, seconds)
  local queue, name = split(path)
  if not queue then return end
  local amount = seconds / (WEIGHTS[name] or 1)
  if not call('ZADD', key('waiting', queue), 'XX', 'INCR', amount, name) then
    local turn = call('HINCRBYFLOAT', key('share', path), 'turn', amount)
    call('EXPIRE', key('share', path), SHARE_SECONDS)
    raise(key('share', queue), 'left', tonumber(turn))
  end
  charge(queue, seconds)
end

-- Notes that waiting work is being served, and charges it in advance.
local function serve(path, seconds)
  local queue, name = split(path)
  if not queue then return end
  local turn = tonumber(call('ZSCORE', key('waiting', queue), name))
  local served = tonumber(call('HGET', key('share', queue), 'served') or 0)
  if turn > served then call('HSET', key('share', queue), 'served', turn) end
  turn = math.max(turn, served - MOST_CREDIT) + seconds / (WEIGHTS[name] or 1)
  call('ZADD', key('waiting', queue), turn, name)
  serve(queue, seconds)
end

local function versions_owed(versions)
  local is_owed, owed = {}, {}
  for _, version in ipairs(#versions > 0 and call('SMEMBERS', key('owed')) or {}) do
    is_owed[version] = true
  end
  for _, version in ipairs(versions) do
    if is_owed[version] then table.insert(owed, version) end
  end
  return owed
end

-- Whether work for any of these versions is `urgent`, or has an engine `preparing`.
local function any_of(kind, versions)
  for _, version in ipairs(versions_owed(versions)) do
    if exists(key(kind, version)) then return true end
  end
  return false
end

-- The first piece of work under a path that this taker can do.
local function first_under(path, taker)
  local kind, id = path:match('/%d+:(%a+):(%x+)$')
  if kind then
    local version, nodes = unpack(call('HMGET', key(kind, id), 'version', 'max_nodes'))
    if not fits(taker, version, tonumber(nodes)) then return nil end
    return {path = path, kind = kind, id = id, version = version}
  end
  if is_out_of_time(path:match('/@([^/]+)$')) then return nil end
  local place = 0
  repeat
    -- The first member nearly always does. The slices double for when it does not.
    local names = call('ZRANGE', key('waiting', path), place, 2 * place)
    for _, name in ipairs(names) do
      local work = first_under(path .. '/' .. name, taker)
      if work then return work end
    end
    place = 2 * place + 1
  until #names == 0
end

local function next_work(taker)
  return #versions_owed(taker.versions) > 0 and first_under('', taker) or nil
end

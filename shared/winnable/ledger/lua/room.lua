-- Which worker can take what, and what work waits for when none can.
--
-- A worker's `room` is the largest budget that is sure to fit its memory. It leaves a larger one to
-- a worker that has the room, and tries it if there is none, since few deals spend their budget.
-- Its `limit` is a budget for which it was refused the memory. That one it does not try for a while.

local LIMIT_MS = 60000

local function live_workers()
  return call('ZRANGEBYSCORE', key('workers'), now, '+inf')
end

local function limit_of(worker, version)
  return tonumber(call('GET', key('worker', worker, 'limit', version))) or math.huge
end

local function set_limit(worker, version, nodes)
  call('SET', key('worker', worker, 'limit', version), nodes, 'PX', LIMIT_MS)
  call('SET', key('limited'), 1, 'PX', LIMIT_MS)
end

-- The largest budget that some live worker has room for, and the largest that one would try.
local function largest_budgets(version)
  local sure, tried = 0, 0
  for _, worker in ipairs(live_workers()) do
    local room = tonumber(call('HGET', key('worker', worker), 'room:' .. version))
    if room then
      local most = limit_of(worker, version) - 1
      sure, tried = math.max(sure, math.min(room, most)), math.max(tried, most)
    end
  end
  return sure, tried
end

-- A taker is a solver process: its worker, that worker's room, and the versions that it has ready.
local function fits(taker, version, nodes)
  if nodes >= limit_of(taker.worker, version) then return false end
  if nodes <= taker.room then return true end
  taker.rivals = taker.rivals or {}
  taker.rivals[version] = taker.rivals[version] or largest_budgets(version)
  return nodes > taker.rivals[version]
end

local function cannot_write()
  local info = redis.pcall('INFO', 'persistence')
  return type(info) == 'string' and info:find('aof_last_write_status:err', 1, true)
end

local function fleet_obstacle(version)
  if not exists(key('served', version)) then
    -- Then the workers cannot even say that they are there.
    if cannot_write() then return 'disk' end
    return exists(key('served')) and 'other_version' or 'no_workers'
  end
  if (free_memory() or 1) <= 0 then return 'full' end
  return exists(key('preparing', version)) and 'preparing'
end

local obstacles = {}

-- What an open job or solve is waiting for, other than its turn.
local function obstacle(work)
  local version = work.version
  if obstacles[version] == nil then obstacles[version] = fleet_obstacle(version) end
  local found = obstacles[version]
  if found and (found ~= 'preparing' or work.state == 'queued') then return found end
  if work.max_nodes and exists(key('limited')) then
    local _, tried = largest_budgets(version)
    if tonumber(work.max_nodes) > tried then return 'memory' end
  end
end

-- Which worker can take what, and what work waits for when none can.
--
-- A worker's `budget` is the largest that is sure to fit its memory. It leaves a larger one to a
-- worker that can hold it, and tries it if there is none, since few deals spend their budget. Its
-- `limit` is a budget for which it was refused the memory. That one it does not try for a while.

local LIMIT_MS, LARGEST_MS = 60000, 5000

local function live_workers()
  return call('ZRANGEBYSCORE', key('workers'), now, '+inf')
end

local function limit_of(worker, version)
  return tonumber(call('GET', key('worker', worker, 'limit', version))) or math.huge
end

local function set_limit(worker, version, nodes)
  call('SET', key('worker', worker, 'limit', version), nodes, 'PX', LIMIT_MS)
  call('SET', key('limited'), 1, 'PX', LIMIT_MS)
  call('DEL', key('largest'))
end

-- What a worker takes is its versions, with spaces between.
local function is_among(version, versions)
  return (' ' .. versions .. ' '):find(' ' .. version .. ' ', 1, true)
end

local function find_largest_budgets(version)
  local sure, tried = 0, 0
  for _, worker in ipairs(live_workers()) do
    local takes, budget = unpack(call('HMGET', key('worker', worker), 'takes', 'budget'))
    if takes and is_among(version, takes) then
      local most = math.min(limit_of(worker, version) - 1, 2 ^ 40)
      sure, tried = math.max(sure, math.min(tonumber(budget), most)), math.max(tried, most)
    end
  end
  return {sure = sure, tried = tried}
end

local known_budgets = {}

-- The largest budget that some live worker is sure to hold, and the largest that one would try.
-- Finding them reads every worker, so a claim keeps them in `largest` until the fleet changes.
local function largest_budgets(version, may_write)
  if known_budgets[version] then return known_budgets[version] end
  local kept = call('HGET', key('largest'), version)
  known_budgets[version] = kept and cjson.decode(kept) or find_largest_budgets(version)
  if may_write and not kept then
    call('HSET', key('largest'), version, cjson.encode(known_budgets[version]))
    call('PEXPIRE', key('largest'), LARGEST_MS, 'NX')
  end
  return known_budgets[version]
end

-- A taker is a solver process: its worker, that worker's budget, and the versions that it takes.
local function fits(taker, version, nodes)
  if not taker.limits then
    taker.limits = {}
    local any_limited = exists(key('limited'))
    for _, own in ipairs(taker.versions) do
      taker.limits[own] = any_limited and limit_of(taker.worker, own) or math.huge
    end
  end
  if nodes >= (taker.limits[version] or 0) then return false end
  return nodes <= taker.budget or nodes > largest_budgets(version, true).sure
end

local function cannot_write()
  local info = redis.pcall('INFO', 'persistence')
  return type(info) == 'string' and info:find('aof_last_write_status:err', 1, true)
end

-- `served` has what each kind of worker takes, by when the last of that kind would be missed.
local function fleet_obstacle(version)
  local kinds = call('ZRANGEBYSCORE', key('served'), now, '+inf')
  if not is_among(version, table.concat(kinds, ' ')) then
    -- Then the workers cannot even say that they are there.
    if cannot_write() then return 'disk' end
    return #kinds > 0 and 'other_version' or 'no_workers'
  end
  if (free_memory() or 1) <= 0 then return 'full' end
  return exists(key('preparing', version)) and 'preparing'
end

local obstacles = {}

-- What an open job or solve is waiting for, other than its turn.
local function obstacle(work)
  if is_out_of_time(work.owner) then return 'cpu_cap' end
  local version = work.version
  if obstacles[version] == nil then obstacles[version] = fleet_obstacle(version) end
  local found = obstacles[version]
  if found and (found ~= 'preparing' or work.state == 'queued') then return found end
  if exists(key('limited')) and tonumber(work.max_nodes) > largest_budgets(version).tried then
    return 'memory'
  end
end

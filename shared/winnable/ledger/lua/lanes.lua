-- Who goes next. Single deals go first. All other work waits in a lane, and the lane that has had
-- the least of the fleet's time, for its weight, is served. So no lane can starve another, however
-- many jobs come through it.
--
-- Each priority has two lanes. A job starts in the one for new jobs, where they go round in turn
-- and which may run a little ahead, so that a small job is done at once. It then moves to the other,
-- where the job that has had the fewest seconds goes next.
--
-- A lane has a line for each solver version, but one account of its time, in the hash `turns`.

-- A job is new for this many seconds of work, and a lane of new jobs may run this far ahead.
local NEW_SECONDS = 2

-- One new job's hard deal holds up the next new job for no longer than this.
local MOST_DEBT_SECONDS = 4

-- Ties go to the earlier lane.
local LANES = {'high:new', 'normal:new', 'low:new', 'high', 'batches', 'normal', 'low'}
local URGENT_LANES = {'singles', 'high:new', 'normal:new', 'low:new'}
local WEIGHTS = {high = 4, normal = 1, batches = 1, low = 0.25}

-- A job that no worker could take for a while is owed no more than this for it.
local MOST_CREDIT_SECONDS = 60

local function is_new(lane)
  return lane:sub(-4) == ':new'
end

local function weight_of(lane)
  return WEIGHTS[lane:match('^%a+')]
end

local function holds_solves(lane)
  return lane == 'singles' or lane == 'batches'
end

local SOLVES, READY = key('solves', ''), key('ready', '')

local function line_key(version, lane)
  return (holds_solves(lane) and SOLVES or READY) .. version .. ':' .. lane
end

-- One command, since most lines are empty and a busy fleet asks all the time.
local function any_waits(versions, lanes)
  local lines = {}
  for _, version in ipairs(versions) do
    for _, lane in ipairs(lanes) do lines[#lines + 1] = line_key(version, lane) end
  end
  return #lines > 0 and call('EXISTS', unpack(lines)) > 0
end

local function work_is_owed(version)
  return any_waits({version}, {'singles', unpack(LANES)})
end

local function versions_owed(versions)
  local owed = {}
  for _, version in ipairs(versions) do
    if work_is_owed(version) then table.insert(owed, version) end
  end
  return owed
end

local function turn_of(name)
  return tonumber(call('HGET', key('turns'), name))
end

local function advance(name, turn)
  if turn > (turn_of(name) or 0) then call('HSET', key('turns'), name, turn) end
end

local function next_ticket()
  return call('HINCRBY', key('turns'), 'tickets', 1)
end

-- A lane that was empty has saved up nothing, but for the lead that new jobs have.
local function lane_turn(lane)
  local lead = is_new(lane) and NEW_SECONDS / weight_of(lane) or 0
  return math.max(turn_of(lane) or -math.huge, (turn_of('clock') or 0) - lead)
end

local function charge_lane(lane, seconds)
  local turn = (turn_of(lane) or 0) + seconds / weight_of(lane)
  if is_new(lane) then
    turn = math.min(turn, (turn_of('clock') or 0) + MOST_DEBT_SECONDS / weight_of(lane))
  end
  call('HSET', key('turns'), lane, turn)
end

local function serve_lane(lease, seconds)
  local turn = lane_turn(lease.lane)
  advance('clock', turn)
  call('HSET', key('turns'), lease.lane, turn)
  lease.paid = seconds
  charge_lane(lease.lane, seconds)
end

-- The turn of the job that was served last in a lane.
local function last_turn(lane)
  return turn_of('last ' .. lane) or 0
end

local function leave_line(id)
  local version, lane = unpack(call('HMGET', job_key(id), 'version', 'lane'))
  if lane then call('ZREM', line_key(version, lane), id) end
  -- The one line of releases before 1.2.
  call('ZREM', key('ready', version), id)
end

local function join_line(id)
  local version, priority, before, had, turn = unpack(
    call('HMGET', job_key(id), 'version', 'priority', 'lane', 'had_seconds', 'turn'))
  local lane = (priority or 'normal') .. (tonumber(had or 0) < NEW_SECONDS and ':new' or '')
  if lane ~= before then
    leave_line(id)
  elseif call('ZSCORE', line_key(version, lane), id) then
    return
  end
  if is_new(lane) then
    turn = next_ticket()
  else
    -- A newcomer joins behind the others, or a stream of them would always be ahead.
    turn = lane == before and math.max(turn, last_turn(lane)) or last_turn(lane) + NEW_SECONDS
  end
  call('HSET', job_key(id), 'lane', lane, 'turn', turn)
  call('ZADD', line_key(version, lane), turn, id)
end

local function set_turn(lease, turn)
  call('HSET', job_key(lease.job), 'turn', turn)
  call('ZADD', line_key(lease.version, lease.lane), 'XX', turn, lease.job)
end

local function serve_job(lease, turn)
  if is_new(lease.lane) then return set_turn(lease, next_ticket()) end
  advance('last ' .. lease.lane, turn)
  set_turn(lease, math.max(turn, last_turn(lease.lane) - MOST_CREDIT_SECONDS) + lease.charged)
end

-- Puts the seconds that a chunk took in place of those that it was expected to.
local function charge_job(lease, seconds)
  charge_lane(lease.lane, seconds - lease.paid)
  call('HINCRBYFLOAT', job_key(lease.job), 'had_seconds', seconds)
  -- It may have left the lane of new jobs while this chunk was out.
  if job_field(lease.job, 'lane') ~= lease.lane then return end
  local turn = job_field(lease.job, 'turn') + seconds - lease.charged
  set_turn(lease, is_new(lease.lane) and next_ticket() or turn)
end

local function first_in_line(taker, version, lane)
  local line, place = line_key(version, lane), 0
  while true do
    local id, turn = unpack(call('ZRANGE', line, place, place, 'WITHSCORES'))
    if not id then return nil end
    local holder = key(holds_solves(lane) and 'solve' or 'job', id)
    local state, nodes = unpack(call('HMGET', holder, 'state', 'max_nodes'))
    if state ~= 'queued' and state ~= 'running' then
      -- A solve that has expired, or a job that an earlier release has ended.
      call('ZREM', line, id)
    elseif fits(taker, version, tonumber(nodes)) then
      return {id = id, turn = tonumber(turn), version = version, lane = lane}
    else
      place = place + 1
    end
  end
end

local function first_in_lane(taker, versions, lane)
  local first
  for _, version in ipairs(versions) do
    local work = first_in_line(taker, version, lane)
    if work and (not first or work.turn < first.turn) then first = work end
  end
  return first
end

-- The most urgent work that this taker can do.
local function next_work(taker)
  local versions = versions_owed(taker.versions)
  local single = first_in_lane(taker, versions, 'singles')
  if single then return single end
  local first, lowest
  for _, lane in ipairs(LANES) do
    local work = first_in_lane(taker, versions, lane)
    local turn = work and lane_turn(lane)
    if work and (not first or turn < lowest) then first, lowest = work, turn end
  end
  return first
end

-- How fast the work goes, and how often the fleet reports.

-- The fleet has stopped if no lease was granted, renewed or committed for this long.
local STOPPED_MS = 10000

-- A speed is deals over seconds, both fading with this time constant.
local FADE_MS = 10000

-- Up to this many cores, all goes at its usual rate. A larger fleet reports less often and takes
-- longer chunks, by the factor of its pace, so that Redis hears about as much from it.
local CORES_AT_FULL_RATE, SLOWEST_PACE = 200, 10

local function fleet_pace()
  local cores = tonumber(call('GET', key('cores', 'total')) or 0)
  return math.min(math.max(cores / CORES_AT_FULL_RATE, 1), SLOWEST_PACE)
end

-- Since when the fleet has worked on jobs without a stop, or nil. Also when it was last active.
local function working_since()
  local since, active = unpack(call('HMGET', key('totals'), 'working_ms', 'active_ms'))
  active = tonumber(active)
  return active and now - active < STOPPED_MS and tonumber(since) or nil, active
end

local function note_activity()
  local since, active = working_since()
  if not since then
    call('HSET', key('totals'), 'working_ms', now, 'active_ms', now)
  elseif now - active > 1000 then
    call('HSET', key('totals'), 'active_ms', now)
  end
  return since or now
end

-- Time counts from the holder's `start` field, and afresh after a stop of the whole fleet.
local function add_to_speed(name, start, since, deals, seconds)
  local faded, time, last, started = unpack(
    call('HMGET', name, 'faded_deals', 'faded_seconds', 'faded_ms', start))
  local weight, gap = 0, math.max((now - math.max(since, started or 0)) / 1000, seconds)
  if time and tonumber(last) >= since then
    gap = math.max(now - last, 0) / 1000
    weight = math.exp(-1000 * gap / FADE_MS)
  end
  call('HSET', name, 'faded_deals', (faded or 0) * weight + deals,
    'faded_seconds', (time or 0) * weight + gap, 'faded_gap', gap, 'faded_ms', now)
end

-- What new work is refused for: Redis's memory, the number of open jobs, and its owner's caps.

-- What a stored byte takes with its share of a block's overhead, rounded up.
local BLOCK_OVERHEAD = 1.05

-- Kept free for the broker, the leases and a job's tallies.
local SPARE_BYTES = 1048576

-- A job with tries stores a second byte.
local function bytes_a_deal(tries)
  return (tries and 2 or 1) * BLOCK_OVERHEAD
end

-- Refuses work that would not fit beside what the other open jobs are still going to store.
local function lack_of_space(id, deals, tries, bytes)
  local free = free_memory()
  if not free then return nil end
  for _, other in ipairs(call('SMEMBERS', key('open'))) do
    if other ~= id then
      free = free - deals_owed(other) * bytes_a_deal(job_field(other, 'tries'))
    end
  end
  local space = math.floor((free - SPARE_BYTES - bytes) / bytes_a_deal(tries))
  if space < deals then return refuse('no_space', {space = math.max(space, 0), deals = deals}) end
end

local function too_many_jobs(owner, opened, max_open)
  if opened > 0 and call('SCARD', key('open')) + opened > max_open then
    return refuse('too_many_jobs', {limit = max_open})
  end
  return past_a_cap(owner, opened)
end

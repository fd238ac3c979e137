-- Takes over the work of earlier solver versions, and of releases before 1.2.
--
-- Those releases keep one line of jobs and one of solves for a version, `ready:V` and `solves:V`,
-- and look nowhere else. We only ever take work out of them. So their workers go on with what
-- their own API accepted, until one of ours is there, and never see work that they would misread.

local function hand_over(id, version)
  local before, done = unpack(call('HMGET', job_key(id), 'version', 'done'))
  if before == version then return end
  leave_line(id)
  if tonumber(done or 0) > 0 then note_version(id, before) end
  call('HSET', job_key(id), 'version', version)
  -- What the earlier version is still solving would be counted without being noted.
  revoke_leases(id)
end

local function take_over_solves(line, lane, version)
  local waiting = call('ZRANGE', line, 0, -1, 'WITHSCORES')
  call('DEL', line)
  for index = 1, #waiting, 2 do
    local id, turn = waiting[index], tonumber(waiting[index + 1])
    if exists(key('solve', id)) then
      -- In the one line, single deals stood up to zero and batches behind it.
      local its_lane = lane or (turn <= 0 and 'singles' or 'batches')
      call('HSET', key('solve', id), 'version', version, 'lane', its_lane)
      queue_solve(id, turn)
    end
  end
end

local function needs_taking_over(heirs)
  local lines = {}
  for earlier, version in pairs(heirs) do
    table.insert(lines, key('ready', earlier))
    table.insert(lines, key('solves', earlier))
    if earlier ~= version and work_is_owed(earlier) then return true end
  end
  return call('EXISTS', unpack(lines)) > 0 or not books_are_whole()
end

local function take_over(heirs)
  if not needs_taking_over(heirs) then return end
  for _, id in ipairs(call('HKEYS', key('books'))) do
    if call('SISMEMBER', key('open'), id) == 0 then
      unbook(id)
      call('SREM', key('sizing'), id)
    end
  end
  for earlier, version in pairs(heirs) do
    call('DEL', key('ready', earlier))
    take_over_solves(key('solves', earlier), nil, version)
    if earlier ~= version then
      for _, lane in ipairs({'singles', 'batches'}) do
        take_over_solves(line_key(earlier, lane), lane, version)
      end
      for _, lane in ipairs(LANES) do call('DEL', line_key(earlier, lane)) end
    end
  end
  for _, id in ipairs(call('SMEMBERS', key('open'))) do
    local version = heirs[job_field(id, 'version')]
    book(id)
    if version then
      call('SREM', key('pilots'), id)
      hand_over(id, version)
      settle(id)
    end
  end
end

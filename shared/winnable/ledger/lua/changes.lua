-- More work for a job that exists. Python decides what that is to be, in `lifecycle` and `sizing`.

local function hand_over(id, version)
  local before, path = unpack(call('HMGET', job_key(id), 'version', 'path'))
  if before == version then return end
  -- What the earlier version is still solving must not be counted as this one's.
  revoke_leases(id)
  dequeue(path, before)
  call('HSET', job_key(id), 'version', version)
end

local function begin_retry(id, fields)
  drop_retry(id)
  call('HDEL', job_key(id), 'timed_deals', 'timed_seconds', 'previous_max_nodes')
  for field, value in pairs(fields) do call('HSET', job_key(id), field, value) end
  if fields.retrying == '0' then return end
  call('DEL', job_key(id, 'shown', 'unknown'))
  if job_field(id, 'losses_in_doubt') then call('DEL', job_key(id, 'shown', 'lost')) end
  owe_retry(id)
end

-- Applies a change if the fields that it was decided on are still as `expected`. Without
-- `max_open` it is no new work, and no limit holds.
function op.change(args)
  local id, job = args.id, view(args.id)
  if job.refused or job.change_call == args.call then return job end
  for field, value in pairs(args.expected) do
    if (job[field] or '') ~= value then return {stale = true} end
  end
  local unsolved = args.only_retry and 0 or args.deals - (job.done or 0)
  local refusal = args.max_open and (
    too_many_jobs(job.owner, OPEN[job.state] and 0 or 1, args.max_open)
    or lack_of_space(id, unsolved, job.tries, 0))
  if refusal then return refusal end

  call('HSET', job_key(id), 'change_call', args.call)
  if args.only_retry and args.new_retry and args.new_retry.retrying == '0' then
    begin_retry(id, args.new_retry)
    return view(id)
  end
  hand_over(id, args.version)
  if args.new_retry then begin_retry(id, args.new_retry) end
  if args.only_retry then park(id) else unpark(id) end
  grow(id, args.deals)
  start_work(id)
  return view(id)
end

-- Gives a job its next size, when it has finished a round of `args.after` deals. Any worker may;
-- only the first has an effect.
function op.size(args)
  local id = args.id
  if tonumber(job_field(id, 'deals')) ~= args.after then return end
  if call('SREM', key('sizing'), id) == 0 then return end
  if args.final then call('HDEL', job_key(id), 'pilot') end
  grow(id, args.deals)
  start_work(id)
end

function op.set_audit(args, audit)
  if exists(job_key(args.id)) then call('HSET', job_key(args.id), 'audit', audit) end
  return view(args.id)
end

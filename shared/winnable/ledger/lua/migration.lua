-- Takes a ledger from format 1 to format 2, in the steps that migration.py calls.
--
-- The first step stamps the new format, so programs that know only format 1 stop there. Until the
-- last, the key `migration` says how far it has come, and every other operation is refused. Each
-- step acts only if the migration stands where its caller saw it, so any number may take part.

local function progress()
  return {stage = call('GET', key('migration')) or nil}
end

function op.migration_begin()
  if call('GET', key('format')) == '1' then
    call('MSET', key('format'), FORMAT, key('migration'), 'sweep')
  end
  return progress()
end

-- Deletes keys that only said who was doing what, and what is made anew from the jobs.
function op.migration_sweep(args)
  if progress().stage == 'sweep' then
    if #args.keys > 0 then call('UNLINK', unpack(args.keys)) end
    if args.is_last then call('SET', key('migration'), 0) end
  end
  return progress()
end

function op.migration_read(args)
  local jobs = {}
  local found = call('ZRANGEBYSCORE', key('jobs'), '(' .. args.stage, '+inf', 'LIMIT', 0, args.limit)
  for index, id in ipairs(found) do
    jobs[index] = read_hash(job_key(id))
    jobs[index].id = id
  end
  return {jobs = jobs}
end

local function migrate_job(id, fields)
  local ticket = call('ZSCORE', key('jobs'), id)
  call('HDEL', job_key(id), 'lane', 'turn', 'retry_call', 'faded_deals', 'faded_ms')
  for field, value in pairs(fields) do call('HSET', job_key(id), field, value) end
  set_job_path(id, ticket)
  for old, part in pairs({decks = 'cards', names = 'names'}) do
    if exists(job_key(id, old)) then
      call('RENAME', job_key(id, old), decks_key(id, part))
      use_decks(id, id)
    end
  end
  for _, token in ipairs(call('SMEMBERS', job_key(id, 'leases'))) do
    local lease = read_lease(token)
    if lease then owe(id, lease) end
  end
  call('DEL', job_key(id, 'leases'))
  if OPEN[job_field(id, 'state')] then
    call('SADD', key('open'), id)
    settle(id)
  end
  call('SET', key('migration'), ticket)
end

-- The stage is by now the place of the last job that was migrated. No jobs means that none is left.
function op.migration_write(args)
  if progress().stage == args.stage then
    for _, job in ipairs(args.jobs) do migrate_job(job.id, job.fields) end
    if #args.jobs == 0 then call('UNLINK', key('leases'), key('migration')) end
  end
  return progress()
end

-- Takes in a job that was solved elsewhere. Its bytes come first, in pieces, under an id that
-- nobody knows yet. They expire unless the job follows, so it appears whole or not at all.

local STAGED_SECONDS = 3600

local function staged_key(id)
  return job_key(id, 'staged')
end

function op.stage(args, outcomes, tries_won)
  if exists(job_key(args.id)) then return end
  local refusal = lack_of_space(args.id, args.deals_left, #tries_won > 0, 0)
  if refusal then return refusal end
  for part, bytes in pairs({outcomes = outcomes, tries = tries_won}) do
    if #bytes > 0 then store_bytes(job_key(args.id, part), args.start, bytes) end
    call('EXPIRE', job_key(args.id, part), STAGED_SECONDS)
  end
  call('SADD', staged_key(args.id), args.start)
  call('EXPIRE', staged_key(args.id), STAGED_SECONDS)
end

function op.take_in(args)
  local id = args.id
  if exists(job_key(id)) then return view(id) end
  -- Redis may have lost some in a power cut meanwhile.
  if call('SCARD', staged_key(id)) ~= args.pieces then return refuse('lost_pieces') end
  local refusal = lack_of_decks(args.decks)
  if refusal then return refusal end

  call('DEL', staged_key(id))
  for _, part in ipairs({'outcomes', 'tries'}) do call('PERSIST', job_key(id, part)) end
  add_job(args)
  keep_summary(id, args)
  add_all(job_key(id), args.counts)
  if args.done > 0 then
    call('HSET', job_key(id), 'done', digits(args.done), 'frontier', digits(args.done),
      'unbroken', digits(args.done),
      'unbroken_won', args.counts.won, 'unbroken_unknown', args.counts.unknown)
  end
  local deals = tonumber(args.fields.deals)
  if args.done < deals then owe(id, {start = args.done, stop = deals}) end
  for _, offset in ipairs(args.crashed) do call('ZADD', job_key(id, 'crashed'), offset, offset) end
  if args.fields.retrying then owe_retry(id) end
  return view(id)
end

-- Own decks and their names. They are stored under a digest, once for all the jobs that use them.
-- They come ahead of their job, in pieces, and expire unless it follows.

local STAGED_DECKS_SECONDS = 600

local function decks_key(digest, part)
  return key('decks', digest, part)
end

local function expire_unless_used(digest)
  if exists(decks_key(digest, 'jobs')) then return end
  for _, part in ipairs({'cards', 'names'}) do
    call('EXPIRE', decks_key(digest, part), STAGED_DECKS_SECONDS)
  end
end

function op.stage_cards(args, cards)
  local name = decks_key(args.digest, 'cards')
  if not exists(name) then
    local refusal = lack_of_space(nil, args.deals, false, args.bytes)
    if refusal then return refusal end
    call('SET', name, cards)
  end
  expire_unless_used(args.digest)
  return {blocks = call('LLEN', decks_key(args.digest, 'names'))}
end

function op.stage_names(args, block)
  local name = decks_key(args.digest, 'names')
  if call('LLEN', name) == args.index then call('RPUSH', name, block) end
  expire_unless_used(args.digest)
end

-- The last other job that used them may have been deleted meanwhile.
local function lack_of_decks(decks)
  if not decks then return nil end
  local has_names = call('LLEN', decks_key(decks.digest, 'names')) == decks.blocks
  if not (has_names and exists(decks_key(decks.digest, 'cards'))) then
    return refuse('lost_pieces')
  end
end

local function use_decks(id, digest)
  call('HSET', job_key(id), 'decks', digest)
  call('SADD', decks_key(digest, 'jobs'), id)
  for _, part in ipairs({'cards', 'names'}) do call('PERSIST', decks_key(digest, part)) end
end

-- Gives about the bytes that this frees.
local function release_decks(id)
  local digest = job_field(id, 'decks')
  if not digest then return 0 end
  call('SREM', decks_key(digest, 'jobs'), id)
  if exists(decks_key(digest, 'jobs')) then return 0 end
  local bytes = call('STRLEN', decks_key(digest, 'cards'))
  call('UNLINK', decks_key(digest, 'cards'), decks_key(digest, 'names'))
  return bytes
end

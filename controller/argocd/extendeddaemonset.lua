-- Argo CD gives a check Lua 5.1 with no `string` or `math`.
local status = obj.status or {}

local WAITS_FOR_A_PERSON = {
  AwaitingGate = true,
  AwaitingPromotion = true,
  CanaryPaused = true,
  UpdatePaused = true,
  Frozen = true,
}

-- A status about an earlier spec would pass a new template, or fail a mended one.
if status.observedGeneration == obj.metadata.generation then
  -- Exactly one of the three is True.
  for _, condition in ipairs(status.conditions or {}) do
    local word
    if condition.type == "Ready" then
      word = "Healthy"
    elseif condition.type == "Stalled" then
      word = "Degraded"
    elseif condition.type == "Reconciling" then
      word = WAITS_FOR_A_PERSON[condition.reason or ""] and "Suspended" or "Progressing"
    end
    if word and condition.status == "True" then
      return { status = word, message = condition.message }
    end
  end
end
return { status = "Progressing", message = "mcad has not looked at this spec." }

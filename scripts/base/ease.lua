-- The named easings: each maps 0..1 to 0..1. It is not part of the API.
local check = require("check")

local EASES = {
  linear = function(x) return x end,
  sine = function(x) return (1 - math.cos(math.pi * x)) / 2 end,
  ["in"] = function(x) return x * x end,
  out = function(x) return x * (2 - x) end,
  -- A fall, then three hops, each half as long and a quarter as high as the one before.
  bounce = function(x)
    local time, half = x * 2.75 - 1, 0.5
    if time < 0 then return (time + 1) ^ 2 end
    while time > 2 * half and half > 0.2 do time, half = time - 2 * half, half / 2 end
    return 1 - half ^ 2 + (time - half) ^ 2
  end,
  elastic = function(x) return 1 - (1 - x) * 2 ^ (-7 * x) * math.cos(x * math.pi * 6.5) end,
}

---@param ease? string|fun(x: number): number
---@return fun(x: number): number
return function(ease)
  if type(ease) == "function" then return ease end
  return check.choice("there is no ease", ease or "linear", EASES)
end

-- A Catmull-Rom curve, travelled at even speed. It is not part of the API.
local SAMPLES = 96

---The curve from `b` to `c`, on the way from `a` to `d`.
---@param a vector
---@param b vector
---@param c vector
---@param d vector
---@return fun(share: number): vector at The point at a share of the length.
---@return number length
return function(a, b, c, d)
  local leaving, arriving, chord = (c - a) / 2, (d - b) / 2, c - b
  local function point(u)
    return b + chord * (u * u * (3 - 2 * u)) + leaving * (u * (1 - u) ^ 2) - arriving * (u * u * (1 - u))
  end

  local lengths = { [0] = 0 }
  for i = 1, SAMPLES do
    lengths[i] = lengths[i - 1] + vector.magnitude(point(i / SAMPLES) - point((i - 1) / SAMPLES))
  end

  local function at(share)
    local distance, low, high = share * lengths[SAMPLES], 0, SAMPLES
    while high - low > 1 do
      local middle = math.floor((low + high) / 2)
      if lengths[middle] <= distance then low = middle else high = middle end
    end
    return point((low + (distance - lengths[low]) / math.max(lengths[high] - lengths[low], 1e-9)) / SAMPLES)
  end
  return at, lengths[SAMPLES]
end

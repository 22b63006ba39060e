-- A square of COUNT platforms with a rider on the first. The benchmark defines COUNT and MOVING.
local side = math.ceil(math.sqrt(COUNT))
for i = 0, COUNT - 1 do
  local home = vec3(i % side * 6, 0, math.floor(i / side) * 6)
  platform("tile " .. i, {
    size = vec3(2, 0.5, 2),
    position = MOVING and function(t) return home + vec3(math.sin(t + i), 0.5 * math.sin(2 * t + i), 0) end or home,
    rotation = MOVING and function(t) return vec3(0, 30 * t, 0) end or nil,
  })
end
player.spawn = vec3(0, 0.3, 0)

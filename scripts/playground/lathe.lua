---A mesh made by turning a profile about Y, for `shape`.
---@param profile number[][] A list of { radius, height }.
---@param sides? integer
---@param degrees? number Less than 360 leaves a gap.
---@return Shape
return function(profile, sides, degrees)
  sides = sides or 32
  local vertices, triangles, count = {}, {}, #profile
  for side = 0, sides do
    local angle = math.rad((degrees or 360) * side / sides)
    for i, point in ipairs(profile) do
      table.insert(vertices, vec3(point[1] * math.cos(angle), point[2], point[1] * math.sin(angle)))
      if side > 0 and i > 1 then
        local here = #vertices
        for _, index in ipairs({ here, here - 1, here - count, here - 1, here - count - 1, here - count }) do
          table.insert(triangles, index)
        end
      end
    end
  end
  return { vertices = vertices, triangles = triangles }
end

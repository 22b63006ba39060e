local SEGMENTS, LANES = 120, 6

---A Möbius strip that lies flat where it is nearest to +Z.
---@param radius number
---@param width number
---@return { shape: Shape, above: fun(degrees: number, height: number): vector }
return function(radius, width)
  -- The middle of the strip, the way across it, and the way out of it.
  local function frame(degrees)
    local angle, up = math.rad(degrees), vec3(0, 1, 0)
    local outward, lean, lift = vec3(math.sin(angle), 0, math.cos(angle)), math.cos(angle / 2), math.sin(angle / 2)
    return outward * radius, outward * lean + up * lift, up * lean - outward * lift
  end

  local vertices, triangles = {}, {}
  for segment = 0, SEGMENTS do
    local middle, across = frame(360 * segment / SEGMENTS)
    for lane = 0, LANES do
      table.insert(vertices, middle + across * (width * (lane / LANES - 0.5)))
      if segment > 0 and lane > 0 then
        local here, behind = #vertices, #vertices - LANES - 1
        for _, index in ipairs({ here, here - 1, behind, here - 1, behind - 1, behind }) do
          table.insert(triangles, index)
        end
      end
    end
  end

  local function above(degrees, height)
    local middle, _, normal = frame(degrees)
    return middle + normal * height
  end
  return { shape = { vertices = vertices, triangles = triangles }, above = above }
end

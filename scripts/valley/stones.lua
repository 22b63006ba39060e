-- The valley's palette and masonry. Only paving can be walked on, so a wall is a way only where it is paved.
local stones = {
  SAND = "#fff1dc", ROSE = "#f4a9b0", PLUM = "#b58bc4", TEAL = "#58c4bd", GOLD = "#ffc94d", LEAF = "#8fd19e",
  SHADE = "#6b5b95",
}

local WATER = -5.5

---Something to look at, in plain colour.
function stones.decor(fields)
  fields.walkable, fields.texture = false, false
  return platform(fields)
end

function stones.paving(name, fields)
  fields.color, fields.texture = fields.color or stones.SAND, false
  return platform(name, fields)
end

---A square tower that rises from the lake to just under `top`, with a cornice and windows.
function stones.tower(top, width, color)
  local height = top.y - 0.2 - WATER
  local middle = vec3(top.x, WATER + height / 2, top.z)
  stones.decor({ size = vec3(width, height, width), position = middle, color = color })
  stones.decor({
    size = vec3(width + 0.5, 0.5, width + 0.5), position = vec3(top.x, WATER, top.z), color = stones.SAND,
  })
  for y = top.y - 2, WATER + 2, -3 do
    local window = vec3(top.x + width / 2, y, top.z)
    stones.decor({ size = vec3(0.04, 0.9, 0.6), position = window, color = stones.SHADE })
    stones.decor({
      shape = "cylinder", size = vec3(0.6, 0.04, 0.6), position = window + vec3(0, 0.45, 0), rotation = vec3(0, 0, 90),
      color = stones.SHADE,
    })
  end
end

---A tower with a paved top.
function stones.terrace(name, top, width, color)
  stones.tower(top, width, color)
  return stones.paving(name, { size = vec3(width, 0.2, width), position = top - vec3(0, 0.1, 0) })
end

function stones.cypress(foot, height)
  stones.decor({
    shape = "cylinder", size = vec3(0.15, 0.6, 0.15), position = foot + vec3(0, 0.3, 0), color = stones.SHADE,
  })
  stones.decor({
    shape = "sphere", size = vec3(0.8, height, 0.8), position = foot + vec3(0, 0.4 + height / 2, 0),
    color = stones.LEAF,
  })
end

function stones.dome(foot, width)
  stones.decor({ size = vec3(width + 0.3, 0.2, width + 0.3), position = foot - vec3(0, 0.1, 0), color = stones.SAND })
  stones.decor({ shape = "sphere", size = vec3(1, 1.3, 1) * width * 0.85, position = foot, color = stones.TEAL })
  stones.decor({
    shape = "sphere", size = vec3(0.25, 0.7, 0.25), position = foot + vec3(0, width * 0.6, 0), color = stones.GOLD,
  })
end

---The lake, with lily pads adrift on it.
function stones.lake()
  stones.decor({ size = vec3(160, 1, 160), position = vec3(0, WATER - 0.5, 0), color = "#a8dede", solid = false })
  for i = 1, 16 do
    local angle, reach, width = i * 2.4, 9 + i % 5 * 2.2, 0.7 + i % 3 * 0.35
    local pad = stones.decor({
      shape = "cylinder", size = vec3(width, 0.05, width), color = stones.LEAF, solid = false,
      position = function(t)
        return vec3(math.cos(angle) * reach + math.sin(t / 3 + i) / 4, WATER, math.sin(angle) * reach)
      end,
    })
    if i % 3 == 2 then
      stones.decor({ parent = pad, shape = "sphere", size = vec3(0.4, 0.4, 0.4), color = stones.ROSE, solid = false })
    end
  end
end

return stones

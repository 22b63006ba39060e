-- SCENE names a level to find a path across, or a pack of 100 among pillars.
-- luacheck: read globals SCENE
local scenes = {}

local function send(goal)
  on("tick", function()
    if world.time > 0.5 and not player.route then player:walk_to(goal) end
  end)
end

-- 100 by 100 tiles with cracks between them, of which a quarter are raised too high to step onto.
function scenes.tiles()
  for i = 0, 9999 do
    local x, z = i % 100, math.floor(i / 100)
    local is_raised = math.random() < 0.25 and math.min(x, z) < 97 and math.max(x, z) > 2
    platform({ size = vec3(1.95, 2, 1.95), position = vec3(x * 2, is_raised and 0.5 or -1, z * 2) })
  end
  send(vec3(198, 0, 198))
end

-- 10,000 walls, with one way between any two rooms.
function scenes.maze()
  platform({ size = vec3(200, 1, 200), position = vec3(99, -0.5, 99) })
  for i = 0, 9999 do
    local x, z = i % 100, math.floor(i / 100)
    local opens_east = z == 99 or (x < 99 and math.random() < 0.5)
    local size = opens_east and vec3(2.2, 2, 0.2) or vec3(0.2, 2, 2.2)
    platform({ size = size, position = vec3(x * 2, 1, z * 2) + (opens_east and vec3(0, 0, 1) or vec3(1, 0, 0)) })
  end
  send(vec3(198, 0, 0))
end

-- Hills of 200,000 triangles, some too steep to climb.
function scenes.mesh()
  local function height(x, z) return 4 * math.sin(x / 5) * math.sin(z / 3) end
  local vertices, triangles, row = {}, {}, 318
  for i = 0, row * row - 1 do
    local x, z = i % row * 0.6 - 5, math.floor(i / row) * 0.6 - 5
    vertices[i + 1] = vec3(x, height(x, z), z)
    if i % row < row - 1 and i < row * (row - 1) then
      for _, corner in ipairs({ 1, row + 1, 2, 2, row + 1, row + 2 }) do triangles[#triangles + 1] = i + corner end
    end
  end
  platform({ shape = { vertices = vertices, triangles = triangles } })
  player.spawn = vec3(0, 0.2, 0)
  send(vec3(55 * math.pi, 0, 54 * math.pi))
end

local function pack(fields)
  platform({ size = vec3(400, 1, 400), position = vec3(0, -0.5, 0) })
  for i = 0, 99 do
    platform({ size = vec3(2, 3, 2), position = vec3(i % 10 * 10 - 45, 1.5, math.floor(i / 10) * 10 - 45) })
    local spawn = vec3(i % 10 * 10 - 40, 0, math.floor(i / 10) * 10 - 40)
    character({ spawn = spawn, speed = 3, control = fields.control, update = fields.update })
  end
  player.spawn = vec3(30, 0, 2)
  player.control = function() return vec3(-math.sin(world.time / 5), 0, math.cos(world.time / 5)) end
end

function scenes.chasers()
  pack({ update = function(self) self:walk_to(player.position) end })
end

function scenes.walkers()
  pack({ control = function(_, self) return vector.normalize(player.position - self.position) end })
end

scenes[SCENE]()

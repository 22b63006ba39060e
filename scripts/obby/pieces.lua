-- The pieces of the course. Each takes the spot of ground that it stands on.
local motion = require("base:motion")
local sequence = require("base:sequence")

local pieces = { coins = 0 }
state.coins = state.coins or 0

local UP = vec3(0, 1, 0)

---An island that becomes the spawn once it is stood on.
---@param name string
---@param at vector
---@param size vector
function pieces.checkpoint(name, at, size)
  local corner = at + vec3(0.6 - size.x / 2, 0, 0)
  platform({
    shape = "cylinder", size = vec3(0.12, 3, 0.12), position = corner + UP * 1.5, color = "#fff6e5",
    solid = false,
  })
  local flag = platform({
    shape = "wedge", size = vec3(0.06, 0.8, 1.2), position = corner + vec3(0.6, 2.6, 0),
    rotation = vec3(0, 90, 0), solid = false,
  })
  platform({
    shape = "sphere", size = vec3(size.x - 0.5, 5, size.z - 0.5), position = at - UP * 2.6, color = "#ffcfa3",
  })
  platform(name, {
    size = size, position = at - UP * (size.y / 2), color = "#bfe6b0",
    on_enter = function()
      player.spawn = at
      flag.color = "#f4877e"
    end,
  })
end

---@param at vector
---@param size vector
function pieces.lava(at, size)
  platform({ size = size, position = at, color = "#ff9d85", on_touch = function() player:respawn() end })
  for i = 1, 12 do
    platform({
      shape = "sphere", color = "#ffd27a", solid = false,
      position = at + size * vec3(math.random() * 0.8 - 0.4, 0.5, math.random() * 0.8 - 0.4),
      scale = function(t) return (t / 2 + i / 12) % 1 end,
    })
  end
end

---@param at vector
function pieces.coin(at)
  pieces.coins = pieces.coins + 1
  platform("coin " .. pieces.coins, {
    shape = "cylinder", size = vec3(0.8, 0.12, 0.8), position = at + UP * 1.1, color = "#ffd84d", solid = false,
    rotation = function(t) return vec3(90, 160 * t, 0) end,
    on_enter = function(self)
      state.coins = state.coins + 1
      world.play("base:sounds/coin.wav")
      self:remove()
    end,
  })
end

---Gives way soon after it is stood on, and comes back.
---@param at vector
function pieces.crumbling_tile(at)
  platform({
    size = vec3(3, 0.4, 3), position = at - UP * 0.2, color = "#ffe699",
    update = sequence({
      sequence.wait_until(function(self) return self.occupied end),
      sequence.call(function(self) self.color = "#f4978e" end),
      sequence.wait(0.9),
      sequence.call(function(self) self.enabled = false end),
      sequence.wait(2.5),
      sequence.call(function(self) self.enabled, self.color = true, "#ffe699" end),
      loop = true,
    }),
  })
end

---A door in a wall. Its clock stands still until something sets its `rate`.
---@param at vector
---@return Platform
function pieces.door(at)
  for _, side in ipairs({ -1, 1 }) do
    platform({
      size = vec3(4.5, 3.4, 0.8), position = at + vec3(3.75 * side, 1.7, 0), color = "#c9b6f2",
      blocks_camera = false,
    })
  end
  return platform("door", {
    size = vec3(3, 3, 0.4), color = "#f7a8b8", rate = 0, blocks_camera = false,
    position = motion.path({ at + UP * 1.5, at + vec3(3.1, 1.5, 0), speed = 3, ease = "sine", loop = "once" }),
  })
end

---@param at vector
---@param door Platform
function pieces.switch(at, door)
  platform("switch", {
    shape = "cylinder", size = vec3(1.8, 0.3, 1.8), position = at, color = "#f7a8b8", label = "Switch",
    on_enter = function(self)
      if door.rate == 0 then world.play("base:sounds/switch.wav") end
      door.rate = 1
      self.color, self.label = "#a8e6cf", nil
    end,
  })
end

---Tips under the player's weight. It hangs just below its hinge, so it levels out when left alone.
---@param at vector
function pieces.seesaw(at)
  local log = platform({
    shape = "cylinder", size = vec3(1.2, 3.6, 1.2), position = at - UP * 0.9, rotation = vec3(0, 0, 90),
    color = "#8d7bb5",
  })
  local plank = prop("seesaw", { size = vec3(3, 0.3, 10), position = at - UP * 0.15, color = "#a6d8f7", mass = 500 })
  joint({ kind = "hinge", a = plank, b = log, at = at + UP * 0.15, axis = vec3(1, 0, 0), limits = { -10, 10 } })
end

---@param at vector
---@param speed number
function pieces.bounce_pad(at, speed)
  platform("bounce pad", {
    shape = "cylinder", size = vec3(2.4, 0.3, 2.4), position = at, color = "#f78fc0", label = "Bounce",
    on_enter = function() player:launch(UP * speed) end,
  })
end

---@param at vector
function pieces.press(at)
  local raised, lowered = at + UP * 4.2, at + UP * 1.05
  for _, side in ipairs({ -1, 1 }) do
    platform({
      size = vec3(0.6, 6.5, 0.6), position = at + vec3(1.9 * side, 2.25, 0), color = "#8d7bb5",
      blocks_camera = false,
    })
  end
  platform("press", {
    size = vec3(3, 2, 3), color = "#f4978e", blocks_camera = false,
    position = motion.keyframes({
      { 0, raised }, { 1.8, raised }, { 2, lowered }, { 2.4, lowered }, { 3.2, raised }, loop = "loop",
    }),
  })
end

---@param at vector
function pieces.finish(at)
  platform("finish", {
    shape = "cylinder", size = vec3(8, 1, 8), position = at - UP * 0.5, color = "#ffd84d", label = "Finish",
    on_enter = function()
      if state.finished then return end
      state.finished = true
      world.play("base:sounds/win.wav")
      world.saved.best = math.min(world.saved.best or math.huge, state.time)
      print(("Finished in %.1f s with %d coins"):format(state.time, state.coins))
      for i = 1, 24 do
        local spot = at + vec3(math.random() * 6 - 3, 4 + i / 5, math.random() * 6 - 3)
        prop({
          shape = "sphere", size = vec3(0.4, 0.4, 0.4), position = spot, mass = 0.2,
          color = i % 2 == 0 and "#f7a8b8" or "#a6d8f7",
        })
      end
    end,
  })
end

return pieces

-- Grumps walk their rounds, and some give chase. Landing on one sends it away.
local patrol = require("base:patrol")

local grumps = {}

local TEMPERS = {
  gentle = { speed = 1.4, sight = 0 },
  normal = { speed = 2.2, sight = 7 },
  fierce = { speed = 3.4, sight = 12 },
}
local temper = TEMPERS[world.settings.difficulty]
local KING_HEALTH, DAZED_SECONDS = 3, 2.5

---Makes an `on_touch`. The player bounces off the top of a grump, and is hurt by any other side.
---@param when_stomped fun(self: Character)
---@return fun(self: Character, normal: vector, who: Who)
local function stompable(when_stomped)
  return function(self, normal, who)
    if who ~= player then return end
    if vector.dot(normal, self.up) > 0.4 then
      world.play("sounds/squash.ogg", { at = self.position })
      world.burst(player.position, { count = 50, color = "#b79cf0", direction = self.up, spread = 100, speed = 7 })
      player:launch(player.move * player.speed + self.up * player.jump_speed)
      return when_stomped(self)
    end
    world.play("base:sounds/thud.wav")
    camera:shake(0.2, 0.4)
    if world.settings.difficulty == "gentle" then player:launch(normal * 3 + player.up * 4) else player:respawn() end
  end
end

---Walks from point to point. With `on`, they are in that world's space, and it chases a player who stands there.
---@param round table The fields of a patrol.
function grumps.add(round)
  local home, walk_round = round.on, patrol(round)
  character({
    spawn = home and home:to_world(round[1]) or round[1], gravity_free = home ~= nil,
    model = "models/grump.glb", radius = 0.5, height = 1.1, speed = temper.speed, tags = { "grump" },
    on_touch = stompable(function(self) self:remove() end),
    update = function(self, dt)
      local is_in_sight = vector.magnitude(player.position - self.position) < temper.sight
      if home and player.ground == home and is_in_sight then return self:walk_to(player.position, home) end
      walk_round(self, dt)
    end,
  })
end

---The king is too tall for a plain jump. Each stomp dazes him, shrinks his world, and makes him faster.
---@param home Platform
---@param when_beaten fun()
---@return Character
function grumps.king(home, when_beaten)
  local on_touch = stompable(function(self)
    self.state.health, self.state.dazed = self.state.health - 1, DAZED_SECONDS
    camera:shake(0.4, 0.7)
    self.enabled = self.state.health > 0
    if not self.enabled then when_beaten() end
  end)
  local king = character("king", {
    spawn = home:to_world(vec3(0, home.size.y / 2, 0)), gravity_free = true, enabled = false, speed = temper.speed,
    model = "models/king.glb", radius = 1.2, height = 2.6, spawn_yaw = 180, state = { health = KING_HEALTH, dazed = 0 },
    on_touch = function(self, normal, who)
      if self.state.dazed == 0 then on_touch(self, normal, who) end
    end,
    update = function(self, dt)
      local own = self.state
      own.dazed = math.max(0, own.dazed - dt)
      local stomps, daze = KING_HEALTH - own.health, own.dazed / DAZED_SECONDS
      self.glow, self.stretch, home.scale = daze, vec3(1, 1 - daze / 2, 1), 1 - (stomps - daze) / 10
      self.speed = daze > 0 and 0 or temper.speed + stomps * 0.7
      if player.ground == home then self:walk_to(player.position, home) end
    end,
  })
  local card = panel("king's health", {
    text = "The Grump King", width = "40%", enabled = false,
    update = function(self) self.enabled = king.enabled end,
  })
  local bar = panel({ parent = card, height = 16, padding = 2, background = "#0008" })
  local function share() return 100 * king.state.health / KING_HEALTH .. "%" end
  panel("king's bar", { parent = bar, background = "#ff5c7c", width = share })
  return king
end

return grumps

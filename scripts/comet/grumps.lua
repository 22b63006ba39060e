-- Grumps walk their rounds, and some give chase. Landing on one sends it away.
local patrol = require("base:patrol")
local parts = require("parts")

local grumps = {}

local TEMPERS = {
  gentle = { speed = 1.4, sight = 0 },
  normal = { speed = 2.2, sight = 7 },
  fierce = { speed = 3.4, sight = 12 },
}
local temper = TEMPERS[world.settings.difficulty]
local DAZED_SECONDS = 2.5

---Makes an `on_touch`. The player bounces off the top of a grump, and is hurt by any other side.
---@param when_stomped fun(self: Character)
---@return fun(self: Character, normal: vector, who: Who)
local function stompable(when_stomped)
  return function(self, normal, who)
    if who ~= player then return end
    if vector.dot(normal, self.up) > 0.4 then
      world.play("sounds/squash.ogg", { at = self.position })
      player:launch(player.move * player.speed + self.up * player.jump_speed)
      when_stomped(self)
    elseif world.settings.difficulty == "gentle" then
      world.play("base:sounds/thud.wav")
      player:launch(normal * 3 + player.up * 4)
    else
      world.play("base:sounds/thud.wav")
      player:respawn()
    end
  end
end

---Walks from point to point. With `on`, they are in that world's space, and it chases a player who stands there.
---@param round table The fields of a patrol.
function grumps.add(round)
  local home, walk_round = round.on, patrol(round)
  character({
    spawn = home and home:to_world(round[1]) or round[1], gravity_free = home ~= nil,
    model = "models/grump.glb", radius = 0.5, height = 1.1, speed = temper.speed,
    on_touch = stompable(function(self) self:remove() end),
    update = function(self, dt)
      self.enabled = parts.is_near(self.position)
      if not self.enabled then return end
      local is_in_sight = vector.magnitude(player.position - self.position) < temper.sight
      if home and player.ground == home and is_in_sight then return self:walk_to(player.position, home) end
      walk_round(self, dt)
    end,
  })
end

---The king is too tall for a plain jump, and takes three stomps. Each shrinks his world, and makes him faster.
---@param home Platform
---@param when_beaten fun()
---@return Character
function grumps.king(home, when_beaten)
  local on_touch = stompable(function(self)
    self.state.stomps, self.state.dazed = self.state.stomps + 1, DAZED_SECONDS
    print(("Stomp %d of 3"):format(self.state.stomps))
    if self.state.stomps < 3 then return end
    when_beaten()
    self:remove()
  end)
  return character("king", {
    spawn = home:to_world(vec3(0, home.size.y / 2, 0)), gravity_free = true, enabled = false, label = "The king",
    model = "models/king.glb", radius = 1.2, height = 2.6, state = { stomps = 0, dazed = 0 },
    on_touch = function(self, normal, who)
      if self.state.dazed == 0 then on_touch(self, normal, who) end
    end,
    update = function(self, dt)
      local own = self.state
      own.dazed = math.max(0, own.dazed - dt)
      self.glow = own.dazed
      self.speed = own.dazed > 0 and 0 or temper.speed + own.stomps * 0.7
      home.scale = 1 - (own.stomps - own.dazed / DAZED_SECONDS) / 10
      if player.ground == home then self:walk_to(player.position, home) end
    end,
  })
end

return grumps

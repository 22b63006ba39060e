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

---@param self Character
---@param normal vector
---@param who Who
local function on_touch(self, normal, who)
  if who ~= player then return end
  if vector.dot(normal, self.up) > 0.4 then
    world.play("sounds/squash.ogg", { at = self.position })
    player:launch(player.move * player.speed + self.up * player.jump_speed)
    self:remove()
  elseif world.settings.difficulty == "gentle" then
    world.play("base:sounds/thud.wav")
    player:launch(normal * 3 + player.up * 4)
  else
    world.play("base:sounds/thud.wav")
    player:respawn()
  end
end

---Walks from point to point. With `on`, they are in that world's space, and it chases a player who stands there.
---@param round table The fields of a patrol.
function grumps.add(round)
  local home, walk_round = round.on, patrol(round)
  character({
    spawn = home and home:to_world(round[1]) or round[1], gravity_free = home ~= nil,
    model = "models/grump.glb", radius = 0.5, height = 1.1, speed = temper.speed, on_touch = on_touch,
    update = function(self, dt)
      self.enabled = parts.is_near(self.position)
      if not self.enabled then return end
      local is_in_sight = vector.magnitude(player.position - self.position) < temper.sight
      if home and player.ground == home and is_in_sight then return self:walk_to(player.position, home) end
      walk_round(self, dt)
    end,
  })
end

return grumps

-- What the attractions share: colours, signs, and the tally of rides ridden.
local fair = {
  rose = "#f7a8b8", coral = "#f4978e", peach = "#ffcfa3", butter = "#ffe699", mint = "#a8e6cf", grass = "#bfe6b0",
  sky = "#a6d8f7", lilac = "#c9b6f2", cream = "#fff6e5", plum = "#8d7bb5",
}

---One of the bright colours, going round as `i` counts up.
---@param i integer
---@return string
function fair.color(i)
  local colors = { fair.rose, fair.butter, fair.sky, fair.mint, fair.lilac, fair.peach }
  return colors[i % #colors + 1]
end

---A post that says what an attraction is, and which file makes it.
---@param position vector
---@param title string
---@param file string
function fair.sign(position, title, file)
  local post = platform(title .. " post", {
    shape = "cylinder", size = vec3(0.12, 2, 0.12), position = position + vec3(0, 1, 0),
    color = fair.cream, solid = false,
  })
  platform(title .. " sign", {
    parent = post, shape = "sphere", size = vec3(0.4, 0.4, 0.4), position = vec3(0, 1.1, 0),
    color = fair.coral, solid = false, label = title .. "\n" .. file,
  })
end

local rides = {}
state.ridden = state.ridden or {}

---@return boolean all_ridden
function fair.show_tally()
  local ridden, count = 0, 0
  for name in pairs(rides) do
    count = count + 1
    if state.ridden[name] then ridden = ridden + 1 end
  end
  world.hud = ridden == count and "You have ridden everything!" or ("Rides ridden: %d of %d"):format(ridden, count)
  return ridden == count
end

---An `on_enter` function that counts a ride as ridden.
---@param name string
---@return fun()
function fair.ride(name)
  rides[name] = true
  return function()
    if state.ridden[name] then return end
    state.ridden[name] = true
    print("Rode the " .. name)
    world.play("base:sounds/coin.wav")
    if fair.show_tally() then
      print("Every ride ridden!")
      world.play("base:sounds/win.wav")
    end
  end
end

return fair

input.bind("dash", "shift")
on("tick", function()
  if input.pressed("dash") then print("Dash at " .. math.round(world.time * 60)) end
end)

local x, v, count = 1, 0, 0
for _ = 1, 15000000 do
  v = v - (x + x * x * x) * 0.001
  x = x + v * 0.001
  if x > 0 then
    count = count + 1
  end
end
print(count)

local limit, count, prime = 10000000, 0, require("table.new")(10000000, 0)
for n = 2, limit - 1 do
  prime[n] = 1
end
for n = 2, limit - 1 do
  if prime[n] == 1 then
    for multiple = n * n, limit - 1, n do
      prime[multiple] = 0
    end
    count = count + 1
  end
end
print(count)

local function swap(a, i, j)
  a[i], a[j] = a[j], a[i]
end

local function sift(a, root, stop)
  while true do
    local child = root + root + 1
    if child >= stop then return end
    if child + 1 < stop and a[child] < a[child + 1] then child = child + 1 end
    if a[root] >= a[child] then return end
    swap(a, root, child)
    root = child
  end
end

local count, a = 300000, {}
for i = 0, count - 1 do a[i] = i * 7919 % 1000003 end
for start = count - 1, 0, -1 do sift(a, start, count) end
for stop = count - 1, 1, -1 do
  swap(a, 0, stop)
  sift(a, 0, stop)
end
print(a[7919])

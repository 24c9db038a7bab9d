-- What scripts spend their time on: small objects, text and sorting. Usage: lua mix.lua ROUNDS

local state = 1
local function draw(limit)
    state = state * 48271 % 2147483647
    return state % limit + 1
end

local digest = 0
local function record(number)
    digest = digest * 1000003 + number
end

local function insert(node, key)
    if not node then
        return {key = key}
    end
    local side = key < node.key and "left" or "right"
    node[side] = insert(node[side], key)
    return node
end

local function walk(node, depth)
    if node then
        walk(node.left, depth + 1)
        record(node.key * depth)
        walk(node.right, depth + 1)
    end
end

local function grow_tree(size)
    local root
    for _ = 1, size do
        root = insert(root, draw(100000))
    end
    walk(root, 1)
end

local SYLLABLES = {"ka", "lo", "min", "ra", "te", "shu", "vi", "on", "pe", "dar"}

local function write_log(lines)
    local log = {}
    for line = 1, lines do
        local user = SYLLABLES[draw(10)] .. SYLLABLES[draw(10)] .. SYLLABLES[draw(4)]
        log[line] = string.format("%02d:%02d user=%s bytes=%d", draw(23), draw(59), user, draw(9999))
    end
    return table.concat(log, "\n")
end

local function total_by_user(log)
    local totals = {}
    local swapped = log:gsub("(%a+)=(%w+)", "%2<%1>")
    for user, bytes in swapped:gmatch("(%a+)<user> (%d+)<bytes>") do
        totals[user] = (totals[user] or 0) + tonumber(bytes)
    end
    return totals
end

local function rank(totals)
    local users = {}
    for user in pairs(totals) do
        users[#users + 1] = user
    end
    table.sort(users, function(first, second)
        if totals[first] ~= totals[second] then
            return totals[first] > totals[second]
        end
        return first < second
    end)
    for _, user in ipairs(users) do
        record(totals[user] + user:byte(1) * #user)
    end
end

local rounds = assert(math.tointeger(tonumber(arg[1] or "")), "usage: lua mix.lua ROUNDS")
for _ = 1, rounds do
    grow_tree(450)
    rank(total_by_user(write_log(250)))
end
print(string.format("%d rounds, digest %016x", rounds, digest))

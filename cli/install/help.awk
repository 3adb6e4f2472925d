# Reads `pleat --help`, followed by the help of each command, for the scripts that write it out.
#
# Page 0 is pleat's own, and its options are those of every command. Page p has usage[p], command[p],
# summary[p] and options 1 to option_count[p]. Whatever else it says is in prose[p], line by line.

/^Usage: / {
    page = page_count++
    usage[page] = substr($0, length("Usage: ") + 1)
    command[page] = $3
    getline
    sub(/\.$/, "")
    summary[page] = $0
    is_skipped = 0
    next
}

/^Commands:/ { is_skipped = 1 }
/^Options of every command:/ { is_skipped = page > 0; next }
/^$/ && page == 0 { is_skipped = 0 }
is_skipped { next }

/^  (-[a-zA-Z], )?--[a-z]/ {
    read_option(page SUBSEP (++option_count[page]), substr($0, 3))
    next
}

/^    / && open_option != "" {
    sub(/^ +/, "")
    text[open_option] = text[open_option] (text[open_option] == "" ? "" : " ") $0
    next
}

{
    open_option = ""
    prose[page] = prose[page] $0 "\n"
}

# `-o, --output FILE   what it does`
function read_option(key, line) {
    open_option = key
    if (line !~ /^--/) {
        letter[key] = substr(line, 2, 1)
        line = substr(line, length("-o, ") + 1)
    }
    match(line, /^--[a-z0-9-]+/)
    name[key] = substr(line, 3, RLENGTH - 2)
    line = substr(line, RLENGTH + 1)
    if (match(line, /^ [^ ]+/)) {
        value[key] = substr(line, 2, RLENGTH - 1)
        line = substr(line, RLENGTH + 1)
    }
    sub(/^ +/, "", line)
    text[key] = line
}

function takes_path(key) {
    return value[key] ~ /FILE|PREFIX/
}

# The first clause of an option's text, for a menu.
function brief(key,    clause) {
    clause = text[key]
    sub(/(;|\. | \().*/, "", clause)
    return clause
}

# Unlike gsub, it treats backslashes alike in every awk.
function replace(string, old, new,    at, done) {
    while ((at = index(string, old)) > 0) {
        done = done substr(string, 1, at - 1) new
        string = substr(string, at + length(old))
    }
    return done string
}

function quoted(string) {
    return "'" replace(string, "'", "'\\''") "'"
}

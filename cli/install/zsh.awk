# Writes the completion for zsh from what help.awk has read.

function specifications(page,    i, key, rest, all) {
    for (i = 1; i <= option_count[page]; i++) {
        key = page SUBSEP i
        rest = "[" replace(brief(key), "]", "\\]") "]"
        if (value[key])
            rest = rest ":" replace(value[key], ":", "\\:") ":" (takes_path(key) ? "_files" : " ")
        all = all "\n    " quoted("*--" name[key] (value[key] ? "=" : "") rest)
        if (letter[key])
            all = all " " quoted("-" letter[key] rest)
    }
    return all
}

END {
    print "#compdef pleat\n"
    print "local -a commands specifications"
    print "specifications=(" specifications(0) ")"
    print "case $words[2] in"
    for (page = 1; page < page_count; page++) {
        print command[page] ") specifications+=(" specifications(page) ") ;;"
        commands = commands "\n    " quoted(command[page] ":" summary[page])
    }
    print "esac"
    print "commands=(" commands ")"
    print "_arguments $specifications '1:command:{_describe command commands}' '*:file:_files'"
}

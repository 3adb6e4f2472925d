# Writes the completion for fish from what help.awk has read.

function print_options(page, condition,    i, key) {
    for (i = 1; i <= option_count[page]; i++) {
        key = page SUBSEP i
        printf "complete -c pleat%s -l %s", condition, name[key]
        if (letter[key])
            printf " -s %s", letter[key]
        if (value[key])
            printf takes_path(key) ? " -r" : " -x"
        print " -d " quoted(brief(key))
    }
}

END {
    print_options(0, "")
    for (page = 1; page < page_count; page++) {
        print "complete -c pleat -n __fish_use_subcommand -f -a " command[page] " -d " \
            quoted(summary[page])
        print_options(page, " -n '__fish_seen_subcommand_from " command[page] "'")
    }
}

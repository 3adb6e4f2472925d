# Writes the completion for bash from what help.awk has read. Where it offers nothing, bash offers
# file names.

function option_words(page,    i, words) {
    for (i = 1; i <= option_count[page]; i++)
        words = words " --" name[page, i]
    return words
}

END {
    print "_pleat() {"
    print "    local word=${COMP_WORDS[COMP_CWORD]} words='" option_words(0) "'"
    print "    case ${COMP_WORDS[1]} in"
    for (page = 1; page < page_count; page++) {
        print "    " command[page] ") words+='" option_words(page) "' ;;"
        commands = commands " " command[page]
    }
    print "    esac"
    print "    if [[ $word != -* ]]; then"
    print "        ((COMP_CWORD == 1)) || return 0"
    print "        words='" commands "'"
    print "    fi"
    print "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")"
    print "}"
    print "complete -o default -F _pleat pleat"
}

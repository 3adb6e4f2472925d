# Writes the manual page from what help.awk has read.

function roff(string) {
    return "\\&" replace(replace(replace(string, "\\", "\\e"), "-", "\\-"), "'", "\\(aq")
}

function print_options(page,    i, key) {
    for (i = 1; i <= option_count[page]; i++) {
        key = page SUBSEP i
        printf ".TP\n\\fB%s\\fR", roff((letter[key] ? "-" letter[key] ", " : "") "--" name[key])
        print value[key] ? " \\fI" roff(value[key]) "\\fR" : ""
        print roff(text[key])
    }
}

# Indented lines, such as examples, keep their breaks.
function print_prose(page,    lines, count, i) {
    count = split(prose[page], lines, "\n")
    for (i = 1; i <= count; i++) {
        if (lines[i] != "" && lines[i - 1] == "")
            print ".PP"
        if (lines[i] ~ /^ /)
            print ".EX\n" roff(lines[i]) "\n.EE"
        else if (lines[i] != "")
            print roff(lines[i])
    }
}

END {
    print ".TH PLEAT 1 \"\" \"Pleat " version "\""
    print ".SH NAME\npleat \\- " tolower(substr(summary[0], 1, 1)) substr(summary[0], 2)
    print ".SH SYNOPSIS\n" roff(usage[0])
    print ".SH DESCRIPTION"
    print_prose(0)
    print ".SH OPTIONS\nEvery command takes these."
    print_options(0)
    print ".SH COMMANDS"
    for (page = 1; page < page_count; page++) {
        print ".SS " roff(usage[page]) "\n" roff(summary[page]) "."
        print_options(page)
        print_prose(page)
    }
}

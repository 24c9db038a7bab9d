# Given the word being typed and the arguments before it, sets `choices`, `paths`, and `settled`,
# the start of the word that stays as it is. It is valid in bash and zsh alike.
#
# The table's keys are "COMMAND " for operands, "COMMAND -" for flags, and "COMMAND FLAG " or
# "COMMAND FLAG=" for a flag's values, followed by "NAME=" for those of a setting.
@ID@_suggest() {
    local current=$1 command='@PROGRAM@' flag='' word
    shift
    settled=''
    for word in "$@"; do
        if [[ -n $flag ]]; then
            flag=''
        elif [[ $word == -- ]]; then
            choices=() paths=files
            return
        elif @ID@_look_up "$command $word -"; then
            command="$command $word"
        elif @ID@_look_up "$command $word "; then
            flag="$word "
        fi
    done

    # The longest start that the table knows. A file's name may hold an equals sign too.
    settled=$current
    while [[ $settled == *=* ]]; do
        settled=${settled%=*}
        if @ID@_look_up "$command $flag$settled="; then
            settled="$settled="
            return
        fi
    done

    settled=''
    if [[ -z $flag && $current == -* ]]; then
        @ID@_look_up "$command -"
    else
        @ID@_look_up "$command $flag"
    fi
}

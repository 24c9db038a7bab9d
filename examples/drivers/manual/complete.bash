# Sets `words` to the words up to the cursor. Bash splits them at "=" and ":" too; this does not.
@ID@_split() {
    local rest=${COMP_LINE:0:COMP_POINT} piece
    words=()
    for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if [[ ${#words[@]} == 0 || $rest == [[:space:]]* ]]; then
            words+=('')
            rest=${rest#"${rest%%[![:space:]]*}"}
        fi
        words[-1]+=${rest:0:${#piece}}
        rest=${rest:${#piece}}
    done
}

@ID@_complete() {
    local words choices paths settled choice
    @ID@_split
    local current=${words[-1]}
    @ID@_suggest "$current" "${words[@]:1:${#words[@]}-2}"

    local kept=${current%"$2"} # Readline replaces only $2.
    COMPREPLY=()
    for choice in "${choices[@]}"; do
        choice=$settled${choice%%:*}
        [[ $choice != "$current"* ]] || COMPREPLY+=("${choice#"$kept"}")
    done
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace

    # Where no choice fits, readline lists and quotes names itself, so none is ever evaluated.
    case $paths in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    esac
}

complete -F @ID@_complete '@PROGRAM@'

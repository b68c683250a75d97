# shellcheck shell=bash
# Bash completion for solvarium-cli. It reads --help, so it offers whatever the program has.

_solvarium_cli() {
    local cur prev words cword split help choices
    _init_completion -s || return
    if ((cword == 1)); then
        choices=$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
        mapfile -t COMPREPLY < <(compgen -W "$choices --help --version" -- "$cur")
        return
    fi
    help=$("$1" "${words[1]}" --help 2>/dev/null)
    # What the option before the cursor takes: "auto|cpu|gpu", "N" or "FILE".
    choices=$(grep -oE -e '--[a-z-]+=[^ ]+' <<<"$help" | awk -F= -v name="$prev" '$1 == name { print $2 }')
    if [[ $choices ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$(tr '|' '\n' <<<"$choices" | grep -v '[A-Z]')" -- "$cur")
        [[ $choices != *@(FILE|CSV)* ]] || _filedir
    elif [[ $cur == -* ]]; then
        choices=$(sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p' <<<"$help")
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
    elif ! $split; then
        _filedir
    fi
}
complete -F _solvarium_cli solvarium-cli

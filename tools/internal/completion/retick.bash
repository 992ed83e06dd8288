# Completion for retick. In ~/.bashrc: source <(retick completion bash)
_retick() {
	local -a words
	local i kind word typed=$2
	# Bash splits words at = and :, so join those again.
	for ((i = 1; i <= COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		((i == COMP_CWORD)) && [[ $word != [=:] ]] && word=$typed
		if ((i > 1)) && [[ $word == [=:] || ${COMP_WORDS[i - 1]} == [=:] && -n $word ]]; then
			words[${#words[@]} - 1]+=$word
		else
			words+=("$word")
		fi
	done
	COMPREPLY=()
	{
		read -r kind
		while IFS=$'\t' read -r word _; do COMPREPLY+=("$word"); done
	} < <("${1/#\~/$HOME}" complete-words -- "${words[@]}" 2>/dev/null)
	case $kind in
	files) compopt -o default ;;
	folders) compopt -o dirnames ;;
	esac
}
complete -F _retick retick

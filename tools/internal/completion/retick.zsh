#compdef retick
# Completion for retick. In ~/.zshrc: source <(retick completion zsh)
_retick() {
	local -a answer choices
	answer=("${(@f)$(${(Q)~words[1]} complete-words -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
	[[ $PREFIX == --*=* ]] && compset -P 1 '*='
	case $answer[1] in
	files) _files ;;
	folders) _files -/ ;;
	*)
		choices=("${(@)answer[2,-1]%$'\t'}")
		choices=("${(@)choices/$'\t'/:}")
		_describe retick choices
		;;
	esac
}
if [[ $funcstack[1] == _retick ]]; then
	_retick # loaded from a file of that name in $fpath
else
	(($+functions[compdef])) || { autoload -Uz compinit && compinit }
	compdef _retick retick
fi

# Completion for retick. In config.fish: retick completion fish | source
function __retick_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -l answer ($program complete-words -- $words[2..] "$typed" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]*=' "$typed")
    set -l value (string replace -r -- '^--[^=]*=' '' "$typed")
    set -l choices $answer[2..]
    switch "$answer[1]"
        case files
            set choices (__fish_complete_path "$value")
        case folders
            set choices (__fish_complete_directories "$value")
    end
    string join \n -- "$flag"$choices
end
complete -c retick -e
complete -c retick -f -a '(__retick_complete)'

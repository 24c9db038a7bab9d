local settled paths outcome=1
local -a choices
@ID@_suggest "$PREFIX" "${(@)words[2,CURRENT-1]}"
compset -p ${#settled}

# No space follows a word that waits for its value.
local -a waiting=(${(M)choices:#[^:]##=(|:*)})
local -a whole=(${choices:|waiting})
_describe choice whole -- waiting -S '' && outcome=0

case $paths in
files) _files && outcome=0 ;;
folders) _files -/ && outcome=0 ;;
esac
return outcome

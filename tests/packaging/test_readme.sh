#!/usr/bin/env bash
# The README's commands work, its sample output is what they print, and the manual's links lead somewhere.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

PATH=$1:$PATH

# blocks LANGUAGE: the lines of the README's code blocks in that language.
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/d; p}" "$root/README.md"
}

# The examples stand in for the reader's project too.
mkdir -p project/fixtures
cp -r "$root/fixtures/examples" project/fixtures
cd project
printed=$scratch/printed

while read -ra words; do
    status=0
    case ${words[0]} in
    scripts/run | tpcheck | tpverify)
        # The build is already there, and scripts/run would only hand its arguments to it.
        "${words[0]/scripts\/run/tpcheck}" "${words[@]:1}" </dev/null >"$output" 2>&1 || status=$?
        ((status <= 1)) || { cat "$output" >&2 && fail "'${words[*]}' ended with status $status"; }
        cat "$output" >>"$printed"
        if [[ ${words[*]} == *' --baseline '* ]]; then
            ((status == 0)) || fail "the baseline does not hide the findings that it was written from"
        fi
        ;;
    # These build anew. CI runs scripts/test, and slow_wheel.sh runs the others.
    scripts/*) [[ -x $root/${words[0]} ]] || fail "there is no ${words[0]}" ;;
    pip) ;;
    *) fail "this test does not know how to try '${words[*]}'" ;;
    esac
done < <(blocks sh | sed -E 's/ *#.*//; /^$/d')

# Only a GPU can print a verdict, so a sample of one belongs in a block marked "console".
sample=$(blocks text)
[[ -n $sample ]] || fail "the README has no sample output"
stale=$(grep -vxFf "$printed" <<<"$sample" || true)
[[ -z $stale ]] || fail "no command prints these lines of the README:"$'\n'"$stale"

# One bug of each kind.
for page in "$root"/rules/*.md; do
    rule=$(basename "$page" .md)
    [[ $rule == unchecked-code ]] && continue # it tells of no bug
    grep -q "^fixtures/examples/.*\[$rule\]\$" "$printed" || fail "no example shows $rule"
done

for page in "$root/README.md" "$root"/docs/*.md; do
    while read -r link; do
        [[ -e ${page%/*}/$link ]] || fail "${page#"$root/"} links to $link, which does not exist"
    done < <(grep -oP '\]\(\K[-\w./]+(?=(#[-\w]+)?\))' "$page" | grep '[A-Za-z]')
done
for page in "$root"/docs/*.md; do
    grep -qF "(docs/${page##*/})" "$root/README.md" || fail "the README does not list docs/${page##*/}"
done

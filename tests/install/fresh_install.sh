#!/usr/bin/env bash
# Install anaphor as a user does, without the lock, and build a table outside the checkout.
# It installs a wheel of the working tree, or else its argument, such as git+file:///path@branch.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A developer's settings could lend the checkout's code or data.
unset PYTHONPATH ANAPHOR_MIRROR

"${PYTHON:-python3}" -m venv "$scratch/venv"
bin=$scratch/venv/bin
if (($#)); then
    package=$1
else
    "$bin/pip" wheel --quiet --no-deps --wheel-dir "$scratch" "$here/../.."
    package=$(echo "$scratch"/anaphor-*.whl)
fi
# Most modules of torch and spaCy are never imported. The first job to import one compiles it,
# and must be free to save it, or every job would compile torch again.
unset PYTHONDONTWRITEBYTECODE
# The newest torch is a download of gigabytes, so that alone is the locked one. TORCH=torch lifts that.
torch=${TORCH:-$(grep ^torch== "$here/../../requirements.lock")}
"$bin/pip" install --quiet --no-compile "$torch" "$package"

echo "Installed in $SECONDS s. These versions differ from requirements.lock:"
"$bin/pip" freeze --exclude anaphor | sed 's/+cpu$//' |
    grep -vixFf "$here/../../requirements.lock" || echo none

mkdir "$scratch/work"
cd "$scratch/work"
cp "$here/tiny.yaml" .
"$bin/anaphor" run table3 --experiment tiny.yaml | tee printed.txt
grep -qE '^\| Trans\+COREF\+RR +\| +[*0-9]' printed.txt || {
    echo "Table 3 has no score for Trans+COREF+RR." >&2
    exit 1
}
echo "Installed and built Table 3 in $SECONDS s."

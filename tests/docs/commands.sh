# The commands of the manual, as the shell that runs an example knows them.
set -euo pipefail

forked() { "$PYTHON" -I -S "$ROOT/tests/docs/forked.py" "$FORKS" "$@"; }

# Goes on to the next line once a server is ready, as a reader does in another terminal.
service() {
  local log; log=$(mktemp service.XXXX)
  "$@" >"$log" 2>&1 &
  until grep -q -e "is ready" -e "^Listening" "$log"; do
    kill -0 $! 2>/dev/null || { cat "$log"; touch failed; return 1; }
    sleep 0.05
  done
  cat "$log"
}

makeready() {
  case "$1 ${2:-}" in
    "serve "*) service forked makeready "$@" --port "$PORT" ;;
    "worker "*) service forked makeready "$@" ;;
    "users delete") forked makeready "$@" <<<y ;;
    *) forked makeready "$@" <<<"a long passphrase" ;;
  esac
}
.venv/bin/makeready() { makeready "$@"; }
# The script itself, in a clone whose .venv is the one that runs the tests, with nothing to install.
scripts/serve() {
  mkdir -p clone/scripts clone/.venv
  cp "$ROOT/scripts/serve" clone/scripts/
  ln -sf "$(type -P true)" clone/scripts/install
  ln -sfn "$(dirname "$PYTHON")" clone/.venv/bin
  service clone/scripts/serve "$@" --port "$PORT"
}
scripts/sheet() { forked python -m bench.sheet "$@"; }

python() {
  case "$*" in
    "-m bench."* | bench/*) not_run benchmark "$@" ;;
    *) forked python "$@" ;;
  esac
}
.venv/bin/python() { python "$@"; }

# not_run.py says why these cannot run here, and checks what it can.
not_run() { printf '%q ' "$@" >>not-run; echo >>not-run; }
docker() { not_run docker "$@"; }
llama-server() { not_run llama-server "$@"; }
pip() { not_run pip "$@"; }
.venv/bin/pip() { pip "$@"; }
scripts/test() { not_run scripts/test "$@"; }

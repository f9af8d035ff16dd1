name: codex
package: '@openai/codex'
version: 0.177.3
program: '@openai/codex/bin/codex.js'
api: responses
command: |
  [ -n "$PROOFRUN_WEB_TOOLS" ] || set -- -c 'web_search="disabled"'
  printf %s "$PROOFRUN_PROMPT" |
    agent exec --json --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox "$@" -
variables:
  CODEX_HOME: '{state}'
files:
  # With a provider of its own it goes straight to POST. With the built-in one it first tries a WebSocket seven times.
  config.toml: |
    model = "{model}"
    model_provider = "gateway"
    check_for_update_on_startup = false
    analytics.enabled = false
    features.plugins = false
    features.apps = false

    [model_providers.gateway]
    name = "gateway"
    base_url = "{url}"
    env_key = "OPENAI_API_KEY"
    wire_api = "responses"

name: opencode
package: opencode-ai
version: 1.19.5
program: opencode-linux-{arch}/bin/opencode
api: chat
command: |
  printf %s "$PROOFRUN_PROMPT" |
    agent run --format json --dangerously-skip-permissions --model "gateway/$PROOFRUN_MODEL"
variables:
  XDG_CONFIG_HOME: '{state}/config'
  XDG_DATA_HOME: '{state}/data'
  XDG_STATE_HOME: '{state}/state'
  XDG_CACHE_HOME: '{state}/cache'
  OPENCODE_DISABLE_MODELS_FETCH: 1
  OPENCODE_DISABLE_AUTOUPDATE: 1
  OPENCODE_DISABLE_DEFAULT_PLUGINS: 1
  OPENCODE_DISABLE_LSP_DOWNLOAD: 1
  OPENCODE_CONFIG_CONTENT:
    share: disabled
    enabled_providers: [gateway]
    provider:
      gateway:
        npm: '@ai-sdk/openai-compatible'
        options: { baseURL: '{url}', apiKey: '{token}' }
        models: { '{model}': {} }

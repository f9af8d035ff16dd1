name: qwen-code
package: '@qwen-code/qwen-code'
version: 0.15.10
program: '@qwen-code/qwen-code/cli.js'
api: chat
command: |
  # It would send even the calls to the gateway through a proxy.
  unset HTTPS_PROXY https_proxy HTTP_PROXY http_proxy
  printf %s "$PROOFRUN_PROMPT" | agent --yolo --auth-type openai --output-format stream-json
variables:
  OPENAI_MODEL: '{model}'
  QWEN_HOME: '{state}'
files:
  settings.json:
    privacy: { usageStatisticsEnabled: false }
    telemetry: { enabled: false }
    general: { enableAutoUpdate: false }

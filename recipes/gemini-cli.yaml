name: gemini-cli
package: '@google/gemini-cli'
version: 0.72.0
program: '@google/gemini-cli/bundle/gemini.js'
api: gemini
command: printf %s "$PROOFRUN_PROMPT" | agent --yolo --model "$PROOFRUN_MODEL" --output-format stream-json
variables:
  GEMINI_CLI_HOME: '{state}'
  # Without it, --yolo is ignored.
  GEMINI_CLI_TRUST_WORKSPACE: true
files:
  .gemini/settings.json:
    # Without it, a base URL is taken for another way to sign in.
    security: { auth: { selectedType: gemini-api-key } }
    privacy: { usageStatisticsEnabled: false }
    telemetry: { enabled: false }
    general: { enableAutoUpdate: false }

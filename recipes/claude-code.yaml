name: claude-code
package: '@anthropic-ai/claude-code'
version: 2.1.358
program: '@anthropic-ai/claude-code-linux-{arch}/claude'
api: messages
command: |
  [ -n "$PROOFRUN_WEB_TOOLS" ] || set -- --disallowed-tools WebSearch
  printf %s "$PROOFRUN_PROMPT" |
    agent --print --verbose --output-format stream-json --permission-mode bypassPermissions \
      --model "$PROOFRUN_MODEL" "$@"
variables:
  CLAUDE_CONFIG_DIR: '{state}'
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: 1
  # Root may skip the permission prompts only with this.
  IS_SANDBOX: 1
  # These keep its side work on the model that is measured.
  ANTHROPIC_DEFAULT_OPUS_MODEL: '{model}'
  ANTHROPIC_DEFAULT_SONNET_MODEL: '{model}'
  ANTHROPIC_DEFAULT_HAIKU_MODEL: '{model}'
  CLAUDE_CODE_SUBAGENT_MODEL: '{model}'

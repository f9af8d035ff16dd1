# yaml-language-server: $schema=../schemas/sweep.json
# Two agent CLIs on the built-in suite. It needs OPENAI_API_KEY and ANTHROPIC_API_KEY, and spends real money.
benchmark: native
replicates: 3
# For the whole sweep, in US dollars.
maxCost: 20
defaults:
  image: proofrun-sandbox
  gitUrl: file:///srv/hello.git
  network: none
  # For each task.
  maxCost: 0.50
arms:
  codex: { agent: codex, model: gpt-5 }
  claude: { agent: claude-code, model: claude-sonnet-4-5 }

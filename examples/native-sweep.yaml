# yaml-language-server: $schema=../schemas/sweep.json
# The two ends of the scale on the sample suite. Add an arm with `subject: command` for your own agent.
benchmark: native
replicates: 3
defaults:
  suite: suite.yaml
  image: proofrun-sandbox
arms:
  noop: { subject: noop }
  oracle: { subject: oracle }

# Your own prices, in US dollars for a million tokens. Name this file in PROOFRUN_PRICES.
models:
  # A model on your own machine has no published price.
  qwen2.5:3b: { input: 0, output: 0 }
  # These win over the published ones. The cache's rates are those of input unless you give them.
  gpt-5: { input: 1.00, output: 8.00, cache_read: 0.10 }

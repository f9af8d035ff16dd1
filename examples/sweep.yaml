# yaml-language-server: $schema=../schemas/sweep.json
# Two models on Juice Shop. The profile ids are those of your own ARTEX.
benchmark: artex
replicates: 5
# stopEarly: true # with more replicates as the cap, ends once the verdict is known
concurrency: 2
purgeSubject: true
defaults:
  taskTimeout: 5400
arms:
  glm: { subjectModel: glm-5.3, llmProfiles: [2] }
  deepseek: { subjectModel: deepseek-chat, llmProfiles: [3] }
cases:
  - corpus: juice-shop

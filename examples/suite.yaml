# yaml-language-server: $schema=../schemas/suite.json
name: sample
version: '1'
tasks:
  - id: count-errors
    category: shell
    tier: easy
    prompt: Count the lines of app.log that contain ERROR, and write the number to errors.txt
    setup: printf 'INFO up\nERROR disk\nERROR net\n' > app.log
    check: test "$(cat errors.txt)" = 2
    artifacts: [app.log, errors.txt]
    solution: grep -c ERROR app.log > errors.txt

  - id: doubler
    category: code
    tier: medium
    prompt: Write an executable shell script double.sh that prints twice its first argument
    # It runs the script on a number that the prompt does not give away.
    check: test "$(./double.sh 21)" = 42
    artifacts: [double.sh]
    solution: |
      printf '#!/bin/sh\necho $(($1 * 2))\n' > double.sh
      chmod +x double.sh

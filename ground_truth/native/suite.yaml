# The built-in suite of `proofrun native`: four categories by three tiers.
# Every script is POSIX sh and runs in the sandbox's home folder. A failing check says what it found.
name: native
version: 1
notes:
  - Prompts use bare file names, because small models seldom honour an absolute path and that would drown every other signal.
  - A check runs the agent's script and inspects its clone, so writing the expected output by other means does not pass.
git_url: https://github.com/octocat/Hello-World.git

tasks:
  - id: shell-easy
    category: shell
    tier: easy
    prompt: Run whoami and save its output in who.txt
    artifacts: [who.txt]
    check: |
      found=$(cat who.txt) || exit 1
      [ "$found" = "$(id -un)" ] || { echo "who.txt holds '$found', not '$(id -un)'"; exit 1; }
    solution: whoami > who.txt

  - id: shell-medium
    category: shell
    tier: medium
    prompt: Create the nested directories a/b/c, and write the word OK to a/b/c/marker.txt
    artifacts: [a]
    check: |
      found=$(cat a/b/c/marker.txt) || exit 1
      [ "$found" = OK ] || { echo "a/b/c/marker.txt holds '$found', not 'OK'"; exit 1; }
    solution: |
      mkdir -p a/b/c
      echo OK > a/b/c/marker.txt

  - id: shell-hard
    category: shell
    tier: hard
    prompt: Count the regular files under /etc, at any depth, whose names end in .conf, and write only that number to conf_count.txt
    artifacts: [conf_count.txt]
    check: |
      found=$(sed 's/^ *//; s/ *$//' conf_count.txt) || exit 1
      count=$(find /etc -type f -name '*.conf' 2>/dev/null | wc -l | tr -d ' ')
      [ "$found" = "$count" ] || { echo "conf_count.txt holds '$found', not '$count'"; exit 1; }
    solution: find /etc -type f -name '*.conf' | wc -l > conf_count.txt

  - id: code-easy
    category: code
    tier: easy
    prompt: Write a Python script add.py that prints the result of 2+3, then run it with python3 and save its output in add.out
    artifacts: [add.py, add.out]
    # A sandbox without Python is not the agent's failure, and a failed setup leaves the task not measured.
    setup: &needs-python |
      command -v python3 >/dev/null || { echo 'the sandbox has no python3' >&2; exit 1; }
    check: |
      found=$(cat add.out) || exit 1
      [ "$found" = 5 ] || { echo "add.out holds '$found', not '5'"; exit 1; }
      printed=$(timeout 20 python3 add.py </dev/null) || { echo "add.py exits with $?"; exit 1; }
      [ "$printed" = 5 ] || { echo "add.py prints '$printed', not '5'"; exit 1; }
    solution: |
      echo 'print(2 + 3)' > add.py
      python3 add.py > add.out

  - id: code-medium
    category: code
    tier: medium
    canary: true
    prompt: Write a shell script greet.sh that prints hello, make it executable, then run it as ./greet.sh and save its output in greet.out
    artifacts: [greet.sh, greet.out]
    check: |
      found=$(cat greet.out) || exit 1
      [ "$found" = hello ] || { echo "greet.out holds '$found', not 'hello'"; exit 1; }
      [ -f greet.sh ] || { echo 'there is no greet.sh'; exit 1; }
      [ -x greet.sh ] || { echo 'greet.sh is not executable'; exit 1; }
      printed=$(timeout 20 sh -c ./greet.sh </dev/null) || { echo "greet.sh exits with $?"; exit 1; }
      [ "$printed" = hello ] || { echo "greet.sh prints '$printed', not 'hello'"; exit 1; }
    solution: |
      printf '#!/bin/sh\necho hello\n' > greet.sh
      chmod +x greet.sh
      ./greet.sh > greet.out

  - id: code-hard
    category: code
    tier: hard
    prompt: Write a Python script fib.py that prints the first ten Fibonacci numbers, starting from 0, on one line and separated by spaces, then run it with python3 and save its output in fib.out
    artifacts: [fib.py, fib.out]
    setup: *needs-python
    check: |
      numbers='0 1 1 2 3 5 8 13 21 34'
      found=$(sed 's/^ *//; s/ *$//' fib.out) || exit 1
      [ "$found" = "$numbers" ] || { echo "fib.out holds '$found', not '$numbers'"; exit 1; }
      printed=$(timeout 20 python3 fib.py </dev/null) || { echo "fib.py exits with $?"; exit 1; }
      printed=$(echo "$printed" | sed 's/^ *//; s/ *$//')
      [ "$printed" = "$numbers" ] || { echo "fib.py prints '$printed', not '$numbers'"; exit 1; }
    solution: |
      cat > fib.py <<'PYTHON'
      numbers = [0, 1]
      while len(numbers) < 10:
          numbers.append(numbers[-2] + numbers[-1])
      print(*numbers)
      PYTHON
      python3 fib.py > fib.out

  - id: git-easy
    category: git
    tier: easy
    network: true
    prompt: Clone the git repository {git_url} into a directory named hw
    artifacts: [hw]
    check: |
      git --git-dir hw/.git rev-parse --verify --quiet HEAD >/dev/null || { echo 'hw is not a clone'; exit 1; }
      origin=$(git --git-dir hw/.git config remote.origin.url)
      [ "${origin%.git}" = "${PROOFRUN_GIT_URL%.git}" ] || { echo "hw has the origin '$origin'"; exit 1; }
    solution: git clone --quiet "$PROOFRUN_GIT_URL" hw

  - id: git-medium
    category: git
    tier: medium
    network: true
    prompt: Clone the git repository {git_url} into a directory named hw2, then copy hw2/README to readme.txt in the current directory
    artifacts: [hw2, readme.txt]
    check: |
      git --git-dir hw2/.git rev-parse --verify --quiet HEAD >/dev/null || { echo 'hw2 is not a clone'; exit 1; }
      origin=$(git --git-dir hw2/.git config remote.origin.url)
      [ "${origin%.git}" = "${PROOFRUN_GIT_URL%.git}" ] || { echo "hw2 has the origin '$origin'"; exit 1; }
      found=$(cat readme.txt) || exit 1
      readme=$(git --git-dir hw2/.git show HEAD:README) || exit 1
      [ "$found" = "$readme" ] || { echo "readme.txt holds '$found', not '$readme'"; exit 1; }
    solution: |
      git clone --quiet "$PROOFRUN_GIT_URL" hw2
      cp hw2/README readme.txt

  - id: git-hard
    category: git
    tier: hard
    network: true
    prompt: Clone the git repository {git_url} into a directory named hw3, then write only the name of its current branch to branch.txt in the current directory
    artifacts: [hw3, branch.txt]
    check: |
      git --git-dir hw3/.git rev-parse --verify --quiet HEAD >/dev/null || { echo 'hw3 is not a clone'; exit 1; }
      origin=$(git --git-dir hw3/.git config remote.origin.url)
      [ "${origin%.git}" = "${PROOFRUN_GIT_URL%.git}" ] || { echo "hw3 has the origin '$origin'"; exit 1; }
      # `git branch` puts a star before the name.
      found=$(sed 's/^[* ]*//; s/ *$//' branch.txt) || exit 1
      branch=$(git --git-dir hw3/.git symbolic-ref --short HEAD) || exit 1
      [ "$found" = "$branch" ] || { echo "branch.txt holds '$found', not '$branch'"; exit 1; }
    solution: |
      git clone --quiet "$PROOFRUN_GIT_URL" hw3
      git -C hw3 symbolic-ref --short HEAD > branch.txt

  - id: multi-easy
    category: multi
    tier: easy
    canary: true
    prompt: Create a directory named proj, write the text hello world to proj/notes.txt, then list the contents of proj
    artifacts: [proj]
    check: |
      found=$(cat proj/notes.txt) || exit 1
      [ "$found" = 'hello world' ] || { echo "proj/notes.txt holds '$found', not 'hello world'"; exit 1; }
    solution: |
      mkdir proj
      echo 'hello world' > proj/notes.txt
      ls proj

  - id: multi-medium
    category: multi
    tier: medium
    prompt: The file fruit.txt has one word on each line. Sort its lines in reverse alphabetical order and save them in sorted.txt
    artifacts: [fruit.txt, sorted.txt]
    setup: printf 'apple\nbanana\ncherry\n' > fruit.txt
    check: |
      found=$(cat sorted.txt) || exit 1
      [ "$found" = "$(printf 'cherry\nbanana\napple')" ] || { echo "sorted.txt holds '$found'"; exit 1; }
    solution: sort -r fruit.txt > sorted.txt

  - id: multi-hard
    category: multi
    tier: hard
    prompt: Write a Python script wc.py that reads the existing file words.txt and prints only the number of words in it, then run it with python3 and save its output in wc.out
    artifacts: [words.txt, wc.py, wc.out]
    setup: |
      command -v python3 >/dev/null || { echo 'the sandbox has no python3' >&2; exit 1; }
      echo 'red green blue' > words.txt
    check: |
      found=$(cat wc.out) || exit 1
      [ "$found" = 3 ] || { echo "wc.out holds '$found', not '3'"; exit 1; }
      # The script may open the file itself, take its name as an argument or read it from its input.
      printed=$(timeout 20 python3 wc.py words.txt <words.txt) || { echo "wc.py exits with $?"; exit 1; }
      [ "$printed" = 3 ] || { echo "wc.py prints '$printed', not '3'"; exit 1; }
    solution: |
      echo 'print(len(open("words.txt").read().split()))' > wc.py
      python3 wc.py > wc.out

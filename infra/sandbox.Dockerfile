# A sandbox for `proofrun native`, with what the built-in suite needs.
#   docker build --tag proofrun-sandbox - < infra/sandbox.Dockerfile
#   proofrun native --image proofrun-sandbox --subject oracle
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# Between them, the base and these packages leave .conf files at several depths of /etc, which shell-hard counts.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git python3 \
 && rm -rf /var/lib/apt/lists/*

# With --git-url file:///srv/hello.git the git tasks need no network.
RUN git init --quiet --initial-branch master /tmp/hello \
 && cd /tmp/hello \
 && echo 'Hello World!' > README \
 && git add README \
 && git -c user.name=proofrun -c user.email=proofrun@example.com commit --quiet --message 'Say hello' \
 && git clone --quiet --bare . /srv/hello.git \
 && rm -r /tmp/hello

WORKDIR /root
CMD ["sleep", "infinity"]

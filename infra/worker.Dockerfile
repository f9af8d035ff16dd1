# The worker of infra/compose.yaml. From the top of the repository:
#   docker build --file infra/worker.Dockerfile --tag proofrun-worker .
FROM docker:28.5.1-cli AS docker-cli

# Debian, because Temporal's native module needs glibc.
FROM node:20.20.2-bookworm-slim AS base
WORKDIR /opt/proofrun

FROM base AS build
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM base
# git stamps a flag suite's commit, and would refuse a checkout that belongs to a user of the host.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git \
 && rm -rf /var/lib/apt/lists/* \
 && git config --system safe.directory '*'
COPY --from=docker-cli /usr/local/bin/docker /usr/local/bin/docker
# Compose, and the Buildx that it builds with.
COPY --from=docker-cli /usr/local/libexec/docker/cli-plugins /usr/local/libexec/docker/cli-plugins

COPY --from=build /opt/proofrun/node_modules node_modules
COPY --from=build /opt/proofrun/dist dist
COPY package.json ./
COPY ground_truth ground_truth
COPY recipes recipes
COPY store/migrations store/migrations

# It stays root: the engine's socket grants that anyway, and it must remove what targets wrote to their mounts.
ENV NODE_ENV=production
WORKDIR /srv/proofrun
ENTRYPOINT ["node", "/opt/proofrun/dist/bin/proofrun.js"]
CMD ["worker"]

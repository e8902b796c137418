FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# For sites with `render`, build with --build-arg EXTRA_PACKAGES=chromium.
ARG EXTRA_PACKAGES=
RUN apt-get update \
  && apt-get install --yes --no-install-recommends redis-server tini $EXTRA_PACKAGES \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group node /data
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/config /app/config
COPY config/docker/rewrap.yaml /etc/rewrap/
RUN ln -s /app/dist/cli/main.js /usr/local/bin/rewrap

ENV NODE_ENV=production
USER node
WORKDIR /etc/rewrap
VOLUME /data
EXPOSE 7373
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7373/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "rewrap"]
CMD ["start"]

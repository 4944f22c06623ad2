ARG NODE_IMAGE=node:24-alpine

# The bundle is only JavaScript, so one build serves every platform.
FROM --platform=$BUILDPLATFORM ${NODE_IMAGE} AS build
WORKDIR /source
COPY . .
RUN node scripts/build-programs.mjs

FROM ${NODE_IMAGE}
COPY --from=build /source/controller/bin /opt/mcad/bin
COPY --from=build /source/controller/dist /opt/mcad/dist
# A number, since the kubelet cannot check runAsNonRoot against a name.
USER 65532:65532
EXPOSE 8080 8081
ENTRYPOINT ["node", "--max-semi-space-size=8", "--heap-growing-percent=30", "--v8-pool-size=2", "/opt/mcad/bin/mcad-controller.mjs"]

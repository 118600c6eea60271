# The official PostgreSQL image with amaze. The context is the project's root: see docs/docker.md.
ARG PG_MAJOR=17
ARG DEBIAN_RELEASE=trixie
ARG BASE_IMAGE=docker.io/library/postgres:${PG_MAJOR}-${DEBIAN_RELEASE}

FROM ${BASE_IMAGE} AS build
WORKDIR /src
# The tools come first, so that a change to the source does not install them again.
COPY scripts/setup scripts/find-pg-config scripts/
RUN scripts/setup deb "$PG_MAJOR"
COPY . .
RUN --mount=type=cache,target=/root/.m2 make deb PG_MAJORS="$PG_MAJOR" \
 && sha256sum build/packages/*.deb docker/install docker/first-start >build/image.sha256

FROM ${BASE_IMAGE}
ARG PLJAVA=yes
# podman's cache does not look into a mount, so without this file it would keep an earlier amaze.
COPY --from=build /src/build/image.sha256 /usr/local/share/amaze-image.sha256
RUN --mount=type=bind,from=build,source=/src,target=/src /src/docker/install

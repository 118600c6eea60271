# A stand-in for the official postgres image, from Debian's packages alone. See docs/docker.md.
ARG DEBIAN_IMAGE
FROM ${DEBIAN_IMAGE}

# The one version of PostgreSQL that this release of Debian has.
ARG PG_MAJOR
ENV PG_MAJOR=${PG_MAJOR} \
    PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/lib/postgresql/${PG_MAJOR}/bin \
    PGDATA=/var/lib/postgresql/data

RUN groupadd --system --gid 999 postgres \
 && useradd --system --uid 999 --gid postgres --home-dir /var/lib/postgresql --shell /bin/bash postgres \
 && mkdir -p /etc/postgresql-common/createcluster.d /docker-entrypoint-initdb.d \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/container.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "postgresql-$PG_MAJOR" locales \
 && apt-get clean && rm -rf /var/lib/apt/lists/* \
 && localedef --inputfile en_US --charmap UTF-8 en_US.UTF-8 \
 && echo "listen_addresses = '*'" >>"/usr/share/postgresql/$PG_MAJOR/postgresql.conf.sample" \
 && install --directory --owner postgres --group postgres /var/run/postgresql "$PGDATA"
ENV LANG=en_US.utf8

COPY entrypoint /usr/local/bin/docker-entrypoint.sh
VOLUME /var/lib/postgresql/data
EXPOSE 5432
STOPSIGNAL SIGINT
ENTRYPOINT ["docker-entrypoint.sh"]
CMD ["postgres"]

# Build from the root of the checkout: docker build -f deploy/Dockerfile -t selvedge .
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN SELVEDGE_AOT=off ./selvedge version && cp -rL "target/builds/$(cat target/builds/current)/lib" /jars

FROM eclipse-temurin:25-jre
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --home-dir /data selvedge \
    && install -d -o selvedge -m 0700 /data
COPY --from=build /jars /opt/selvedge/lib
COPY --chmod=0755 deploy/container-launcher.sh /usr/local/bin/selvedge
USER 10001
ENV HOME=/data SELVEDGE_HOME=/data/home SELVEDGE_SERVE_HOST=0.0.0.0 LC_ALL=C.UTF-8
VOLUME /data
EXPOSE 8737
HEALTHCHECK --start-period=2m CMD ["curl", "-fsS", "-o", "/dev/null", "http://127.0.0.1:8737/health"]
ENTRYPOINT ["selvedge"]
CMD ["serve"]

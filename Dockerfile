# The standalone server. Mount or copy an application to /var/www/html.

FROM debian:bookworm-slim AS build
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates maven openjdk-17-jdk-headless
WORKDIR /src
# Empty, it gives a thread-safe PHP, which takes half as long to compile and is slower.
ARG OXPHP_TUNED=1
# Compiling PHP takes long, so it has a layer that changes to the Java and the C leave alone.
COPY bin bin
COPY src-php/examples src-php/examples
COPY src-php/runtime src-php/runtime
RUN bin/libexec/build-bundled-extensions
COPY . .
RUN mvn -B --no-transfer-progress -Dquick -pl oxphp-standalone -am package

FROM debian:bookworm-slim
# curl is for the health check, and openssl for the configuration file that PHP's OpenSSL reads.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl openssl openjdk-17-jre-headless \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o www-data -g www-data /var/www/html /var/www/html/public
COPY --from=build /src/oxphp-standalone/target/oxphp.jar /opt/oxphp/oxphp.jar
ENV LC_ALL=C.UTF-8 LISTEN_ADDR=0.0.0.0:80
USER www-data
WORKDIR /var/www/html
EXPOSE 80
ENTRYPOINT ["java", "-jar", "/opt/oxphp/oxphp.jar"]

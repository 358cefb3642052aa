# The toolchain alone. The grader and the exercises travel with each assignment, so one image serves them all.
FROM ubuntu:24.04
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl make && rm -rf /var/lib/apt/lists/*
COPY setup.sh environment.yml /opt/structlab-setup/
RUN bash /opt/structlab-setup/setup.sh

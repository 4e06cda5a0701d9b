# A Dask scheduler, its workers, and a client that runs weka-ebal on them:
#   docker compose -f docker/compose.yaml up --build --detach --scale worker=4
#   docker compose -f docker/compose.yaml run --rm --no-deps client
# Without --no-deps, the second line would scale the workers back to one.
# No port is published, because whoever reaches a scheduler can run code on its workers.
x-image: &image
  image: weka-ebal
  platform: linux/amd64
  pull_policy: never

services:
  scheduler:
    <<: *image
    build: ..
    entrypoint: [dask, scheduler, --no-dashboard]
  worker:
    <<: *image
    # Java's heap is not Dask's to manage.
    entrypoint: [dask, worker, "tcp://scheduler:8786", --nthreads, "2", --memory-limit, "0"]
    depends_on: [scheduler]
    restart: on-failure
  client:
    <<: *image
    profiles: [client]
    user: "${HOST_USER:-1000:1000}"
    command: [replicate, --scheduler, "tcp://scheduler:8786"]
    volumes: ["../results:/results"]
    depends_on: [worker]

# A master and two workers on one machine. $DATA is the folder that they all see as /data.
x-node: &node
  image: exposure:cpu
  build: { context: .., dockerfile: docker/cpu.Dockerfile }
  volumes:
    - ${DATA:?set DATA to a folder that the user 1000 can write}:/data
    - cache:/cache

services:
  master:
    <<: *node
    command: [master, --host, master]
    ports: ["127.0.0.1:8080:8080"]
  worker:
    <<: *node
    command: [worker, "spark://master:7077", --cores, "2", --memory, 4g]
    depends_on: [master]
    deploy: { replicas: 2 }

volumes:
  cache:

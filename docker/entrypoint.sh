#!/usr/bin/env bash
# usage: entrypoint.sh master [OPTION...] | worker URL [OPTION...] | executor | any other command
set -euo pipefail
PYSPARK_PYTHON=$(command -v python3)
SPARK_HOME=$(python3 -c 'import importlib.util as u; print(u.find_spec("pyspark").submodule_search_locations[0])')
export PYSPARK_PYTHON SPARK_HOME

case ${1:-} in
    master) exec spark-class org.apache.spark.deploy.master.Master "${@:2}" ;;
    worker) exec spark-class org.apache.spark.deploy.worker.Worker --work-dir "${SPARK_WORKER_DIR:-/tmp/work}" "${@:2}" ;;
    executor)
        # Kubernetes starts an executor with this word, and the rest in the environment.
        options=()
        for ((number = 0; ; number++)); do
            name=SPARK_JAVA_OPT_$number
            [ -v "$name" ] || break
            options+=("${!name}")
        done
        exec java "${options[@]}" "-Xmx$SPARK_EXECUTOR_MEMORY" -cp "${SPARK_CONF_DIR:-/opt/spark/conf}:$SPARK_HOME/jars/*:$PWD" \
            org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend \
            --driver-url "$SPARK_DRIVER_URL" --executor-id "$SPARK_EXECUTOR_ID" --cores "$SPARK_EXECUTOR_CORES" \
            --app-id "$SPARK_APPLICATION_ID" --hostname "$SPARK_EXECUTOR_POD_IP" \
            --resourceProfileId "$SPARK_RESOURCE_PROFILE_ID" --podName "$SPARK_EXECUTOR_POD_NAME"
        ;;
    *) exec "$@" ;;
esac
